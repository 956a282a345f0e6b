import { and, count, eq, isNotNull, isNull, lt, lte, min, sql } from "drizzle-orm";
import type { Env } from "../platform/env.ts";
import { logError } from "../platform/log.ts";
import { orm } from "../platform/sql.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../rules/limits.ts";
import { sendMailSoon } from "./outbox.ts";
import { mails } from "./tables.ts";

const FIRST_RETRY_MS = MINUTE_MS;
const LONGEST_RETRY_MS = 4 * HOUR_MS;
export const GIVE_UP_AFTER_MS = 7 * DAY_MS;
const KEY_KEPT_MS = 30 * DAY_MS;
const MAILS_A_RUN = 20;
const KEYS_A_RUN = 5000;

/**
 * Cloudflare's codes for a fault in the mail itself or at its recipient, which no later attempt mends. Any other is
 * retried: a limit lifts, an operator can still verify the sender, and a delivery may have failed only for now.
 */
const PERMANENT_ERRORS = new Set([
  "E_VALIDATION_ERROR",
  "E_FIELD_MISSING",
  "E_CONTENT_TOO_LARGE",
  "E_RECIPIENT_SUPPRESSED",
  "E_HEADER_NOT_ALLOWED",
  "E_HEADER_USE_API_FIELD",
  "E_HEADER_NAME_INVALID",
  "E_HEADER_VALUE_INVALID",
  "E_HEADER_VALUE_TOO_LONG",
  "E_HEADERS_TOO_LARGE",
  "E_HEADERS_TOO_MANY",
]);

/** Only a mail that is no longer due has been emptied. */
type DueMail = typeof mails.$inferSelect & Record<"recipient" | "subject" | "text", string>;

export async function sendDueMail(env: Env): Promise<void> {
  const now = Date.now();
  // Setting the next attempt is the claim: a run that overlaps finds nothing due, and one that dies loses nothing.
  const due = await orm(env.DB)
    .update(mails)
    .set({
      dueAt: sql`${now} + min(${FIRST_RETRY_MS} << min(${mails.attempts}, 20), ${LONGEST_RETRY_MS})`,
      attempts: sql`${mails.attempts} + 1`,
    })
    .where(lte(mails.dueAt, now))
    .orderBy(mails.dueAt)
    .limit(MAILS_A_RUN)
    .returning();
  await Promise.all(due.map((mail) => deliver(env, mail as DueMail)));
  if (due.length === MAILS_A_RUN) await sendMailSoon(env);
}

async function deliver(env: Env, mail: DueMail): Promise<void> {
  const { key, recipient, subject, text, unsubscribeUrl, attempts, createdAt } = mail;
  let sentAt: number | null = null;
  try {
    const from = { name: "Doorknock", email: env.MAIL_FROM };
    const headers = unsubscribeUrl
      ? { "List-Unsubscribe": `<${unsubscribeUrl}>`, "List-Unsubscribe-Post": "List-Unsubscribe=One-Click" }
      : undefined;
    await env.EMAIL.send({ from, to: recipient, replyTo: env.OPERATOR_EMAIL, subject, text, headers });
    sentAt = Date.now();
  } catch (error) {
    const code = error instanceof Error && "code" in error ? String(error.code) : "";
    const isLastTry = PERMANENT_ERRORS.has(code) || Date.now() - createdAt >= GIVE_UP_AFTER_MS;
    // The mail service may quote the address, and a log cannot be erased.
    const cause = String(error).replaceAll(recipient, "…");
    logError(isLastTry ? "mail-abandoned" : "mail-failed", cause, { attempts, code });
    if (!isLastTry) return;
  }
  await orm(env.DB)
    .update(mails)
    .set({ sentAt, dueAt: null, recipient: null, subject: null, text: null, unsubscribeUrl: null })
    .where(eq(mails.key, key));
}

export async function expireMail(db: D1Database, now: number): Promise<void> {
  await orm(db)
    .delete(mails)
    .where(and(isNull(mails.dueAt), lt(mails.createdAt, now - KEY_KEPT_MS)))
    .limit(KEYS_A_RUN);
}

export async function countUnsentMail(db: D1Database): Promise<{ count: number; oldestAt: number | null }> {
  const [unsent = { count: 0, oldestAt: null }] = await orm(db)
    .select({ count: count(), oldestAt: min(mails.createdAt) })
    .from(mails)
    .where(isNotNull(mails.dueAt));
  return unsent;
}
