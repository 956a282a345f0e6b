import { Webhook as Signer } from "standardwebhooks";
import { type ErrandContext, sendErrands } from "../../jobs.ts";
import type { Env } from "../../platform/env.ts";
import type { Errand, SiteRequest } from "../../probe/gate.ts";
import { SECOND_MS } from "../../rules/limits.ts";
import type { MentionMonitors } from "../monitor-mentions.ts";
import { afterAttempt } from "./back-off.ts";
import { type Delivery, fillOutbox, findDueDelivery, recordAttempt, reschedule } from "./outbox.ts";
import { findWebhook, listDueWebhooks, type Webhook } from "./webhooks.ts";

/** About a minute's worth. Cron sends the next errand, so none outgrows an invocation's queries. */
const DELIVERIES_AN_ERRAND = 50;

/** Needs no claim: a gate runs one errand at a time for a webhook, and one that is lost leaves the webhook due. */
export async function sendDueWebhooks(env: Env, accountId: string | null = null): Promise<void> {
  const now = Date.now();
  const results = await listDueWebhooks(env.DB, accountId, now);
  await sendErrands(
    env,
    results.map(({ id, account, url }) => ({
      kind: "webhook",
      key: id,
      url,
      caller: { lane: id, account, since: now, proven: [] },
    })),
  );
}

/** Works through one webhook's outbox, a request at a time, until it is empty or an attempt fails. */
export async function deliver(
  { key: webhookId }: Errand,
  { env, ask }: ErrandContext,
  mentionMonitors: MentionMonitors,
): Promise<void> {
  const { DB: db } = env;
  for (let count = 0; count < DELIVERIES_AN_ERRAND; count++) {
    const webhook = await findWebhook(db, webhookId);
    if (!webhook || webhook.disabledReason !== null || webhook.pausedUntil > Date.now()) break;
    await fillOutbox(env, webhook, mentionMonitors);
    const delivery = await findDueDelivery(db, webhookId, Date.now());
    if (!delivery) break;
    // The endpoint asked for these, so they also go to a host that is set aside for turning link checks away.
    const post = signedWhenSent(webhook, delivery);
    const outcome = await ask({ url: webhook.url, method: "POST", read: "nothing", post, isTrial: true });
    const after = afterAttempt({ standing: webhook, attempts: delivery.attempts }, outcome, Date.now());
    await recordAttempt(db, { webhookId, noticeId: delivery.noticeId }, after);
  }
  await reschedule(db, webhookId, Date.now());
}

/**
 * Receivers refuse a signature that is five minutes old, and a turn at a busy host can be further off than that.
 * The errand runs inside that host's gate, which reads the headers only as the request leaves.
 */
function signedWhenSent({ secret }: Webhook, { id, body }: Delivery): SiteRequest["post"] {
  return {
    body,
    get headers() {
      const now = Date.now();
      return {
        "content-type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": String(Math.floor(now / SECOND_MS)),
        "webhook-signature": new Signer(secret).sign(id, new Date(now), body),
      };
    },
  };
}
