/** The closed catalogue of reasons why a repair that was asked for is not offered. */

/** The most of a page that is compared with its https twin. */
export const COMPARED_BYTES = 2 * 1024 * 1024;

export const OBSTACLES = {
  "link-fails": "The link did not answer properly over http, so there is no page to compare.",
  "odd-port": "The link names a port, and nothing says which port would serve https.",
  "no-https": "The host does not answer over https.",
  "twin-fails": "The https address does not answer properly.",
  "falls-back": "The https address redirects back to http.",
  "other-page": "The https address shows other content.",
  "same-as-home": "The page is the same as the host's home page, so the host may serve one page for everything.",
  "home-fails": "The host's home page could not be read, so the host may serve one page for everything.",
  "too-large": `The page is larger than ${COMPARED_BYTES / 2 ** 20} MB, which is the most that is compared.`,

  "no-copy": "The Wayback Machine has no good capture of this address.",
  withheld: "The Wayback Machine does not show captures of this address.",
  "archive-silent": "It is not known whether there is a copy: the Wayback Machine did not answer. Check again later.",
  "kept-private": "The address is private or holds a secret, so it was not sent to the Wayback Machine.",
  "is-archived": "The link already leads to the Wayback Machine.",
  "page-exists": "The page still exists, so correct the part after the # instead.",
  "no-address": "The link is not a valid address, so there is nothing to look up.",

  "rewrite-fails": "A pattern gives a new address for this link, but that address does not work.",

  "not-requested": "An exclude pattern, the do-not-crawl list or a limit kept us from making the request.",
  "our-fault": "It is not known: a fault on our side kept us from finding out. Check again.",
} as const;
export type Obstacle = keyof typeof OBSTACLES;
