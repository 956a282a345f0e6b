import { and, eq, lt, type SQL, sql } from "drizzle-orm";
import { orm } from "../platform/sql.ts";
import { dayOf } from "../rules/days.ts";
import { dailyCounts } from "./tables.ts";

const ROWS_A_RUN = 5000;

/** Uses one of the `most` a day that `name` has. False when none is left. One statement, so it is exact in a race. */
export async function takeOneToday(db: D1Database, name: string, most: number, now: number): Promise<boolean> {
  const { meta } = await orm(db)
    .insert(dailyCounts)
    .values({ day: dayOf(now), name, used: 1 })
    .onConflictDoUpdate({
      target: [dailyCounts.day, dailyCounts.name],
      set: { used: sql`${dailyCounts.used} + 1` },
      setWhere: lt(dailyCounts.used, most),
    });
  return meta.changes > 0;
}

export async function usedToday(db: D1Database, name: string, now: number): Promise<number> {
  return (await orm(db).select().from(dailyCounts).where(isTodays(name, now)).get())?.used ?? 0;
}

/** Gives back all that `name` has used today. */
export async function giveBackToday(db: D1Database, name: string, now: number): Promise<void> {
  await orm(db).delete(dailyCounts).where(isTodays(name, now));
}

function isTodays(name: string, now: number): SQL | undefined {
  return and(eq(dailyCounts.day, dayOf(now)), eq(dailyCounts.name, name));
}

export async function expireDailyCounts(db: D1Database, now: number): Promise<void> {
  await orm(db)
    .delete(dailyCounts)
    .where(lt(dailyCounts.day, dayOf(now)))
    .limit(ROWS_A_RUN);
}
