import { encodeBase64 } from "hono/utils/encode";
import { haltLane } from "../../checks/halts.ts";
import { Problem } from "../../contract/problem.ts";
import type { Env } from "../../platform/env.ts";
import { randomId } from "../../platform/ids.ts";
import { LAST_NOTICE_ID, type NoticeType } from "../notices.ts";
import type { Standing } from "./back-off.ts";
import { requireChallengeAnswered } from "./challenge.ts";

const MOST_WEBHOOKS = 10;
const SECRET_BYTES = 32;

export interface Webhook extends Standing {
  id: string;
  accountId: string;
  url: string;
  events: NoticeType[];
  secret: string;
  createdAt: number;
  toldThrough: number;
}

type WebhookRow = Omit<Webhook, "events"> & { events: string };

const COLUMNS = `id, account_id AS accountId, url, events, secret, created_at AS createdAt, told_through AS toldThrough,
  failures, failing_since AS failingSince, paused_until AS pausedUntil, disabled_reason AS disabledReason`;

export async function createWebhook(
  env: Env,
  accountId: string,
  { url, events }: Pick<Webhook, "url" | "events">,
): Promise<Webhook> {
  const { DB: db } = env;
  await requireRoom(db, accountId, url);
  await requireChallengeAnswered(env, accountId, url);
  const secret = `whsec_${encodeBase64(crypto.getRandomValues(new Uint8Array(SECRET_BYTES)).buffer)}`;
  const row = await db
    .prepare(
      `INSERT INTO webhooks (id, account_id, url, events, secret, created_at, told_through)
       SELECT ?1, ?2, ?3, ?4, ?5, ?6, ${LAST_NOTICE_ID} WHERE (SELECT count(*) FROM webhooks WHERE account_id = ?2) < ?7
       ON CONFLICT DO NOTHING RETURNING ${COLUMNS}`,
    )
    .bind(randomId("wh"), accountId, url, JSON.stringify(events), secret, Date.now(), MOST_WEBHOOKS)
    .first<WebhookRow>();
  if (row) return toWebhook(row);
  throw new Problem("conflict", "Another request added a webhook meanwhile. List your webhooks, and try again.");
}

/** After a new challenge, ends a pause or a disabling. The secret stays, and what was held back is sent. */
export async function enableWebhook(env: Env, accountId: string, id: string): Promise<Webhook> {
  const { DB: db } = env;
  await requireChallengeAnswered(env, accountId, (await ownWebhook(db, accountId, id)).url);
  await db.batch([
    db
      .prepare(
        `UPDATE webhooks SET failures = 0, failing_since = NULL, paused_until = 0, disabled_reason = NULL, due_at = ?2
         WHERE id = ?1`,
      )
      .bind(id, Date.now()),
    db
      .prepare(
        `UPDATE deliveries SET state = 'pending', attempts = 0, due_at = ?2
         WHERE webhook_id = ?1 AND state <> 'delivered'`,
      )
      .bind(id, Date.now()),
  ]);
  return ownWebhook(db, accountId, id);
}

export async function listWebhooks(db: D1Database, accountId: string): Promise<Webhook[]> {
  const { results } = await db
    .prepare(`SELECT ${COLUMNS} FROM webhooks WHERE account_id = ? ORDER BY created_at, id`)
    .bind(accountId)
    .all<WebhookRow>();
  return results.map(toWebhook);
}

export async function findWebhook(db: D1Database, id: string): Promise<Webhook | null> {
  const row = await db.prepare(`SELECT ${COLUMNS} FROM webhooks WHERE id = ?`).bind(id).first<WebhookRow>();
  return row && toWebhook(row);
}

/** Another customer's webhook looks the same as one that does not exist. */
export async function ownWebhook(db: D1Database, accountId: string, id: string): Promise<Webhook> {
  const webhook = await findWebhook(db, id);
  if (webhook?.accountId !== accountId) throw new Problem("not-found", "You have no webhook with this id.");
  return webhook;
}

export async function deleteWebhook(db: D1Database, accountId: string, id: string): Promise<void> {
  await ownWebhook(db, accountId, id);
  await db.batch([db.prepare("DELETE FROM webhooks WHERE id = ?").bind(id), haltLane(db, id, Date.now())]);
}

async function requireRoom(db: D1Database, accountId: string, url: string): Promise<void> {
  const webhooks = await listWebhooks(db, accountId);
  const same = webhooks.find((webhook) => webhook.url === url);
  if (same) throw new Problem("conflict", `${same.id} already posts to this address. Delete it to get a new secret.`);
  if (webhooks.length >= MOST_WEBHOOKS) {
    throw new Problem("conflict", `An account has at most ${MOST_WEBHOOKS} webhooks. Delete one first.`);
  }
}

function toWebhook(row: WebhookRow): Webhook {
  return { ...row, events: JSON.parse(row.events) };
}
