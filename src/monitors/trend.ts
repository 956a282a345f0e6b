import { timestamp } from "../contract/checks.ts";
import { MONITOR_LIMITS, type TrendDayView } from "../contract/monitors.ts";
import { dayOf } from "../rules/days.ts";
import { DAY_MS } from "../rules/limits.ts";
import { type CountsRow, toCounts } from "./monitor.ts";

const COUNTS = "total, alive, failing, dead, unreachable, dismissed";
/** The last day with a row, up to day ?2. Its counts hold until the next row. */
const LAST_NOTED = "coalesce((SELECT max(day) FROM monitor_days WHERE monitor_id = ?1 AND day <= ?2), 0)";

/** Notes the monitor's present counts as today's, unless they are those that were last noted. */
export function noteTrend(db: D1Database, monitorId: string, now: number): D1PreparedStatement {
  return db
    .prepare(
      `INSERT OR REPLACE INTO monitor_days (monitor_id, day, ${COUNTS})
       SELECT id, ?2, ${COUNTS} FROM monitors WHERE id = ?1
         AND (${COUNTS}) IS NOT (SELECT ${COUNTS} FROM monitor_days WHERE monitor_id = ?1 AND day = ${LAST_NOTED})`,
    )
    .bind(monitorId, dayOf(now));
}

export function expireTrend(db: D1Database, monitorId: string, now: number): D1PreparedStatement {
  return db
    .prepare(`DELETE FROM monitor_days WHERE monitor_id = ?1 AND day < ${LAST_NOTED}`)
    .bind(monitorId, dayOf(now) - MONITOR_LIMITS.keepDays);
}

/** The counts at the end of each of the last `days` days, oldest first, but none from before the monitor began. */
export async function listTrend(db: D1Database, monitorId: string, days: number, now: number): Promise<TrendDayView[]> {
  const first = dayOf(now) - days + 1;
  const { results } = await db
    .prepare(`SELECT * FROM monitor_days WHERE monitor_id = ?1 AND day >= ${LAST_NOTED} ORDER BY day`)
    .bind(monitorId, first)
    .all<CountsRow & { day: number }>();
  return Array.from({ length: days }, (_, index) => first + index).flatMap((day) => {
    const row = results.findLast((row) => row.day <= day);
    return row ? { day: timestamp(day * DAY_MS).slice(0, "2000-01-01".length), ...toCounts(row) } : [];
  });
}
