import type { Env } from "../platform/env.ts";
import { advanceRepairs } from "../repairs/plan.ts";
import { announceEnded } from "./end.ts";

/**
 * Ends those of the checks that have nothing left to do, and sets repairs going where only those are left.
 * Called after anything that may have been a check's last step.
 */
export async function concludeChecks(env: Env, checkIds: string[]): Promise<void> {
  const ended = await markDone(env, checkIds, "json_array_length(terms, '$.suggest') = 0");
  const others = checkIds.filter((id) => !ended.includes(id));
  if (others.length > 0) await markDone(env, await advanceRepairs(env, others));
}

async function markDone(env: Env, checkIds: string[], condition = "true"): Promise<string[]> {
  if (checkIds.length === 0) return [];
  const { results } = await env.DB.prepare(
    `UPDATE checks SET state = 'done', ended_at = ?
     WHERE id IN (SELECT value FROM json_each(?)) AND state = 'running' AND pending = 0 AND ${condition}
       AND NOT EXISTS (SELECT 1 FROM tasks WHERE check_id = checks.id)
     RETURNING id`,
  )
    .bind(Date.now(), JSON.stringify(checkIds))
    .all<{ id: string }>();
  const ended = results.map((row) => row.id);
  await announceEnded(env, ended);
  return ended;
}
