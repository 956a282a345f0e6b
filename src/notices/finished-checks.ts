import { findCheck, viewCheck } from "../checks/check.ts";
import type { Env } from "../platform/env.ts";
import { prepared } from "../platform/sql.ts";
import { addNotices } from "./notices.ts";
import { sendDueWebhooks } from "./webhooks/deliver.ts";

/** Tells of a customer's own check at once, without waiting for cron. Only webhooks hear of checks. */
export async function tellOfFinishedCheck(env: Env, checkId: string): Promise<void> {
  const { DB: db } = env;
  const listening = `SELECT webhooks.id FROM checks JOIN webhooks USING (account_id)
    WHERE checks.id = ?1 AND terms ->> 'monitorId' IS NULL AND disabled_reason IS NULL
      AND 'check.finished' IN (SELECT value FROM json_each(events))`;
  if (!(await db.prepare(listening).bind(checkId).first())) return;
  const check = await findCheck(db, checkId);
  if (!check?.accountId) return;

  const now = Date.now();
  const data = { check: viewCheck(check, now) };
  await db.batch([
    prepared(
      db,
      addNotices(db, [{ key: `check.finished ${checkId}`, accountId: check.accountId, type: "check.finished", data }]),
    ),
    db.prepare(`UPDATE webhooks SET due_at = max(paused_until, ?2) WHERE id IN (${listening})`).bind(checkId, now),
  ]);
  await sendDueWebhooks(env, check.accountId);
}
