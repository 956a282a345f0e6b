/** When monitors get their turn. `monitors.wake_at` is the only thing that cron looks at. */

import type { Env } from "../platform/env.ts";
import { enqueue } from "../platform/queue.ts";
import { isStopped } from "../probe/stop.ts";
import { HOUR_MS, MINUTE_MS } from "../rules/limits.ts";

export const MONITORS_A_MINUTE = 100;
export const LINKS_A_BATCH = 500;
/** Fifty times the steady pace of a million links, so that a backlog clears without a burst. */
export const LINKS_A_MINUTE = 5000;
/** A monitor whose message or check has been lost is woken again after this time. */
export const LOOK_AGAIN_MS = 15 * MINUTE_MS;
/** Links that fall due within this time of each other wait for the last of them, and make one check. */
const GATHER_MS = HOUR_MS;

/** A `due_at` below this means at once: the link is new, or has changed for another watcher. */
export const AT_ONCE_BELOW = 1_000_000;

declare module "../platform/queue.ts" {
  interface Messages {
    /** Asks for a monitor's next step, whatever that is by then. */
    monitor: { monitorId: string };
  }
}

export function tendSoon(env: Env, monitorIds: string[]): Promise<void> {
  return enqueue(
    env,
    "monitor",
    monitorIds.map((monitorId) => ({ monitorId })),
  );
}

/** The update is the claim, so overlapping runs do not wake a monitor twice. What a missed run leaves stays due. */
export async function wakeDueMonitors(env: Env, now: number): Promise<void> {
  if (await isStopped(env.DB)) return;
  const { results } = await env.DB.prepare(
    `WITH waiting AS MATERIALIZED (
       SELECT id, wake_at, (
         SELECT count(*) FROM (SELECT 1 FROM watches WHERE monitor_id = id AND due_at <= ?1 LIMIT ${LINKS_A_BATCH})
       ) AS links FROM monitors WHERE wake_at <= ?1 ORDER BY wake_at LIMIT ${MONITORS_A_MINUTE}),
     lined_up AS (SELECT id, sum(links) OVER (ORDER BY wake_at, id) AS links FROM waiting)
     UPDATE monitors SET wake_at = ?1 + ${LOOK_AGAIN_MS}
     WHERE id IN (SELECT id FROM lined_up WHERE links <= ${LINKS_A_MINUTE})
     RETURNING id`,
  )
    .bind(now)
    .all<{ id: string }>();
  await tendSoon(
    env,
    results.map((row) => row.id),
  );
}

export function wakeAt(
  db: D1Database,
  monitorId: string,
  time: number,
  pause: string | null = null,
): D1PreparedStatement {
  return db.prepare("UPDATE monitors SET wake_at = ?, pause = ? WHERE id = ?").bind(time, pause, monitorId);
}

/** Has an idle monitor sleep until its next run or its next batch of tests. Returns its `wake_at`. */
export function sleepUntilDue(db: D1Database, monitorId: string): D1PreparedStatement {
  const due = "FROM watches WHERE monitor_id = ?1 AND due_at IS NOT NULL";
  return db
    .prepare(
      `UPDATE monitors SET pause = NULL, wake_at = min(next_run_at, coalesce((
         SELECT max(due_at) FROM (
           SELECT due_at ${due} AND due_at <= (SELECT min(due_at) ${due}) + ${GATHER_MS}
           ORDER BY due_at LIMIT ${LINKS_A_BATCH})
       ), next_run_at))
       WHERE id = ?1 AND check_id IS NULL AND is_deleted = 0
       RETURNING wake_at`,
    )
    .bind(monitorId);
}

/** Has other monitors that watch these URLs look at them at once. The last statement returns each monitor's `id`. */
export function wakeWatchers(db: D1Database, urls: string[], exceptId: string | null): D1PreparedStatement[] {
  const watching = "url IN (SELECT value FROM json_each(?1)) AND monitor_id IS NOT ?2";
  return [
    `UPDATE watches SET due_at = 0 WHERE ${watching}`,
    `UPDATE monitors SET wake_at = 0 WHERE id IN (SELECT monitor_id FROM watches WHERE ${watching}) RETURNING id`,
  ].map((sql) => db.prepare(sql).bind(JSON.stringify(urls), exceptId));
}
