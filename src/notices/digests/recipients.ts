import { and, eq, lt, sql } from "drizzle-orm";
import { Problem } from "../../contract/problem.ts";
import type { Env } from "../../platform/env.ts";
import { insertSelect, orm, transact } from "../../platform/sql.ts";
import { LAST_NOTICE_ID } from "../notices.ts";
import { recipientStarts, recipients, subscribers } from "../tables.ts";
import { invite, type Subscriber, withdrawDigests } from "./subscribers.ts";
import { announceSummaries } from "./summaries.ts";

const MOST_RECIPIENTS = 20;

/** An address on one monitor's list. */
export type Recipient = Pick<Subscriber, "id" | "email" | "state">;

/** Adding an address again changes nothing. */
export async function addRecipient(
  env: Env,
  account: { id: string; name: string },
  monitorId: string,
  email: string,
): Promise<Recipient> {
  const { DB: db } = env;
  const isWanted = (recipient: Recipient): boolean => recipient.email.toLowerCase() === email.toLowerCase();
  if ((await listRecipients(db, monitorId)).length < MOST_RECIPIENTS) {
    await invite(env, account, email);
    const hasRoom = lt(orm(db).$count(recipients, eq(recipients.monitorId, monitorId)), MOST_RECIPIENTS);
    const row = { monitorId, subscriberId: subscribers.id };
    const isAddress = and(eq(subscribers.accountId, account.id), eq(subscribers.email, email));
    const start = { ...row, addedAt: Date.now(), afterNotice: LAST_NOTICE_ID };
    await transact(db, [
      insertSelect(db, recipients, row, { from: subscribers, where: and(isAddress, hasRoom) }).onConflictDoNothing(),
      // Only if the statement before has just added it.
      insertSelect(db, recipientStarts, start, { from: subscribers, where: and(isAddress, sql`changes() > 0`) }),
      announceSummaries(db, { monitorId }),
    ]);
  }
  const recipient = (await listRecipients(db, monitorId)).find(isWanted);
  if (recipient) return recipient;
  throw new Problem("conflict", `A monitor has at most ${MOST_RECIPIENTS} recipients. Remove one first.`);
}

export async function listRecipients(db: D1Database, monitorId: string): Promise<Recipient[]> {
  return orm(db)
    .select({ id: subscribers.id, email: subscribers.email, state: subscribers.state })
    .from(recipients)
    .innerJoin(subscribers, eq(subscribers.id, recipients.subscriberId))
    .where(eq(recipients.monitorId, monitorId))
    .orderBy(subscribers.email);
}

export async function listFollowedMonitorIds(db: D1Database, subscriberId: string): Promise<string[]> {
  const followed = await orm(db).select().from(recipients).where(eq(recipients.subscriberId, subscriberId));
  return followed.map((recipient) => recipient.monitorId);
}

export async function removeRecipient(db: D1Database, monitorId: string, id: string): Promise<void> {
  const { meta } = await orm(db)
    .delete(recipients)
    .where(and(eq(recipients.monitorId, monitorId), eq(recipients.subscriberId, id)));
  if (meta.changes === 0) throw new Problem("not-found", "The monitor has no recipient with this id.");
  if ((await listFollowedMonitorIds(db, id)).length === 0) await withdrawDigests(db, id);
}
