// Without proof of control, an account gets a limited number of requests a day at a host. Callers add theirs to D1,
// a gate gets that count with each batch of work, and it counts on from there.

import { and, eq, inArray, lt, sql } from "drizzle-orm";
import { listOf, orm, rowsOf, type Statement } from "../platform/sql.ts";
import { isInScope } from "../rules/address/scopes.ts";
import { dayOf } from "../rules/days.ts";
import { POLITENESS } from "../rules/limits.ts";
import { isOurFault, type Outcome, refusal } from "../rules/verdict/answer.ts";
import { accountOf, type Caller } from "./gate.ts";
import { hostSpending } from "./tables.ts";

/** D1 learns of a request some seconds late, so a gate stops this many early. */
const MARGIN = 100;
const EVERY_HOST = "*";
/**
 * Most hosts get a request or two, and a row for each would be a quarter of a link's cost. So a few requests each to
 * many hosts are written once, against every host. That can only make a limit come early, and by `mostADay` at most.
 */
const WIDE = { hosts: 10, requests: 3, mostADay: 900 };
const ROWS_A_RUN = 10_000;

export const OVER_DAILY_LIMIT = refusal({
  reason: "over-limit",
  evidence: `Without proof of control, a host gets at most ${POLITENESS.dailyRequestsPerHost} requests a day.`,
});

function spenderOf({ account, isStarter }: Caller): string {
  return accountOf({ account: isStarter ? null : account });
}

export function countsTowardsLimit(host: string, { proven }: Caller, outcome: Outcome): boolean {
  if (outcome.kind === "reply" && outcome.isCountedElsewhere) return false;
  const wasSent = isOurFault(outcome) ? outcome.wasSent === true : outcome.kind !== "refusal";
  return wasSent && !isInScope(host, proven);
}

/** One gate's counts for today, by account. */
export class DailyAllowances {
  readonly #used = new Map<string, number>();
  #day = 0;

  learn(caller: Caller, usedToday: number, now: number): void {
    this.#used.set(spenderOf(caller), Math.max(usedToday, this.#usedBy(caller, now)));
  }

  use(caller: Caller, now: number): void {
    this.learn(caller, this.#usedBy(caller, now) + 1, now);
  }

  isUsedUp(caller: Caller, now: number): boolean {
    return this.#usedBy(caller, now) >= POLITENESS.dailyRequestsPerHost - MARGIN;
  }

  #usedBy(caller: Caller, now: number): number {
    if (dayOf(now) !== this.#day) this.#used.clear();
    this.#day = dayOf(now);
    return this.#used.get(spenderOf(caller)) ?? 0;
  }
}

/** How many requests the caller's account has made today at each of the hosts. */
export async function readSpending(
  db: D1Database,
  caller: Caller,
  hosts: string[],
  now: number,
): Promise<(host: string) => number> {
  const { day, account, host } = hostSpending;
  const rows = await orm(db)
    .select()
    .from(hostSpending)
    .where(and(eq(day, dayOf(now)), eq(account, spenderOf(caller)), inArray(host, listOf([EVERY_HOST, ...hosts]))));
  const byHost = new Map(rows.map((row) => [row.host, row.requests]));
  return (host) => (byHost.get(host) ?? 0) + (byHost.get(EVERY_HOST) ?? 0);
}

/** Adds requests, by host. Running it twice counts them twice, which errs on the site's side. */
export function recordSpending(db: D1Database, caller: Caller, byHost: Map<string, number>, now: number): Statement {
  const { day, account, host, requests } = hostSpending;
  const isWide =
    byHost
      .values()
      .filter((count) => count <= WIDE.requests)
      .toArray().length >= WIDE.hosts;
  const everywhere = orm(db)
    .select({ requests })
    .from(hostSpending)
    .where(and(eq(day, dayOf(now)), eq(account, spenderOf(caller)), eq(host, EVERY_HOST)));
  const isPooled = sql`value ->> 1 <= ${isWide ? WIDE.requests : 0} AND coalesce(${everywhere}, 0) < ${WIDE.mostADay}`;
  return orm(db)
    .insert(hostSpending)
    .select(
      sql`SELECT ${dayOf(now)}, ${spenderOf(caller)}, iif(${isPooled}, ${EVERY_HOST}, value ->> 0) AS name, max(value ->> 1)
          FROM ${rowsOf([...byHost])} GROUP BY name`,
    )
    .onConflictDoUpdate({ target: [day, account, host], set: { requests: sql`${requests} + excluded.requests` } });
}

export async function expireSpending(db: D1Database, now: number): Promise<void> {
  await orm(db)
    .delete(hostSpending)
    .where(lt(hostSpending.day, dayOf(now)))
    .limit(ROWS_A_RUN);
}
