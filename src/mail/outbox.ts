import { and, between, isNotNull } from "drizzle-orm";
import { takeOneToday } from "../accounts/daily-counts.ts";
import { Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { randomId, sha256 } from "../platform/ids.ts";
import { logError } from "../platform/log.ts";
import { enqueue } from "../platform/queue.ts";
import { orm, type Statement } from "../platform/sql.ts";
import { startOfNextDay } from "../rules/days.ts";
import { isMailAddress, mailboxOf } from "./address.ts";
import { mails } from "./tables.ts";

/** To one mailbox, of the mails that anyone can cause by typing its address. */
export const MAILS_A_DAY = 5;
/** From one account. */
const INVITATIONS_A_DAY = 25;
const SUBJECT_LENGTH = 200;

declare module "../platform/queue.ts" {
  interface Messages {
    mail: null;
  }
}

export interface Mail {
  to: string;
  subject: string;
  /** Plain text. */
  text: string;
  /** A page for a GET, and a POST there unsubscribes at once (RFC 8058). */
  unsubscribeUrl?: string;
  /** A second mail with this key is dropped, for as long as the outbox remembers the first. */
  key?: string;
}

/** For the caller's own batch, so that the mail exists exactly when its cause does. Then call `sendMailSoon`. */
export function queueMail(
  db: D1Database,
  { to, subject, text, unsubscribeUrl, key = randomId("mail") }: Mail,
): Statement {
  if (!isMailAddress(to)) throw new Error("A mail's recipient must be one bare address.");
  const oneLine = subject.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const shortened = [...oneLine].slice(0, SUBJECT_LENGTH).join("");
  const now = Date.now();
  return orm(db)
    .insert(mails)
    .values({ key, recipient: to, subject: shortened, text, unsubscribeUrl, createdAt: now, dueAt: now })
    .onConflictDoNothing();
}

/** Drops the unsent mails whose keys start so. */
export function withdrawMail(db: D1Database, keyStart: string): Statement {
  return orm(db)
    .delete(mails)
    .where(and(between(mails.key, keyStart, `${keyStart}~`), isNotNull(mails.dueAt)));
}

/** Spares queued mail the wait for cron. Never throws, since cron sends it in any case. */
export async function sendMailSoon(env: Env): Promise<void> {
  await enqueue(env, "mail", [null]).catch((error: unknown) => logError("mail-unannounced", error));
}

/** Uses one of a mailbox's mails for today. False when it has had them all: then queue nothing. */
export async function takeMailAllowance(db: D1Database, address: string): Promise<boolean> {
  return takeOneToday(db, `mailbox:${await sha256(mailboxOf(address))}`, MAILS_A_DAY, Date.now());
}

/** Counts an invitation against both the account that sends it and the mailbox that gets it. */
export async function takeInvitation(db: D1Database, accountId: string, email: string): Promise<void> {
  const now = Date.now();
  const liftsAt = startOfNextDay(now);
  if (!(await takeOneToday(db, `invitations:${accountId}`, INVITATIONS_A_DAY, now))) {
    const detail = `An account can add ${INVITATIONS_A_DAY} new addresses a day.`;
    throw new Problem("over-limit", detail, { limit: "invitations", liftsAt });
  }
  if (!(await takeMailAllowance(db, email))) {
    const detail = `This mailbox has had ${MAILS_A_DAY} mails from us today that it did not ask for.`;
    throw new Problem("over-limit", detail, { limit: "mailbox", liftsAt });
  }
}
