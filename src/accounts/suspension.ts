import { cancelCheck } from "../checks/end.ts";
import { enqueue } from "../jobs.ts";
import type { Env } from "../platform/env.ts";

const CHECKS_A_RUN = 20;

/** Runs when an account is suspended, and from cron for a check that was being accepted at that moment. */
export async function cancelSuspendedChecks(env: Env): Promise<void> {
  const { results } = await env.DB.prepare(
    `SELECT checks.id FROM checks CROSS JOIN accounts ON accounts.id = account_id
     WHERE is_followed_up = 0 AND state = 'running' AND is_suspended = 1 LIMIT ?`,
  )
    .bind(CHECKS_A_RUN)
    .all<{ id: string }>();
  await Promise.all(results.map(({ id }) => cancelCheck(env, id)));
  if (results.length === CHECKS_A_RUN) await enqueue(env.WORK, [{ kind: "cancel-suspended" }]);
}
