import { and, desc, eq, exists, gt, inArray, isNotNull, lt, lte, max, min, ne, or, sql } from "drizzle-orm";
import { chunks } from "../../platform/chunks.ts";
import type { Env } from "../../platform/env.ts";
import { randomId } from "../../platform/ids.ts";
import { insertSelect, listOf, orm, rowsOf, transact } from "../../platform/sql.ts";
import type { MentionMonitors } from "../monitor-mentions.ts";
import { NOTICE_FIELDS, type Notice } from "../notices.ts";
import { deliveries, notices, webhooks } from "../tables.ts";
import type { Progress, Standing } from "./back-off.ts";
import { toMessages } from "./messages.ts";
import type { Webhook } from "./webhooks.ts";

const NOTICES_A_ROUND = 1000;
/** D1 allows 2 MB a value. */
const STATEMENT_LIMIT = { count: NOTICES_A_ROUND, size: 1_000_000 };
/** Spelled out, so that SQLite uses the partial index. */
const IS_PENDING = eq(deliveries.state, "pending").inlineParams();

export type Delivery = typeof deliveries.$inferSelect;

/** Moves the next of the account's notices into a webhook's outbox. */
export async function fillOutbox(
  env: Env,
  { id, accountId, events, toldThrough }: Webhook,
  mentionMonitors: MentionMonitors,
): Promise<void> {
  const { DB: db } = env;
  const isOwn = eq(notices.accountId, accountId);
  const [found, [last]] = await orm(db).batch([
    orm(db)
      .select(NOTICE_FIELDS)
      .from(notices)
      .where(and(isOwn, gt(notices.id, toldThrough), inArray(notices.type, listOf(events))))
      .orderBy(notices.id)
      .limit(NOTICES_A_ROUND),
    orm(db)
      .select({ id: max(notices.id) })
      .from(notices)
      .where(isOwn),
  ]);
  const through = found[NOTICES_A_ROUND - 1]?.id ?? last?.id ?? 0;
  if (through <= toldThrough) return;

  const monitors = await mentionMonitors(env, [...new Set(found.flatMap((notice) => notice.monitorId ?? []))]);
  const messages = toMessages(found as Notice[], new Map(monitors.map((monitor) => [monitor.id, monitor])));
  const numbered = messages.map((message) => ({ ...message, id: randomId("msg") }));
  const now = Date.now();
  const row = {
    webhookId: id,
    noticeId: sql`value ->> 'noticeId'`,
    id: sql`value ->> 'id'`,
    body: sql`value ->> 'body'`,
    createdAt: now,
    dueAt: now,
  };
  // Each statement holds only while the place is unmoved, so of two overlapping runs one writes nothing.
  const isUnmoved = and(eq(webhooks.id, id), eq(webhooks.toldThrough, toldThrough));
  const where = exists(orm(db).select({ id: webhooks.id }).from(webhooks).where(isUnmoved));
  await transact(db, [
    ...chunks(numbered, STATEMENT_LIMIT).map((chunk) =>
      insertSelect(db, deliveries, row, { from: rowsOf(chunk), where }),
    ),
    orm(db).update(webhooks).set({ toldThrough: through }).where(isUnmoved),
  ]);
}

/** The least tried goes first, so that one message which the endpoint chokes on does not hold up the rest. */
export async function findDueDelivery(db: D1Database, webhookId: string, now: number): Promise<Delivery | null> {
  const [delivery = null] = await orm(db)
    .select()
    .from(deliveries)
    .where(and(eq(deliveries.webhookId, webhookId), IS_PENDING, lte(deliveries.dueAt, now)))
    .orderBy(deliveries.attempts, deliveries.noticeId)
    .limit(1);
  return delivery;
}

export async function recordAttempt(
  db: D1Database,
  { webhookId, noticeId }: { webhookId: string; noticeId: number },
  { standing, progress }: { standing: Standing; progress: Progress },
): Promise<void> {
  const { failures, failingSince, pausedUntil, disabledReason } = standing;
  await transact(db, [
    orm(db)
      .update(deliveries)
      .set({ ...progress, attemptedAt: Date.now() })
      .where(and(eq(deliveries.webhookId, webhookId), eq(deliveries.noticeId, noticeId), IS_PENDING)),
    orm(db)
      .update(webhooks)
      .set({ failures, failingSince, pausedUntil, disabledReason })
      .where(
        and(eq(webhooks.id, webhookId), or(ne(webhooks.failures, failures), ne(webhooks.pausedUntil, pausedUntil))),
      ),
  ]);
}

/** Works out in one statement when the webhook is next due, so that a notice which arrives meanwhile is not missed. */
export async function reschedule(db: D1Database, webhookId: string, now: number): Promise<void> {
  const untold = orm(db)
    .select({ id: notices.id })
    .from(notices)
    .where(and(eq(notices.accountId, webhooks.accountId), gt(notices.id, webhooks.toldThrough)));
  const nextAttempt = orm(db)
    .select({ at: min(deliveries.dueAt) })
    .from(deliveries)
    .where(and(eq(deliveries.webhookId, webhookId), IS_PENDING));
  const dueAt = sql`CASE
    WHEN ${isNotNull(webhooks.disabledReason)} THEN NULL
    WHEN ${exists(untold)} THEN max(${webhooks.pausedUntil}, ${now})
    ELSE max(${webhooks.pausedUntil}, ${nextAttempt})
  END`;
  await orm(db).update(webhooks).set({ dueAt }).where(eq(webhooks.id, webhookId));
}

/** Newest first, from just before the delivery whose first notice is `before`. */
export async function listDeliveries(
  db: D1Database,
  webhookId: string,
  { limit, before = Number.MAX_SAFE_INTEGER }: { limit: number; before?: number },
): Promise<Delivery[]> {
  return orm(db)
    .select()
    .from(deliveries)
    .where(and(eq(deliveries.webhookId, webhookId), lt(deliveries.noticeId, before)))
    .orderBy(desc(deliveries.noticeId))
    .limit(limit);
}
