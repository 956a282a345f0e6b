/** An address's consent to hear from an account. Only whoever reads the mailbox can give or withdraw it. */

import { and, eq, getTableColumns, inArray, lt, ne, notInArray } from "drizzle-orm";
import { accounts } from "../../accounts/tables.ts";
import { queueMail, sendMailSoon, takeInvitation, withdrawMail } from "../../mail/outbox.ts";
import type { Env } from "../../platform/env.ts";
import { randomId } from "../../platform/ids.ts";
import { listOf, orm, type Statement, transact } from "../../platform/sql.ts";
import { DAY_MS } from "../../rules/limits.ts";
import { LAST_NOTICE_ID } from "../notices.ts";
import { recipients, subscribers } from "../tables.ts";
import { announceSummaries } from "./summaries.ts";

const INVITATION_DAYS = 7;
const INVITATIONS_A_RUN = 1000;
export const SUBSCRIBER_STATES = subscribers.state.enumValues;

export type Subscriber = typeof subscribers.$inferSelect & { accountName: string };

export async function findSubscriber(db: D1Database, by: "id" | "token", value: string): Promise<Subscriber | null> {
  const [subscriber = null] = await orm(db)
    .select({ ...getTableColumns(subscribers), accountName: accounts.name })
    .from(subscribers)
    .innerJoin(accounts, eq(accounts.id, subscribers.accountId))
    .where(eq(subscribers[by], value));
  return subscriber;
}

/** Where the address's owner confirms and unsubscribes. */
export function subscriptionUrl(env: Env, token: string): string {
  return new URL(`/digest/${token}`, env.PUBLIC_URL).href;
}

/** Asks an address for its consent, unless the account has asked it before. */
export async function invite(env: Env, account: { id: string; name: string }, email: string): Promise<void> {
  const { DB: db } = env;
  const [id, token] = [randomId("rcp"), randomId("sub")];
  // The row is the claim: of thirty requests that add one address to thirty monitors, one sends the mail.
  const { meta } = await orm(db)
    .insert(subscribers)
    .values({ id, accountId: account.id, email, token, invitedAt: Date.now() })
    .onConflictDoNothing();
  if (meta.changes === 0) return;
  try {
    await takeInvitation(db, account.id, email);
    const text = invitationText(subscriptionUrl(env, token));
    await queueMail(db, { to: email, subject: "Confirm that you want Doorknock's link reports", text });
  } catch (error) {
    await orm(db).delete(subscribers).where(eq(subscribers.id, id));
    throw error;
  }
  await sendMailSoon(env);
}

/** For somebody who has signed in with the address, and so needs no mail to show that it is theirs. */
export async function consentOwnAddress(
  db: D1Database,
  accountId: string,
  email: string,
  { keepsRefusal = false } = {},
): Promise<void> {
  const { token, state } = await orm(db)
    .insert(subscribers)
    .values({ id: randomId("rcp"), accountId, email, token: randomId("sub"), invitedAt: Date.now() })
    .onConflictDoUpdate({ target: [subscribers.accountId, subscribers.email], set: { accountId } })
    .returning()
    .get();
  if (state !== "unsubscribed" || !keepsRefusal) await setConsent(db, token, "confirmed");
}

/**
 * Takes an address off an account's monitors, except those `kept`. That holds for one that has unsubscribed too, since
 * its old mails let it subscribe again. A refusal is still remembered.
 */
export async function forgetAddress(
  db: D1Database,
  accountId: string,
  email: string,
  kept: string[] = [],
): Promise<void> {
  const isAddress = and(eq(subscribers.accountId, accountId), eq(subscribers.email, email));
  const subscriber = orm(db).select({ id: subscribers.id }).from(subscribers).where(isAddress);
  const follows = inArray(recipients.subscriberId, subscriber);
  await transact(db, [
    orm(db)
      .delete(recipients)
      .where(and(follows, notInArray(recipients.monitorId, listOf(kept)))),
    orm(db)
      .delete(subscribers)
      .where(and(isAddress, eq(subscribers.state, "confirmed"), eq(orm(db).$count(recipients, follows), 0))),
  ]);
}

/** Digests cover what changes from the moment of consent. */
export async function setConsent(db: D1Database, token: string, state: "confirmed" | "unsubscribed"): Promise<void> {
  const subscriber = await findSubscriber(db, "token", token);
  if (!subscriber) return;
  await transact(db, [
    orm(db)
      .update(subscribers)
      .set({ state, toldThrough: LAST_NOTICE_ID, dueAt: null })
      .where(and(eq(subscribers.token, token), ne(subscribers.state, state))),
    state === "confirmed" ? announceSummaries(db, { token }) : withdrawDigests(db, subscriber.id),
  ]);
}

/** The start of the outbox keys of a subscriber's digests. */
export function digestKeyOf(subscriberId: string): string {
  return `digest ${subscriberId} `;
}

/** For digests that still wait in the outbox, as they do while mail cannot be sent. */
export function withdrawDigests(db: D1Database, subscriberId: string): Statement {
  return withdrawMail(db, digestKeyOf(subscriberId));
}

export async function expireInvitations(db: D1Database, now: number): Promise<void> {
  // Spelled out, so that SQLite uses the partial index.
  const isPending = eq(subscribers.state, "pending").inlineParams();
  await orm(db)
    .delete(subscribers)
    .where(and(isPending, lt(subscribers.invitedAt, now - INVITATION_DAYS * DAY_MS)))
    .limit(INVITATIONS_A_RUN);
}

/** Holds no word of the customer's own, not even the account's name. The page shows that. */
function invitationText(url: string): string {
  return `A Doorknock account would like to send you a mail whenever links that it watches die or recover.

To see which account, and to agree, open this page:
${url}

If this means nothing to you, do nothing. You get no reports, and the request lapses in ${INVITATION_DAYS} days.
`;
}
