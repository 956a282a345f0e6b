import { type LinkView, timestamp } from "../../contract/checks.ts";
import { type Summary, WORST_FIRST } from "../../contract/formats/report.ts";
import { LIMITS } from "../../rules/limits.ts";
import { REASONS, type Reason } from "../../rules/verdict/reasons.ts";
import type { LocalLink } from "../files/check-files.ts";

/** A link and where it stands. */
export type PlacedLink = Pick<LinkView, "url" | "sources" | "sourceCount">;

/** All that one run of the command found, over any number of checks and files. */
export interface Findings {
  summary: Summary;
  /** Worst first. */
  links: LinkView[];
}

/** The catalogue speaks of sites. */
const ON_DISK: Partial<Record<Reason, Pick<LinkView, "message" | "advice">>> = {
  "not-found": { message: "The link leads to no file.", advice: "Correct the path, or remove the link." },
};

/** A link that was judged here, without the service. */
export function judged({ url, sources, sourceCount }: PlacedLink, reason: Reason): LinkView {
  const unasked = { evidence: null, status: null, finalUrl: url, redirects: [], depth: "status" as const };
  const checkedAt = timestamp(Date.now());
  return {
    url,
    reason,
    ...REASONS[reason],
    ...unasked,
    checkedAt,
    cached: false,
    sources,
    sourceCount,
    suggestions: [],
    unsuggested: [],
  };
}

export function judgedOnDisk(link: LocalLink): LinkView {
  return { ...judged(link, link.reason), ...ON_DISK[link.reason], evidence: link.evidence };
}

/** One entry a URL, with the places of all. Otherwise the first entry stands. */
export function mergeByUrl<Link extends PlacedLink>(links: Link[]): Link[] {
  const byUrl = new Map<string, Link>();
  for (const link of links) {
    const first = byUrl.get(link.url);
    const merged = first && {
      ...first,
      sources: [...first.sources, ...link.sources].slice(0, LIMITS.sourcesPerLink),
      sourceCount: first.sourceCount + link.sourceCount,
    };
    byUrl.set(link.url, merged ?? link);
  }
  return [...byUrl.values()];
}

export function toFindings(links: LinkView[], pending: number, about: Omit<Summary, "counts">): Findings {
  const rank = (link: LinkView): number => WORST_FIRST.indexOf(link.verdict);
  const merged = mergeByUrl(links.toSorted((a, b) => rank(a) - rank(b)));
  const counts = { total: merged.length + pending, pending, ok: 0, broken: 0, blocked: 0, unknown: 0, skipped: 0 };
  for (const { verdict } of merged) counts[verdict]++;
  return { summary: { ...about, counts }, links: merged };
}
