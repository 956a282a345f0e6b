/** An address's consent to hear from an account. Only whoever reads the mailbox can give or withdraw it. */

import { takeOneToday } from "../../accounts/daily-counts.ts";
import { Problem } from "../../contract/problem.ts";
import { MAILS_A_DAY, queueMail, sendMailSoon, takeMailAllowance } from "../../mail/outbox.ts";
import type { Env } from "../../platform/env.ts";
import { randomId } from "../../platform/ids.ts";
import { startOfNextDay } from "../../rules/days.ts";
import { DAY_MS } from "../../rules/limits.ts";
import { LAST_NOTICE_ID } from "../notices.ts";
import { oneLine } from "./digest-text.ts";

const INVITATIONS = { lastDays: 7, anAccountADay: 25 } as const;
export const SUBSCRIBER_STATES = ["pending", "confirmed", "unsubscribed"] as const;

export interface Subscriber {
  id: string;
  accountId: string;
  accountName: string;
  email: string;
  token: string;
  state: (typeof SUBSCRIBER_STATES)[number];
  toldThrough: number;
  dueAt: number | null;
}

export function findSubscriber(db: D1Database, by: "id" | "token", value: string): Promise<Subscriber | null> {
  return db
    .prepare(
      `SELECT subscribers.id, account_id AS accountId, name AS accountName, email, token, state,
         told_through AS toldThrough, due_at AS dueAt
       FROM subscribers JOIN accounts ON accounts.id = account_id WHERE subscribers.${by} = ?`,
    )
    .bind(value)
    .first<Subscriber>();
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
  const { meta } = await db
    .prepare("INSERT OR IGNORE INTO subscribers (id, account_id, email, token, invited_at) VALUES (?, ?, ?, ?, ?)")
    .bind(id, account.id, email, token, Date.now())
    .run();
  if (meta.changes === 0) return;
  try {
    await takeInvitation(db, account.id, email);
    const text = invitationText(account.name, subscriptionUrl(env, token));
    await queueMail(db, { to: email, subject: "Confirm that you want Doorknock's link reports", text }).run();
  } catch (error) {
    await db.prepare("DELETE FROM subscribers WHERE id = ?").bind(id).run();
    throw error;
  }
  await sendMailSoon(env);
}

/** Digests cover what changes from the moment of consent. */
export async function setConsent(db: D1Database, token: string, state: "confirmed" | "unsubscribed"): Promise<void> {
  await db
    .prepare(
      `UPDATE subscribers SET state = ?2, told_through = ${LAST_NOTICE_ID}, due_at = NULL WHERE token = ?1 AND state <> ?2`,
    )
    .bind(token, state)
    .run();
}

export async function expireInvitations(db: D1Database, now: number): Promise<void> {
  await db
    .prepare(
      `DELETE FROM subscribers WHERE id IN
       (SELECT id FROM subscribers WHERE state = 'pending' AND invited_at < ? LIMIT 1000)`,
    )
    .bind(now - INVITATIONS.lastDays * DAY_MS)
    .run();
}

async function takeInvitation(db: D1Database, accountId: string, email: string): Promise<void> {
  const now = Date.now();
  const liftsAt = startOfNextDay(now);
  if (!(await takeOneToday(db, `invitations:${accountId}`, INVITATIONS.anAccountADay, now))) {
    const detail = `An account can add ${INVITATIONS.anAccountADay} new addresses a day.`;
    throw new Problem("over-limit", detail, { limit: "invitations", liftsAt });
  }
  if (!(await takeMailAllowance(db, email))) {
    const detail = `This mailbox has had ${MAILS_A_DAY} mails from us today that it did not ask for.`;
    throw new Problem("over-limit", detail, { limit: "mailbox", liftsAt });
  }
}

/** Holds no word of the customer's own: the account's name is the operator's. */
function invitationText(accountName: string, url: string): string {
  return `The Doorknock account "${oneLine(accountName)}" would like to send you a mail whenever links that it watches die or recover.

To agree, open this page and press the button:
${url}

If this means nothing to you, do nothing. You get no reports, and the request lapses in ${INVITATIONS.lastDays} days.
`;
}
