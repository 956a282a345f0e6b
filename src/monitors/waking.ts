// When monitors get their turn. `monitors.wake_at` is the only thing that cron looks at.

import { and, eq, inArray, lte, ne, sql } from "drizzle-orm";
import type { Env } from "../platform/env.ts";
import { enqueue } from "../platform/queue.ts";
import { listOf, orm, type Statement } from "../platform/sql.ts";
import { isStopped } from "../probe/stop.ts";
import { MINUTE_MS } from "../rules/limits.ts";
import { LINKS_A_BATCH } from "./store/schedule.ts";
import { monitorSummaries, monitors, watches } from "./tables.ts";

export const MONITORS_A_MINUTE = 100;
/** Fifty times the steady pace of a million links, so that a backlog clears without a burst. */
export const LINKS_A_MINUTE = 5000;
/** A monitor whose message or check has been lost is woken again after this time. */
export const LOOK_AGAIN_MS = 15 * MINUTE_MS;

declare module "../platform/queue.ts" {
  interface Messages {
    /** Asks for a monitor's next step. */
    monitor: { monitorId: string };
  }
}

export function advanceSoon(env: Env, monitorIds: string[]): Promise<void> {
  const bodies = monitorIds.map((monitorId) => ({ monitorId }));
  return enqueue(env, "monitor", bodies);
}

/** The update is the claim, so overlapping runs do not wake a monitor twice. What a missed run leaves stays due. */
export async function wakeDueMonitors(env: Env, now: number): Promise<void> {
  if (await isStopped(env.DB)) return;
  const db = orm(env.DB);
  // A monitor of release 0.1.0 has not said yet.
  const dueLinks = sql`coalesce(${monitorSummaries.dueLinks}, min(${monitors.total}, ${LINKS_A_BATCH}))`.as("due");
  const waiting = db
    .select({ id: monitors.id, wakeAt: monitors.wakeAt, dueLinks })
    .from(monitors)
    .leftJoin(monitorSummaries, eq(monitorSummaries.monitorId, monitors.id))
    .where(lte(monitors.wakeAt, now))
    .orderBy(monitors.wakeAt)
    .limit(MONITORS_A_MINUTE)
    .as("waiting");
  const linksSoFar = sql`total(${waiting.dueLinks}) OVER (ORDER BY ${waiting.wakeAt}, ${waiting.id})`.as("links");
  const linedUp = db.select({ id: waiting.id, linksSoFar }).from(waiting).as("lined_up");
  const chosen = db.select({ id: linedUp.id }).from(linedUp).where(lte(linedUp.linksSoFar, LINKS_A_MINUTE));
  const woken = await db
    .update(monitors)
    .set({ wakeAt: now + LOOK_AGAIN_MS })
    .where(inArray(monitors.id, chosen))
    .returning({ id: monitors.id });
  await advanceSoon(
    env,
    woken.map(({ id }) => id),
  );
}

/** Has cron wake the monitor by this time. */
export function wakeBy(db: D1Database, monitorId: string, time: number): Statement {
  return orm(db)
    .update(monitors)
    .set({ wakeAt: time })
    .where(and(eq(monitors.id, monitorId), sql`${monitors.wakeAt} > ${time}`));
}

/** Has the monitors that watch these URLs look at them at once. */
export function wakeWatchers(db: D1Database, urls: string[], exceptId: string, now: number): Statement[] {
  if (urls.length === 0) return [];
  const isWatching = and(inArray(watches.url, listOf(urls)), ne(watches.monitorId, exceptId));
  const watchers = orm(db).select({ id: watches.monitorId }).from(watches).where(isWatching);
  return [
    orm(db).update(watches).set({ dueAt: now }).where(isWatching),
    orm(db).update(monitors).set({ wakeAt: 0 }).where(inArray(monitors.id, watchers)),
  ];
}
