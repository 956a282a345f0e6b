import type { Caller } from "../probe/gate.ts";
import { dayOf } from "../rules/days.ts";
import { groupBy } from "../rules/groups.ts";
import { POLITENESS } from "../rules/limits.ts";

/** A gate learns the count a few seconds late, so it stops this many requests early. */
const MARGIN = 100;

export interface Spent {
  account: string;
  host: string;
}

/** All visitors together count as one account, and so does the service's own work. */
export function spenderOf({ account }: Caller): string {
  return account ?? "nobody";
}

/** Adds one request for each entry. A repeated message counts twice, which errs on the site's side. */
export function recordSpending(db: D1Database, entries: Spent[], now: number): D1PreparedStatement {
  return db
    .prepare(
      `INSERT INTO host_spending (day, account, host, requests)
       SELECT ?1, value ->> 0, value ->> 1, count(*) FROM json_each(?2) GROUP BY value
       ON CONFLICT DO UPDATE SET requests = requests + excluded.requests`,
    )
    .bind(dayOf(now), JSON.stringify(entries.map(({ account, host }) => [account, host])));
}

/** By host: the accounts that have used up today's requests there. */
export async function listSpentHosts(db: D1Database, now: number): Promise<Map<string, string[]>> {
  const { results } = await db
    .prepare(
      `SELECT account, host FROM host_spending INDEXED BY host_spending_heavy
       WHERE day = ? AND requests >= 1000 AND requests >= ?`,
    )
    .bind(dayOf(now), POLITENESS.dailyRequestsPerHost - MARGIN)
    .all<Spent>();
  const byHost = [...groupBy(results, (row) => row.host)];
  return new Map(byHost.map(([host, rows]) => [host, rows.map((row) => row.account)]));
}

export async function expireSpending(db: D1Database, now: number): Promise<void> {
  await db
    .prepare(
      `DELETE FROM host_spending WHERE (day, account, host) IN
       (SELECT day, account, host FROM host_spending WHERE day < ? LIMIT 10000)`,
    )
    .bind(dayOf(now))
    .run();
}
