import { type LinkView, timestamp, timestampOrNull } from "../contract/checks.ts";
import type { LinkHealthView, WatchedLinkView } from "../contract/monitors.ts";
import { chunks } from "../platform/chunks.ts";
import { QUERY_LIMIT } from "../platform/sql.ts";
import type { HealthState } from "../rules/verdict/health.ts";
import { REASONS, type Reason, type Verdict } from "../rules/verdict/reasons.ts";

/** What a monitor has seen of a link: its last test, and those since the watch began, newest first. */
export interface Seen extends Pick<LinkView, "reason" | "evidence" | "status" | "suggestions"> {
  /** Absent when there was no redirect. */
  finalUrl?: string;
  checkedAt: number;
  history: [at: number, reason: Reason, status: number | null, health: HealthState | null][];
}

interface WatchRow {
  url: string;
  health: HealthState | null;
  since: number | null;
  is_dismissed: number;
  seen: string | null;
  sources: string;
  source_count: number;
}

export interface WatchQuery {
  /** Each filter lets all links pass when absent. */
  health?: readonly HealthState[];
  verdicts?: readonly Verdict[];
  dismissed?: boolean;
  limit: number;
  /** The last URL of the page before. */
  after?: string;
}

/** A page of a monitor's links, in the order of their URLs. */
export async function listWatchedLinks(
  db: D1Database,
  monitorId: string,
  query: WatchQuery,
): Promise<WatchedLinkView[]> {
  const { health, verdicts, dismissed, limit, after = "" } = query;
  // An ok makes a link alive, so one of any other health is among the few that have an index of their own.
  const isProblemsOnly = (health && !health.includes("alive")) || (verdicts && !verdicts.includes("ok"));
  const { results } = await db
    .prepare(
      `SELECT * FROM watches ${isProblemsOnly ? "INDEXED BY watches_with_problems WHERE verdict <> 'ok' AND" : "WHERE"}
         monitor_id = ?1 AND url > ?2
         AND (?3 IS NULL OR health IN (SELECT value FROM json_each(?3)))
         AND (?4 IS NULL OR verdict IN (SELECT value FROM json_each(?4)))
         AND (?5 IS NULL OR is_dismissed = ?5)
       ORDER BY url LIMIT ?6`,
    )
    .bind(
      monitorId,
      after,
      health ? JSON.stringify(health) : null,
      verdicts ? JSON.stringify(verdicts) : null,
      dismissed === undefined ? null : Number(dismissed),
      limit,
    )
    .all<WatchRow>();
  return results.map(viewWatchedLink);
}

export async function findWatchedLink(db: D1Database, monitorId: string, url: string): Promise<WatchedLinkView | null> {
  const row = await db
    .prepare("SELECT * FROM watches WHERE monitor_id = ? AND url = ?")
    .bind(monitorId, url)
    .first<WatchRow>();
  return row && viewWatchedLink(row);
}

/**
 * By URL: the health of each link that the account watches. It is read from the health records, which a monitor that
 * is busy with a long check can lag behind. Where the account watches a URL at both depths, the deeper one decides.
 */
export async function findLinkHealth(
  db: D1Database,
  accountId: string,
  urls: string[],
): Promise<Map<string, Omit<LinkHealthView, "url">>> {
  const found = new Map<string, Omit<LinkHealthView, "url">>();
  for (const chunk of chunks(urls, QUERY_LIMIT)) {
    const { results } = await db
      .prepare(
        `SELECT watches.url, health.health ->> 'state' AS health, max(health.health ->> 'since', watched_at) AS since
         FROM json_each(?1) CROSS JOIN watches ON watches.url = value
           CROSS JOIN monitors ON monitors.id = monitor_id AND account_id = ?2 AND is_deleted = 0
           CROSS JOIN health ON health.url = watches.url AND depth = terms ->> 'depth' AND owner IN ('', ?2)
         ORDER BY depth = 'content', owner, watched_at DESC`,
      )
      .bind(JSON.stringify(chunk), accountId)
      .all<Pick<WatchRow, "url" | "health" | "since">>();
    for (const { url, health, since } of results) found.set(url, { health, since: since ? timestamp(since) : null });
  }
  return found;
}

function viewWatchedLink(row: WatchRow): WatchedLinkView {
  const seen: Seen | null = JSON.parse(row.seen ?? "null");
  return {
    url: row.url,
    health: row.health,
    since: timestampOrNull(row.since),
    dismissed: row.is_dismissed === 1,
    ...(seen ? REASONS[seen.reason] : { verdict: null, message: null, advice: null }),
    reason: seen?.reason ?? null,
    evidence: seen?.evidence ?? null,
    status: seen?.status ?? null,
    finalUrl: seen && (seen.finalUrl ?? row.url),
    checkedAt: seen && timestamp(seen.checkedAt),
    sources: JSON.parse(row.sources),
    sourceCount: row.source_count,
    suggestions: seen?.suggestions ?? [],
    history: (seen?.history ?? []).map(([at, reason, status, health]) => ({
      at: timestamp(at),
      verdict: REASONS[reason].verdict,
      reason,
      status,
      health,
    })),
  };
}
