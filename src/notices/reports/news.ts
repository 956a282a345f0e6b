/** What is new and what is fixed: the recent events that still describe their link. */

import { FIXES, NEW_PROBLEMS } from "../../contract/monitors.ts";
import { DAY_MS } from "../../rules/limits.ts";
import type { Reason } from "../../rules/verdict/reasons.ts";

export const NEWS_DAYS = 30;
/** Counting stops here, since a site that goes down whole makes news of every link. */
export const MOST_NEWS_COUNTED = 1000;

export const NEWS_KINDS = ["new", "fixed"] as const;
export type NewsKind = (typeof NEWS_KINDS)[number];

export interface NewsItem {
  type: (typeof NEW_PROBLEMS | typeof FIXES)[number];
  at: number;
  url: string;
  reason: Reason | null;
}

const TYPES = { new: NEW_PROBLEMS, fixed: FIXES };
const STILL_TRUE: Record<NewsKind, string> = {
  new: "reported = type AND at >= since AND NOT is_dismissed",
  fixed:
    "(watches.url IS NULL AND type = 'link.removed' OR type = 'link.recovered' AND health = 'alive' AND at >= since)",
};

function fromNews(kind: NewsKind): string {
  return `FROM monitor_events AS events LEFT JOIN watches USING (monitor_id, url)
    WHERE monitor_id = ?1 AND at >= ?2 AND type IN ('${TYPES[kind].join("', '")}') AND ${STILL_TRUE[kind]}`;
}

/** Newest first, from just after the item `after`. */
export async function listNews(
  db: D1Database,
  monitorId: string,
  query: { kind: NewsKind; limit: number; after?: [at: number, url: string] },
): Promise<NewsItem[]> {
  const { kind, limit, after = [Number.MAX_SAFE_INTEGER, ""] } = query;
  const { results } = await db
    .prepare(
      `SELECT type, at, events.url, reason ${fromNews(kind)} AND (at, events.url) < (?3, ?4)
       ORDER BY at DESC, events.url DESC LIMIT ?5`,
    )
    .bind(monitorId, Date.now() - NEWS_DAYS * DAY_MS, ...after, limit)
    .all<NewsItem>();
  return results;
}

export async function countNews(db: D1Database, monitorId: string, kind: NewsKind): Promise<number> {
  const count = await db
    .prepare(`SELECT count(*) AS count FROM (SELECT 1 ${fromNews(kind)} LIMIT ?3)`)
    .bind(monitorId, Date.now() - NEWS_DAYS * DAY_MS, MOST_NEWS_COUNTED)
    .first<number>("count");
  return count ?? 0;
}
