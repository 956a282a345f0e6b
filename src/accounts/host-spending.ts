import type { Caller } from "../probe/gate.ts";
import { dayOf } from "../rules/days.ts";
import { groupBy } from "../rules/groups.ts";
import { POLITENESS } from "../rules/limits.ts";

/** A gate learns the count a few seconds late, so it stops this many requests early. */
const MARGIN = 100;

/**
 * Most hosts get one request, and a row for each would be a tenth of a link's cost. So one request each to many hosts
 * is written once, under `*`, which counts against every host. It can only make a limit come early, and not by much.
 */
const WIDE = { hosts: 10, timesADay: 900 };
const SPENT_ANYWHERE =
  "coalesce((SELECT requests FROM host_spending WHERE day = ?1 AND account = spent.account AND host = '*'), 0)";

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
       SELECT ?1, account, iif(requests = 1 AND hosts >= ?3 AND ${SPENT_ANYWHERE} < ?4, '*', host) AS name, max(requests)
       FROM (SELECT value ->> 0 AS account, value ->> 1 AS host, count(*) AS requests,
                    count(*) OVER (PARTITION BY value ->> 0) AS hosts
             FROM json_each(?2) GROUP BY value) AS spent
       GROUP BY account, name
       ON CONFLICT DO UPDATE SET requests = requests + excluded.requests`,
    )
    .bind(dayOf(now), JSON.stringify(entries.map(({ account, host }) => [account, host])), WIDE.hosts, WIDE.timesADay);
}

/** By host: the accounts that have used up today's requests there. */
export async function listSpentHosts(db: D1Database, now: number): Promise<Map<string, string[]>> {
  const { results } = await db
    .prepare(
      `SELECT account, host FROM host_spending AS spent INDEXED BY host_spending_heavy
       WHERE day = ?1 AND requests >= 1000 AND requests + ${SPENT_ANYWHERE} >= ?2`,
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
