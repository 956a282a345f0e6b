import { and, eq, gte, lt, lte, max, type SQL, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { timestamp } from "../contract/checks.ts";
import { MONITOR_LIMITS, type TrendDayView } from "../contract/monitors.ts";
import { insertSelect, orm, rowsOf, type Statement } from "../platform/sql.ts";
import { dayOf } from "../rules/days.ts";
import { DAY_MS } from "../rules/limits.ts";
import type { Tally } from "./summary.ts";
import { monitorTrends } from "./tables.ts";

/** Notes the counts as today's, unless they are those that were last noted, and forgets the oldest days. */
export function noteTrend(db: D1Database, monitorId: string, tally: Tally, now: number): Statement[] {
  const day = dayOf(now);
  const text = JSON.stringify(tally);
  const isOwn = eq(monitorTrends.monitorId, monitorId);
  const last = orm(db)
    .select({ tally: monitorTrends.tally })
    .from(monitorTrends)
    .where(and(isOwn, eq(monitorTrends.day, lastNoted(db, monitorId, day))));
  return [
    insertSelect(
      db,
      monitorTrends,
      { monitorId, day, tally: sql`${text}` },
      { where: sql`${text} IS NOT ${last}` },
    ).onConflictDoUpdate({
      target: [monitorTrends.monitorId, monitorTrends.day],
      set: { tally },
    }),
    orm(db)
      .delete(monitorTrends)
      .where(and(isOwn, lt(monitorTrends.day, lastNoted(db, monitorId, day - MONITOR_LIMITS.keepDays)))),
  ];
}

/** By monitor: the counts at the end of each of the last `days` days, oldest first, but none from before it began. */
export async function listTrends(
  db: D1Database,
  monitorIds: string[],
  days: number,
  now: number,
): Promise<Map<string, TrendDayView[]>> {
  const first = dayOf(now) - days + 1;
  const id = sql`ids.value`;
  const rows = await orm(db)
    .select({ monitorId: monitorTrends.monitorId, day: monitorTrends.day, tally: monitorTrends.tally })
    .from(sql`${rowsOf(monitorIds)} AS ids`)
    .crossJoin(monitorTrends)
    .where(and(eq(monitorTrends.monitorId, id), gte(monitorTrends.day, lastNoted(db, id, first))))
    .orderBy(monitorTrends.day);
  const byMonitor = Map.groupBy(rows, (row) => row.monitorId);
  const trendOf = (monitorId: string): TrendDayView[] =>
    Array.from({ length: days }, (_, index) => first + index).flatMap((day) => {
      const tally = byMonitor.get(monitorId)?.findLast((row) => row.day <= day)?.tally;
      const date = timestamp(day * DAY_MS).slice(0, "2000-01-01".length);
      return tally ? { day: date, ...tally.counts, lists: tally.lists } : [];
    });
  return new Map(monitorIds.map((monitorId) => [monitorId, trendOf(monitorId)]));
}

/** The last day with a row, up to `day`. Its counts hold until the next row. */
function lastNoted(db: D1Database, monitorId: string | SQL, day: number): SQL {
  const noted = alias(monitorTrends, "noted");
  const last = orm(db)
    .select({ day: max(noted.day) })
    .from(noted)
    .where(and(eq(noted.monitorId, monitorId), lte(noted.day, day)));
  return sql`coalesce(${last}, 0)`;
}
