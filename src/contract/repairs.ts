import { type Finding, REASONS } from "../rules/verdict/reasons.ts";

export const WAYBACK_HOST = "web.archive.org";

/** The most of a page that is compared with its https twin. */
export const COMPARED_BYTES = 2 * 1024 * 1024;

/** The closed catalogue of reasons why a repair that was asked for is not offered. */
export const OBSTACLES = {
  "link-fails": "Only a link that works is compared with its https twin.",
  "no-https": "The host does not answer over https.",
  "twin-fails": "The https address does not answer properly.",
  "falls-back": "The https address redirects back to http.",
  "other-page": "The https address shows other content.",
  "same-as-home": "The page is the same as the host's home page, so the host may serve one page for everything.",
  "home-fails": "The host's home page could not be read, so the host may serve one page for everything.",
  "too-large": `The page is larger than ${COMPARED_BYTES / 2 ** 20} MB, which is the most that is compared.`,

  "no-copy": "The Wayback Machine has no good capture of this address.",
  withheld: "It is not known whether there is a copy: the Wayback Machine refuses to say for this address.",
  "archive-silent": "It is not known whether there is a copy: the Wayback Machine did not answer. Check again later.",
  "kept-private": "The address is private or holds a login, so it was not sent to the Wayback Machine.",
  "is-archived": "The link already leads to the Wayback Machine.",
  "page-exists": "The page still exists, so correct the part after the # instead.",
  "no-address": "The link is not a valid address, so there is nothing to look up.",

  "rewrite-fails": "A pattern gives a new address for this link, but that address did not check as ok.",

  "not-requested": "An exclude pattern, the do-not-crawl list or a limit kept us from making the request.",
  "our-fault": "It is not known: a fault on our side kept us from finding out. Check again.",
} as const;
export type Obstacle = keyof typeof OBSTACLES;

/** What came of one kind of repair for one link. */
export type Repair = { url: string } | { obstacle: Obstacle };

/** Blames the site with `obstacle`, unless it was our own rules or our own fault that kept it from answering. */
export function obstacleFor({ reason }: Finding, obstacle: Obstacle): Obstacle {
  if (reason === "checker-error") return "our-fault";
  return REASONS[reason].verdict === "skipped" ? "not-requested" : obstacle;
}
