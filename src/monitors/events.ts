import { timestamp } from "../contract/checks.ts";
import { MONITOR_LIMITS, type MonitorEventView } from "../contract/monitors.ts";
import type { Change } from "../notices/changes.ts";
import { addNotices } from "../notices/notices.ts";
import { chunks } from "../platform/chunks.ts";
import { prepared, QUERY_LIMIT } from "../platform/sql.ts";
import { DAY_MS } from "../rules/limits.ts";
import { REASONS, type Reason } from "../rules/verdict/reasons.ts";
import type { Monitor } from "./monitor.ts";

export type MonitorChange = Extract<Change, { type: `link.${string}` | `source.${string}` }>;

interface EventRow {
  type: MonitorEventView["type"];
  at: number;
  url: string;
  reason: Reason | null;
  error: string | null;
}

/** Stores each change as an event and as a notice. A repeat with the same time `at` adds nothing. */
export function addEvents(
  db: D1Database,
  monitor: Monitor,
  changes: MonitorChange[],
  at: number,
): D1PreparedStatement[] {
  const { id: monitorId, accountId } = monitor;
  const notices = changes.map((change) => {
    const subject = "url" in change.data ? change.data.url : "source";
    return { ...change, key: `${monitorId} ${at} ${subject}`, accountId, monitorId };
  });
  return [...chunks(notices, QUERY_LIMIT)].flatMap((chunk) => [
    db
      .prepare(
        `INSERT OR IGNORE INTO monitor_events (monitor_id, at, url, type, reason, error)
         SELECT ?1, ?2, coalesce(value ->> '$.data.url', value ->> '$.data.target'), value ->> 'type',
                value ->> '$.data.reason', value ->> '$.data.error'
         FROM json_each(?3)`,
      )
      .bind(monitorId, at, JSON.stringify(chunk)),
    prepared(db, addNotices(db, chunk)),
  ]);
}

/** Notes why the source could not be read, or that it could. Only a change between the two is an event. */
export function noteSource(db: D1Database, monitor: Monitor, error: string | null, at: number): D1PreparedStatement[] {
  const target = monitor.target ?? "";
  const change: MonitorChange =
    error === null
      ? { type: "source.readable", data: { target } }
      : { type: "source.unreadable", data: { target, error } };
  const hasChanged = (error === null) !== (monitor.sourceError === null);
  return [
    db.prepare("UPDATE monitors SET source_error = ? WHERE id = ?").bind(error, monitor.id),
    ...addEvents(db, monitor, hasChanged ? [change] : [], at),
  ];
}

export function expireEvents(db: D1Database, monitorId: string, now: number): D1PreparedStatement {
  return db
    .prepare("DELETE FROM monitor_events WHERE monitor_id = ? AND at < ?")
    .bind(monitorId, now - MONITOR_LIMITS.keepDays * DAY_MS);
}

export interface EventQuery {
  /** All of them when absent. */
  types?: readonly MonitorEventView["type"][];
  since?: number;
  limit: number;
  /** The last event of the page before. */
  after?: [at: number, url: string];
}

/** Newest first. */
export async function listEvents(db: D1Database, monitorId: string, query: EventQuery): Promise<MonitorEventView[]> {
  const { types, since = 0, limit, after = [Number.MAX_SAFE_INTEGER, ""] } = query;
  const { results } = await db
    .prepare(
      `SELECT * FROM monitor_events WHERE monitor_id = ?1 AND at >= ?2 AND (at, url) < (?3, ?4)
         AND (?5 IS NULL OR type IN (SELECT value FROM json_each(?5)))
       ORDER BY at DESC, url DESC LIMIT ?6`,
    )
    .bind(monitorId, since, ...after, types ? JSON.stringify(types) : null, limit)
    .all<EventRow>();
  return results.map(({ type, at, url, reason, error }) => ({
    type,
    at: timestamp(at),
    url,
    reason,
    message: reason ? REASONS[reason].message : error,
  }));
}
