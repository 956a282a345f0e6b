import { chunks } from "../../platform/chunks.ts";
import type { Env } from "../../platform/env.ts";
import { randomId } from "../../platform/ids.ts";
import { mentionMonitors } from "../monitor-mentions.ts";
import { type NoticeRow, toNotice } from "../notices.ts";
import type { Progress, Standing } from "./back-off.ts";
import { toMessages } from "./messages.ts";
import type { Webhook } from "./webhooks.ts";

const NOTICES_A_ROUND = 1000;
/** D1 allows 2 MB a value. */
const STATEMENT_LIMIT = { count: NOTICES_A_ROUND, size: 1_000_000 };

export interface Delivery extends Progress {
  /** The `webhook-id` header, which is the same in every attempt. */
  id: string;
  noticeId: number;
  body: string;
  createdAt: number;
  attemptedAt: number | null;
}

const COLUMNS = `id, notice_id AS noticeId, body, state, attempts, status, error,
  created_at AS createdAt, due_at AS dueAt, attempted_at AS attemptedAt`;

/** Moves the next of the account's notices into a webhook's outbox. */
export async function fillOutbox(env: Env, { id, accountId, events, toldThrough }: Webhook): Promise<void> {
  const { DB: db } = env;
  const [found, last] = (await db.batch([
    db
      .prepare(
        `SELECT * FROM notices WHERE account_id = ? AND id > ? AND type IN (SELECT value FROM json_each(?))
         ORDER BY id LIMIT ?`,
      )
      .bind(accountId, toldThrough, JSON.stringify(events), NOTICES_A_ROUND),
    db.prepare("SELECT max(id) AS id FROM notices WHERE account_id = ?").bind(accountId),
  ])) as [D1Result<NoticeRow>, D1Result<{ id: number | null }>];
  const through = found.results[NOTICES_A_ROUND - 1]?.id ?? last.results[0]?.id ?? 0;
  if (through <= toldThrough) return;

  const notices = found.results.map(toNotice);
  const messages = toMessages(notices, await mentionMonitors(env, notices));
  const deliveries = messages.map((message) => ({ ...message, id: randomId("msg") }));
  // Each statement holds only while the place is unmoved, so of two overlapping runs one writes nothing.
  const inserts = [...chunks(deliveries, STATEMENT_LIMIT)].map((chunk) =>
    db
      .prepare(
        `INSERT INTO deliveries (webhook_id, notice_id, id, body, created_at, due_at)
         SELECT ?1, value ->> 'noticeId', value ->> 'id', value ->> 'body', ?4, ?4 FROM json_each(?3)
         WHERE EXISTS (SELECT 1 FROM webhooks WHERE id = ?1 AND told_through = ?2)`,
      )
      .bind(id, toldThrough, JSON.stringify(chunk), Date.now()),
  );
  await db.batch([
    ...inserts,
    db
      .prepare("UPDATE webhooks SET told_through = ?3 WHERE id = ?1 AND told_through = ?2")
      .bind(id, toldThrough, through),
  ]);
}

/** The least tried goes first, so that one message which the endpoint chokes on does not hold up the rest. */
export function findDueDelivery(db: D1Database, webhookId: string, now: number): Promise<Delivery | null> {
  return db
    .prepare(
      `SELECT ${COLUMNS} FROM deliveries WHERE webhook_id = ? AND state = 'pending' AND due_at <= ?
       ORDER BY attempts, notice_id LIMIT 1`,
    )
    .bind(webhookId, now)
    .first<Delivery>();
}

export async function recordAttempt(
  db: D1Database,
  { webhookId, noticeId }: { webhookId: string; noticeId: number },
  { standing, progress }: { standing: Standing; progress: Progress },
): Promise<void> {
  const { state, attempts, dueAt, status, error } = progress;
  await db.batch([
    db
      .prepare(
        `UPDATE deliveries SET state = ?, attempts = ?, due_at = ?, status = ?, error = ?, attempted_at = ?
         WHERE webhook_id = ? AND notice_id = ? AND state = 'pending'`,
      )
      .bind(state, attempts, dueAt, status, error, Date.now(), webhookId, noticeId),
    db
      .prepare(
        `UPDATE webhooks SET failures = ?2, failing_since = ?3, paused_until = ?4, disabled_reason = ?5
         WHERE id = ?1 AND (failures, paused_until) <> (?2, ?4)`,
      )
      .bind(webhookId, standing.failures, standing.failingSince, standing.pausedUntil, standing.disabledReason),
  ]);
}

/** Works out in one statement when the webhook is next due, so that a notice which arrives meanwhile is not missed. */
export async function reschedule(db: D1Database, webhookId: string, now: number): Promise<void> {
  await db
    .prepare(
      `UPDATE webhooks SET due_at = CASE
         WHEN disabled_reason IS NOT NULL THEN NULL
         WHEN EXISTS (SELECT 1 FROM notices WHERE account_id = webhooks.account_id AND id > told_through)
           THEN max(paused_until, ?2)
         ELSE max(paused_until, (SELECT min(due_at) FROM deliveries WHERE webhook_id = ?1 AND state = 'pending'))
       END WHERE id = ?1`,
    )
    .bind(webhookId, now)
    .run();
}

/** Newest first, from just before the delivery whose first notice is `before`. */
export async function listDeliveries(
  db: D1Database,
  webhookId: string,
  { limit, before = Number.MAX_SAFE_INTEGER }: { limit: number; before?: number },
): Promise<Delivery[]> {
  const { results } = await db
    .prepare(`SELECT ${COLUMNS} FROM deliveries WHERE webhook_id = ? AND notice_id < ? ORDER BY notice_id DESC LIMIT ?`)
    .bind(webhookId, before, limit)
    .all<Delivery>();
  return results;
}
