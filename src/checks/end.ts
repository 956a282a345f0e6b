import { and, eq, inArray, lt, ne, not, or } from "drizzle-orm";
import { accounts } from "../accounts/tables.ts";
import type { Env } from "../platform/env.ts";
import { logError } from "../platform/log.ts";
import { enqueue } from "../platform/queue.ts";
import { listOf, orm } from "../platform/sql.ts";
import { MINUTE_MS } from "../rules/limits.ts";
import type { Check } from "./check.ts";
import { ownerOf } from "./owner.ts";
import { findSummary, HAS_OWNER, IS_OPEN, IS_RUNNING, toCheck } from "./summaries.ts";
import { checks } from "./tables.ts";

const CHECKS_A_RUN = 1000;
const CANCELS_A_MESSAGE = 20;
/** A running check updates its summary more often than this, unless its alarm has been lost. */
const SILENT_MS = 5 * MINUTE_MS;

/** Runs at least once after a check has left the state `running`. */
export type AfterCheck = (env: Env, check: Check) => Promise<void>;

declare module "../platform/queue.ts" {
  interface Messages {
    "check-ended": { checkId: string };
    "wake-check": { checkId: string };
    "cancel-suspended": null;
  }
}

/** Results so far are kept, and the gates drop the rest. */
export function cancelCheck(env: Env, checkId: string): Promise<void> {
  return ownerOf(env, checkId).end({ state: "cancelled" });
}

export function failCheck(env: Env, checkId: string, error: string): Promise<void> {
  return ownerOf(env, checkId).end({ state: "failed", error, failure: null });
}

export function wakeCheck(env: Env, { checkId }: { checkId: string }): Promise<void> {
  return ownerOf(env, checkId).wake();
}

/** A hook that throws keeps no other from running. Cron then has all of them run again. */
export async function followUp(env: Env, checkId: string, hooks: Record<string, AfterCheck>): Promise<void> {
  const summary = await findSummary(env.DB, checkId);
  // An owner announces its ending whenever it is woken, as an imported one is, weeks later.
  if (summary?.isFollowedUp) return;
  let hasFailed = false;
  for (const [hook, run] of Object.entries(hooks)) {
    try {
      if (summary) await run(env, summary.check);
    } catch (error) {
      hasFailed = true;
      logError("hook-failed", error, { hook, check: checkId });
    }
  }
  if (!hasFailed) await orm(env.DB).update(checks).set({ isFollowedUp: true }).where(eq(checks.id, checkId));
}

/** Wakes the running checks that have gone silent, and follows up on those whose ending nobody has dealt with. */
export async function resumeStalledChecks(env: Env, now: number): Promise<void> {
  const before = (ms: number): number => Math.max(now - ms, env.RUNNING_SINCE ?? 0);
  const db = orm(env.DB);
  const [silent, ended] = await db.batch([
    db
      .select({ checkId: checks.id })
      .from(checks)
      .where(and(IS_RUNNING, or(lt(checks.movedAt, before(SILENT_MS)), not(HAS_OWNER))))
      .limit(CHECKS_A_RUN),
    db
      .select({ checkId: checks.id })
      .from(checks)
      .where(and(IS_OPEN, ne(checks.state, "running"), lt(checks.endedAt, before(MINUTE_MS))))
      .limit(CHECKS_A_RUN),
  ]);
  await enqueue(env, "wake-check", silent);
  await enqueue(env, "check-ended", ended);
}

export async function listRunningChecks(db: D1Database, accountIds: string[]): Promise<Check[]> {
  const rows = await orm(db)
    .select()
    .from(checks)
    .where(and(IS_RUNNING, inArray(checks.accountId, listOf(accountIds))));
  return rows.map(toCheck);
}

/** Runs when an account is suspended, and from cron for a check that was being accepted at that moment. */
export async function cancelSuspendedChecks(env: Env): Promise<void> {
  const rows = await orm(env.DB)
    .select({ id: checks.id })
    .from(checks)
    .crossJoin(accounts)
    .where(and(IS_RUNNING, eq(accounts.id, checks.accountId), eq(accounts.isSuspended, true)))
    .limit(CANCELS_A_MESSAGE);
  await Promise.all(rows.map(({ id }) => cancelCheck(env, id)));
  if (rows.length === CANCELS_A_MESSAGE) await enqueue(env, "cancel-suspended", [null]);
}
