import type { Env } from "../platform/env.ts";
import { cancelCheck } from "./end.ts";

/** Small enough that D1's one writer is never held for long. */
const ROWS_A_QUERY = 5000;
const QUERIES_A_RUN = 40;
const CHECKS_A_QUERY = 200;

/** Hides a check at once, and deletes as much of it as one run may. Cron deletes the rest. */
export async function deleteCheck(env: Env, checkId: string): Promise<void> {
  await cancelCheck(env, checkId);
  await env.DB.prepare("UPDATE checks SET expires_at = 0, idempotency_key = NULL WHERE id = ?").bind(checkId).run();
  await expireChecks(env.DB, 0);
}

export async function expireChecks(db: D1Database, now: number): Promise<void> {
  const expired = `SELECT id FROM checks WHERE expires_at <= ?1 ORDER BY expires_at LIMIT ${CHECKS_A_QUERY}`;
  for (let round = 0; round < QUERIES_A_RUN; round++) {
    const deleted = await db.batch([
      db
        .prepare(
          `DELETE FROM links WHERE (check_id, url) IN
           (SELECT check_id, url FROM links WHERE check_id IN (${expired}) LIMIT ${ROWS_A_QUERY})`,
        )
        .bind(now),
      db
        .prepare(`DELETE FROM checks WHERE id IN (${expired}) AND NOT EXISTS (SELECT 1 FROM links WHERE check_id = id)`)
        .bind(now),
    ]);
    if (deleted.every(({ meta }) => meta.changes === 0)) return;
  }
}
