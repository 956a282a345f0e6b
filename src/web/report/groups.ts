import { readPage } from "../../api/paging.ts";
import type { Check } from "../../checks/check.ts";
import { countMatches, listLinks } from "../../checks/read.ts";
import type { Counts, LinkView } from "../../contract/checks.ts";
import { FREE } from "../../free-checks/allowance.ts";
import type { Env } from "../../platform/env.ts";
import type { Verdict } from "../../rules/verdict/reasons.ts";

/** Of each group on the first page, so that a free check is shown whole. */
const OVERVIEW_ROWS = FREE.links;
const ROWS_A_PAGE = 100;

export interface Group {
  name: string;
  meaning: string;
  /** The first gives the group its colour. */
  verdicts: readonly [Verdict, ...Verdict[]];
}

/** How a report sorts its links, problems first. */
export const GROUPS = {
  broken: { name: "Broken", meaning: "A reader would not get there. Fix these first.", verdicts: ["broken"] },
  unverified: {
    name: "Could not verify",
    meaning: "The site turned us away or gave no usable answer. These may well work for your readers.",
    verdicts: ["blocked", "unknown"],
  },
  skipped: { name: "Skipped", meaning: "These were not checked. Each says why.", verdicts: ["skipped"] },
  working: { name: "Working", meaning: "These answered as they should.", verdicts: ["ok"] },
} as const satisfies Record<string, Group>;

export type GroupKey = keyof typeof GROUPS;
export const GROUP_KEYS = Object.keys(GROUPS) as GroupKey[];

export interface Filter {
  /** All groups when absent. */
  show?: GroupKey;
  /** Only links that have this text in an address or a label. */
  text?: string;
  /** The last URL of the page before. */
  cursor?: string;
}

/** One group's links on one page of a report. */
export interface Section {
  key: GroupKey;
  links: LinkView[];
  /** The cursor of the page after. */
  next: string | null;
}

export function countOf(key: GroupKey, counts: Counts): number {
  const { verdicts }: Group = GROUPS[key];
  return verdicts.reduce((sum, verdict) => sum + counts[verdict], 0);
}

/** At most one query a group. Only a search reads more links than it shows, and the counts are then its own. */
export async function loadSections(
  env: Env,
  check: Check,
  { show, text, cursor }: Filter,
): Promise<{ sections: Section[]; counts: Counts }> {
  const counts = await countMatches(env, check, text);
  const keys = show ? [show] : GROUP_KEYS.filter((key) => countOf(key, counts) > 0);
  const paging = show ? { limit: ROWS_A_PAGE, cursor } : { limit: OVERVIEW_ROWS };
  const sections = await Promise.all(
    keys.map(async (key) => {
      // Looking for a working link where there is none would read the whole check.
      if (countOf(key, counts) === 0) return { key, links: [], next: null };
      const { verdicts } = GROUPS[key];
      const { items, next } = await readPage(
        paging,
        (range) => listLinks(env, check, { ...range, verdicts, text }),
        (link) => link.url,
      );
      const isWhole = next === null && paging.cursor === undefined;
      return { key, links: isWhole ? items.toSorted(inReadingOrder) : items, next };
    }),
  );
  return { sections, counts };
}

/** The address of the report at `path` under a filter. */
export function filteredPath(path: string, filter: Filter): string {
  const query = new URLSearchParams(Object.entries(filter).filter(([, value]) => value));
  return query.size === 0 ? path : `${path}?${query}`;
}

/** Links that have a replacement first, and then as they stand on their pages. Only the order of URLs can be paged. */
function inReadingOrder(one: LinkView, other: LinkView): number {
  const [place, otherPlace] = [one.sources[0], other.sources[0]];
  return (
    Math.sign(other.suggestions.length) - Math.sign(one.suggestions.length) ||
    (place?.page ?? "").localeCompare(otherPlace?.page ?? "") ||
    (place?.line ?? 0) - (otherPlace?.line ?? 0)
  );
}
