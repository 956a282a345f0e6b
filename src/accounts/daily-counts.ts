import { dayOf } from "../rules/days.ts";

/** Uses one of the `most` a day that `name` has. False when none is left. One statement, so it is exact in a race. */
export async function takeOneToday(db: D1Database, name: string, most: number, now: number): Promise<boolean> {
  const { meta } = await db
    .prepare(
      `INSERT INTO daily_counts (day, name, used) VALUES (?, ?, 1)
       ON CONFLICT DO UPDATE SET used = used + 1 WHERE used < ?`,
    )
    .bind(dayOf(now), name, most)
    .run();
  return meta.changes > 0;
}

export async function expireDailyCounts(db: D1Database, now: number): Promise<void> {
  await db
    .prepare(
      "DELETE FROM daily_counts WHERE (day, name) IN (SELECT day, name FROM daily_counts WHERE day < ? LIMIT 5000)",
    )
    .bind(dayOf(now))
    .run();
}
