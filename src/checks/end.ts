import { enqueue, type Work } from "../jobs.ts";
import type { Env } from "../platform/env.ts";
import { logError } from "../platform/log.ts";
import { haltLane } from "./halts.ts";

/** A check has left the state `running`, and other capabilities may have something to do about it. */
export interface CheckEnded extends Work {
  kind: "ended";
  checkId: string;
}

/** A message that is lost here is sent again by the sweep. */
export async function announceEnded(env: Env, checkIds: string[]): Promise<void> {
  const messages = checkIds.map((checkId): CheckEnded => ({ kind: "ended", checkId }));
  await enqueue(env.WORK, messages).catch((error: unknown) => logError("end-unannounced", error));
}

export async function markFollowedUp(db: D1Database, checkId: string): Promise<void> {
  await db.prepare("UPDATE checks SET is_followed_up = 1 WHERE id = ?").bind(checkId).run();
}

export function cancelCheck(env: Env, checkId: string): Promise<void> {
  return endEarly(env, checkId, "cancelled", null);
}

export function failCheck(env: Env, checkId: string, error: string): Promise<void> {
  return endEarly(env, checkId, "failed", error);
}

/** Results so far are kept, and the gates drop the rest. A check that has already ended stays as it is. */
async function endEarly(env: Env, checkId: string, state: "cancelled" | "failed", error: string | null): Promise<void> {
  const { DB: db } = env;
  const now = Date.now();
  const [ended] = await db.batch([
    db
      .prepare("UPDATE checks SET state = ?, error = ?, ended_at = ? WHERE id = ? AND state = 'running'")
      .bind(state, error, now, checkId),
    db.prepare("DELETE FROM tasks WHERE check_id = ?").bind(checkId),
    haltLane(db, checkId, now),
  ]);
  if (ended?.meta.changes) await announceEnded(env, [checkId]);
}
