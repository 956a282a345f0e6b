import type { LinkView } from "../../contract/checks.ts";
import { type ReportedLink, type Summary, WORST_FIRST } from "../../contract/formats/report.ts";
import { REASONS, type Reason } from "../../rules/verdict/reasons.ts";
import type { FilesCheck, LocalLink } from "../files/types.ts";

/** A link and where it stands. */
export type PlacedLink = Pick<ReportedLink, "url" | "sources" | "sourceCount">;

/** With what the files were taken for, and what in them was not judged, if any were read. */
export type RunSummary = Summary & Partial<Pick<FilesCheck, "generators" | "notJudged">>;

/** All that one run of the command found, over any number of checks and files. */
export interface Findings {
  summary: RunSummary;
  /** Worst first. */
  links: ReportedLink[];
}

/** The catalogue speaks of sites. */
const ON_DISK: Partial<Record<LocalLink["reason"], Pick<LinkView, "message" | "advice">>> = {
  "not-found": { message: "The link leads to no file.", advice: "Correct the path, or remove the link." },
  "not-judged": { message: "It is not judged.", advice: "Check the built site." },
  excluded: { message: "It is left out on purpose.", advice: "Nothing to do." },
};
const STARTED_AT = new Date().toISOString();

/** A link that was judged here, without the service. */
export function judged(link: PlacedLink, reason: Reason, evidence: string | null = null): ReportedLink {
  const { url, sources, sourceCount } = link;
  return {
    url,
    inputs: [],
    reason,
    ...REASONS[reason],
    evidence,
    status: null,
    finalUrl: url,
    redirects: [],
    depth: "status",
    checkedAt: STARTED_AT,
    cached: false,
    sources,
    sourceCount,
    suggestions: [],
    unsuggested: [],
  };
}

export function judgedOnDisk(link: LocalLink): ReportedLink {
  const reason = link.reason === "not-judged" ? "unsupported" : link.reason;
  return { ...judged(link, reason, link.evidence), ...ON_DISK[link.reason] };
}

export function skippedOffline(link: PlacedLink): ReportedLink {
  return { ...judged(link, "excluded"), message: "Web links are not checked with --offline." };
}

/** The link as it stands in some of its places: a list of one, or of none if no place is kept. */
export function atPlaces<Link extends PlacedLink>(
  link: Link,
  isKept: (place: Link["sources"][number]) => boolean,
): Link[] {
  const sources = link.sources.filter(isKept);
  if (sources.length === link.sources.length) return [link];
  return sources.length === 0 ? [] : [{ ...link, sources, sourceCount: sources.length }];
}

/** One entry for each key, with the places of all. Otherwise the first entry stands. */
export function mergeBy<Link extends PlacedLink>(links: Link[], keyOf: (link: Link) => string): Link[] {
  return Array.from(Map.groupBy(links, keyOf).values(), (alike) => {
    const first = alike[0] as Link;
    if (alike.length === 1) return first;
    const sourceCount = alike.reduce((sum, link) => sum + link.sourceCount, 0);
    return { ...first, sources: alike.flatMap(({ sources }) => sources), sourceCount };
  });
}

/** An address may be broken in one place and skipped in another, and is then reported as both. */
export function toFindings(links: ReportedLink[], pending: number, about: Omit<RunSummary, "counts">): Findings {
  const rank = (link: LinkView): number => WORST_FIRST.indexOf(link.verdict);
  const sorted = links.toSorted((a, b) => rank(a) - rank(b));
  const merged = mergeBy(sorted, ({ reason, url }) => `${reason} ${url}`);
  const counts = { total: merged.length + pending, pending, ok: 0, broken: 0, blocked: 0, unknown: 0, skipped: 0 };
  for (const { verdict } of merged) counts[verdict]++;
  return { summary: { ...about, counts }, links: merged };
}
