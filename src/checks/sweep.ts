import { enqueue, sendErrands, type Work } from "../jobs.ts";
import type { Env } from "../platform/env.ts";
import { log } from "../platform/log.ts";
import { MINUTE_MS, SECOND_MS } from "../rules/limits.ts";
import { unasked } from "../rules/verdict/result.ts";
import { concludeChecks } from "./conclude.ts";
import { announceEnded, failCheck } from "./end.ts";
import { isStopped, setStopped } from "./halts.ts";
import { sendLinks } from "./link-batches.ts";
import { recordReports, settled } from "./record.ts";
import { listTasks } from "./tasks.ts";

/** A gate that holds a check's work says so every 20 seconds. The wait doubles with each fruitless resend. */
const STALLED_AFTER_MS = 45 * SECOND_MS;
const MOST_RESENDS = 6;
const CHECKS_A_RUN = 1000;
const LINKS_A_MESSAGE = 2000;

/** Sends a check's open work again, from the link `after` on. */
export interface Resend extends Work {
  kind: "resend";
  checkId: string;
  after: string | null;
  /** Ends the work as our own fault instead. */
  giveUp: boolean;
}

/** Finds checks that have stopped moving, because a message or a gate's waiting list was lost, and sends them on. */
export async function sweepChecks(env: Env, now: number): Promise<void> {
  const { DB: db } = env;
  if (await isStopped(db)) return;
  const runningSince = env.RUNNING_SINCE ?? 1;
  const [stalled, ended] = await db.batch<{ id: string; resends: number }>([
    // The update is the claim, so overlapping sweeps do not send a check twice. A restart is not the check's fault.
    db
      .prepare(
        `UPDATE checks SET resends = resends + (moved_at >= ?2), moved_at = ?1 WHERE id IN (
           SELECT id FROM checks WHERE is_followed_up = 0 AND state = 'running'
             AND moved_at < max(?1 - (?3 << resends), ?2) LIMIT ?4)
         RETURNING id, resends`,
      )
      .bind(now, runningSince, STALLED_AFTER_MS, CHECKS_A_RUN),
    db
      .prepare("SELECT id FROM checks WHERE is_followed_up = 0 AND state <> 'running' AND ended_at < ? LIMIT ?")
      .bind(Math.max(now - MINUTE_MS, runningSince), CHECKS_A_RUN),
  ]);
  const resends = (stalled?.results ?? []).map(
    ({ id, resends }): Resend => ({ kind: "resend", checkId: id, after: null, giveUp: resends > MOST_RESENDS }),
  );
  if (resends.length > 0) log("checks-resent", { checks: resends.length });
  await enqueue(env.WORK, resends);
  await announceEnded(env, ended?.results.map((row) => row.id) ?? []);
}

/** Lifts the operator's stop, and sends on at once what the gates dropped for it. */
export async function resumeAfterStop(env: Env): Promise<void> {
  await setStopped(env.DB, false);
  await env.DB.prepare("UPDATE checks SET moved_at = 0 WHERE is_followed_up = 0 AND state = 'running'").run();
  // Gates go by orders that are up to a second old, and would drop the work again.
  await scheduler.wait(SECOND_MS);
  await sweepChecks(env, Date.now());
}

export async function resendCheck(message: Resend, env: Env): Promise<void> {
  const { checkId, after, giveUp } = message;
  if (after === null) {
    const tasks = await listTasks(env.DB, checkId);
    if (giveUp && tasks.length > 0)
      return failCheck(env, checkId, "A fault on our side kept the check from finishing.");
    await sendErrands(env, tasks);
  }
  const { results } = await env.DB.prepare(
    "SELECT url FROM links WHERE check_id = ? AND url > ? AND verdict IS NULL ORDER BY url LIMIT ?",
  )
    .bind(checkId, after ?? "", LINKS_A_MESSAGE)
    .all<{ url: string }>();
  const urls = results.map((row) => row.url);
  await (giveUp ? giveUpLinks({ checkId, urls }, env) : sendLinks(env, checkId, urls));
  const last = urls[LINKS_A_MESSAGE - 1];
  await (last === undefined ? concludeChecks(env, [checkId]) : enqueue(env.WORK, [{ ...message, after: last }]));
}

/** Lets a check finish without links whose handling keeps failing. */
export async function giveUpLinks({ checkId, urls }: { checkId: string; urls: string[] }, env: Env): Promise<void> {
  const result = unasked({ reason: "checker-error" }, Date.now());
  await recordReports(
    env,
    urls.map((url) => settled(checkId, url, result)),
  );
}
