import { eq, sql } from "drizzle-orm";
import { timestamp } from "../../contract/checks.ts";
import { Problem } from "../../contract/problem.ts";
import type { Env } from "../../platform/env.ts";
import { randomId } from "../../platform/ids.ts";
import { insertSelect, orm, transact } from "../../platform/sql.ts";
import { TEST_TYPE } from "../changes.ts";
import { deliveries, notices, webhooks } from "../tables.ts";
import { sendDueWebhooks } from "./deliver.ts";
import { ownWebhook } from "./webhooks.ts";

/** Sends one webhook a signed message of no consequence, at once. Returns the delivery's id. */
export async function testWebhook(env: Env, accountId: string, webhookId: string): Promise<string> {
  const { DB: db } = env;
  const { disabledReason } = await ownWebhook(db, accountId, webhookId);
  if (disabledReason !== null) throw new Problem("conflict", "This webhook is disabled. Resume it first.");
  const [id, now] = [randomId("msg"), Date.now()];
  const body = JSON.stringify({ type: TEST_TYPE, timestamp: timestamp(now), data: {} });
  const delivery = { webhookId, noticeId: notices.id, id, body, createdAt: now, dueAt: now };
  // Deliveries are numbered after notices. This one exists only to give its number, so nobody else hears of it.
  const isTheNotice = eq(notices.key, id);
  await transact(db, [
    orm(db)
      .insert(notices)
      .values({ key: id, accountId, type: sql`${TEST_TYPE}`, data: sql`'{}'`, createdAt: now }),
    insertSelect(db, deliveries, delivery, { from: notices, where: isTheNotice }),
    orm(db).delete(notices).where(isTheNotice),
    orm(db).update(webhooks).set({ pausedUntil: 0, dueAt: now }).where(eq(webhooks.id, webhookId)),
  ]);
  await sendDueWebhooks(env, accountId);
  return id;
}
