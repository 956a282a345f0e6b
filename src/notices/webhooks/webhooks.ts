import { and, eq, lt, lte, ne, not, sql } from "drizzle-orm";
import { encodeBase64 } from "hono/utils/encode";
import { accounts } from "../../accounts/tables.ts";
import { Problem } from "../../contract/problem.ts";
import type { Env } from "../../platform/env.ts";
import { randomId } from "../../platform/ids.ts";
import { insertSelect, orm, type Statement, transact } from "../../platform/sql.ts";
import { cancelTask } from "../../probe/tasks.ts";
import { LAST_NOTICE_ID } from "../notices.ts";
import { deliveries, webhooks } from "../tables.ts";
import { GOOD_STANDING } from "./back-off.ts";
import { requireChallengeAnswered } from "./challenge.ts";

const MOST_WEBHOOKS = 10;
const SECRET_BYTES = 32;
const WEBHOOKS_A_RUN = 1000;

export type Webhook = typeof webhooks.$inferSelect;

export async function createWebhook(
  env: Env,
  accountId: string,
  { url, events }: Pick<Webhook, "url" | "events">,
  proven: string[],
): Promise<Webhook> {
  const { DB: db } = env;
  await requireRoom(db, accountId, url);
  await requireChallengeAnswered(env, accountId, url, proven);
  const secret = `whsec_${encodeBase64(crypto.getRandomValues(new Uint8Array(SECRET_BYTES)).buffer)}`;
  const row = {
    id: randomId("wh"),
    accountId,
    url,
    events,
    secret,
    createdAt: Date.now(),
    toldThrough: LAST_NOTICE_ID,
  };
  const hasRoom = lt(orm(db).$count(webhooks, eq(webhooks.accountId, accountId)), MOST_WEBHOOKS);
  const [webhook] = await insertSelect(db, webhooks, row, { where: hasRoom }).onConflictDoNothing().returning();
  if (webhook) return webhook;
  throw new Problem("conflict", "Another request added a webhook meanwhile. List your webhooks, and try again.");
}

/** After a new challenge, ends a pause or a disabling. The secret stays, and what was held back is sent. */
export async function enableWebhook(env: Env, accountId: string, id: string, proven: string[]): Promise<Webhook> {
  const { DB: db } = env;
  await requireChallengeAnswered(env, accountId, (await ownWebhook(db, accountId, id)).url, proven);
  const dueAt = Date.now();
  await transact(db, [
    orm(db)
      .update(webhooks)
      .set({ ...GOOD_STANDING, dueAt })
      .where(eq(webhooks.id, id)),
    orm(db)
      .update(deliveries)
      .set({ state: "pending", attempts: 0, dueAt })
      .where(and(eq(deliveries.webhookId, id), ne(deliveries.state, "delivered"))),
  ]);
  return ownWebhook(db, accountId, id);
}

export async function listWebhooks(db: D1Database, accountId: string): Promise<Webhook[]> {
  return orm(db)
    .select()
    .from(webhooks)
    .where(eq(webhooks.accountId, accountId))
    .orderBy(webhooks.createdAt, webhooks.id);
}

/** The longest due first: of one account, or with null, of all that are not suspended. */
export async function listDueWebhooks(
  db: D1Database,
  accountId: string | null,
  now: number,
): Promise<{ id: string; account: string }[]> {
  return orm(db)
    .select({ id: webhooks.id, account: webhooks.accountId })
    .from(webhooks)
    .crossJoin(accounts)
    .where(
      and(
        lte(webhooks.dueAt, now),
        accountId === null ? undefined : eq(webhooks.accountId, accountId),
        eq(accounts.id, webhooks.accountId),
        not(accounts.isSuspended),
      ),
    )
    .orderBy(webhooks.dueAt)
    .limit(WEBHOOKS_A_RUN);
}

export async function findWebhook(db: D1Database, id: string): Promise<Webhook | null> {
  const [webhook = null] = await orm(db).select().from(webhooks).where(eq(webhooks.id, id));
  return webhook;
}

/** Another customer's webhook looks the same as one that does not exist. */
export async function ownWebhook(db: D1Database, accountId: string, id: string): Promise<Webhook> {
  const webhook = await findWebhook(db, id);
  if (webhook?.accountId !== accountId) throw new Problem("not-found", "You have no webhook with this id.");
  return webhook;
}

export async function deleteWebhook(env: Env, accountId: string, id: string): Promise<void> {
  await ownWebhook(env.DB, accountId, id);
  await orm(env.DB).delete(webhooks).where(eq(webhooks.id, id));
  await cancelTask(env, { type: "webhook", key: id });
}

export function makeDue(db: D1Database, id: string, now: number): Statement {
  return orm(db)
    .update(webhooks)
    .set({ dueAt: sql`max(${webhooks.pausedUntil}, ${now})` })
    .where(eq(webhooks.id, id));
}

async function requireRoom(db: D1Database, accountId: string, url: string): Promise<void> {
  const own = await listWebhooks(db, accountId);
  const same = own.find((webhook) => webhook.url === url);
  if (same) throw new Problem("conflict", `${same.id} already posts to this address. Delete it to get a new secret.`);
  if (own.length >= MOST_WEBHOOKS) {
    throw new Problem("conflict", `An account has at most ${MOST_WEBHOOKS} webhooks. Delete one first.`);
  }
}
