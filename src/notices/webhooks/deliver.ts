import type { Env } from "../../platform/env.ts";
import { transact } from "../../platform/sql.ts";
import { startTasks, type TaskContext, type Tasks } from "../../probe/tasks.ts";
import type { MentionMonitors } from "../monitor-mentions.ts";
import { addNotices, type NewNotice } from "../notices.ts";
import { afterAttempt } from "./back-off.ts";
import { fillOutbox, findDueDelivery, recordAttempt, reschedule } from "./outbox.ts";
import { findWebhook, listDueWebhooks, listWebhooks, makeDue } from "./webhooks.ts";

/** About a minute's worth. Cron starts the task again, so none outgrows an invocation's queries. */
const DELIVERIES_A_TASK = 50;

declare module "../../probe/tasks.ts" {
  interface Tasks {
    webhook: { webhookId: string };
  }
}

/** Needs no claim: one task runs at a time for a webhook, and one that is lost leaves the webhook due. */
export async function sendDueWebhooks(env: Env, accountId: string | null = null): Promise<void> {
  const due = await listDueWebhooks(env.DB, accountId, Date.now());
  await startTasks(
    env,
    due.map(({ id, account }) => ({ type: "webhook", key: id, account, proven: [], input: { webhookId: id } })),
  );
}

/** For a notice that only webhooks hear of. It is stored only if one listens, and does not wait for cron. */
export async function tellWebhooksAtOnce(env: Env, notice: NewNotice): Promise<void> {
  const { DB: db } = env;
  const webhooks = await listWebhooks(db, notice.accountId);
  const listening = webhooks.filter(
    ({ disabledReason, events }) => disabledReason === null && events.includes(notice.type),
  );
  if (listening.length === 0) return;
  await transact(db, [addNotices(db, [notice]), ...listening.map(({ id }) => makeDue(db, id, Date.now()))]);
  await sendDueWebhooks(env, notice.accountId);
}

/** Works through one webhook's outbox, a request at a time, until it is empty or an attempt fails. */
export async function deliver(
  { webhookId }: Tasks["webhook"],
  { env, ask }: TaskContext,
  mentionMonitors: MentionMonitors,
): Promise<void> {
  const { DB: db } = env;
  for (let count = 0; count < DELIVERIES_A_TASK; count++) {
    const webhook = await findWebhook(db, webhookId);
    if (!webhook || webhook.disabledReason !== null || webhook.pausedUntil > Date.now()) break;
    await fillOutbox(env, webhook, mentionMonitors);
    const delivery = await findDueDelivery(db, webhookId, Date.now());
    if (!delivery) break;
    // The endpoint asked for these, so they also go to a host that is set aside for turning link checks away.
    const post = { body: delivery.body, messageId: delivery.id, secret: webhook.secret };
    const outcome = await ask({ url: webhook.url, method: "POST", read: "nothing", post, isTrial: true });
    const after = afterAttempt({ standing: webhook, attempts: delivery.attempts }, outcome, Date.now());
    await recordAttempt(db, { webhookId, noticeId: delivery.noticeId }, after);
  }
  await reschedule(db, webhookId, Date.now());
}
