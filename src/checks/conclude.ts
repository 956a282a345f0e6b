import type { Env } from "../env.ts";
import { announceEnded } from "./end.ts";

/** Ends those of the checks that have nothing left to do. Called after anything that may have been a check's last step. */
export async function concludeChecks(env: Env, checkIds: string[]): Promise<void> {
  if (checkIds.length === 0) return;
  const { results } = await env.DB.prepare(
    `UPDATE checks SET state = 'done', ended_at = ?
     WHERE id IN (SELECT value FROM json_each(?)) AND state = 'running' AND pending = 0
       AND NOT EXISTS (SELECT 1 FROM tasks WHERE check_id = checks.id)
     RETURNING id`,
  )
    .bind(Date.now(), JSON.stringify(checkIds))
    .all<{ id: string }>();
  await announceEnded(
    env,
    results.map((row) => row.id),
  );
}
