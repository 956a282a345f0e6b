// biome-ignore-all lint/style/noRestrictedImports: this reads only the tables of monitors/, and belongs there
/** The links that a monitor's report lists. Each query costs what it returns, however many links are watched. */

import type { LinkView } from "../../contract/checks.ts";
import type { Monitor } from "../../monitors/monitor.ts";
import type { Seen } from "../../monitors/watched-links.ts";

/** The values of `watches.listed_as`, worst first. `broken` is a failing link on the customer's own host. */
export const LISTS = ["broken", "dead", "fragment", "unreachable", "failing", "unverified", "dismissed"] as const;
export type List = (typeof LISTS)[number];
export type ListSizes = Record<List, number>;

export interface ListedLink extends Pick<LinkView, "url" | "sources" | "sourceCount"> {
  since: number | null;
  /** Null for a link that was dismissed before its first test. */
  seen: Seen | null;
}

export type SizedMonitor = Monitor & { sizes: ListSizes };

/** Counts only the lists that a monitor keeps no count of. */
export async function withListSizes(db: D1Database, monitors: Monitor[]): Promise<SizedMonitor[]> {
  const count = (list: List): string =>
    `(SELECT count(*) FROM watches WHERE monitor_id = value AND listed_as = '${list}') AS ${list}`;
  const { results } = await db
    .prepare(`SELECT ${count("broken")}, ${count("fragment")}, ${count("unverified")} FROM json_each(?) ORDER BY key`)
    .bind(JSON.stringify(monitors.map((monitor) => monitor.id)))
    .all<Pick<ListSizes, "broken" | "fragment" | "unverified">>();
  return results.map((counted, index) => {
    const monitor = monitors[index] as Monitor;
    const { dead, unreachable, failing, dismissed } = monitor.counts;
    return { ...monitor, sizes: { ...counted, dead, unreachable, dismissed, failing: failing - counted.broken } };
  });
}

/** In the order of their URLs, from just after `after`. */
export async function listLinks(
  db: D1Database,
  monitorId: string,
  { list, limit, after = "" }: { list: List; limit: number; after?: string },
): Promise<ListedLink[]> {
  const { results } = await db
    .prepare(
      `SELECT url, since, seen, sources, source_count AS sourceCount FROM watches INDEXED BY watches_listed
       WHERE monitor_id = ? AND listed_as = ? AND url > ? ORDER BY url LIMIT ?`,
    )
    .bind(monitorId, list, after, limit)
    .all<Omit<ListedLink, "seen" | "sources"> & { seen: string | null; sources: string }>();
  return results.map((row) => ({ ...row, seen: JSON.parse(row.seen ?? "null"), sources: JSON.parse(row.sources) }));
}
