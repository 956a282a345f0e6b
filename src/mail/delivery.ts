import type { Env } from "../platform/env.ts";
import { logError } from "../platform/log.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../rules/limits.ts";
import { sendMailSoon } from "./outbox.ts";

const FIRST_RETRY_MS = MINUTE_MS;
const LONGEST_RETRY_MS = 4 * HOUR_MS;
const GIVE_UP_AFTER_MS = 7 * DAY_MS;
const KEY_KEPT_MS = 30 * DAY_MS;
const MAILS_A_RUN = 20;

interface DueMail {
  key: string;
  recipient: string;
  subject: string;
  text: string;
  unsubscribe_url: string | null;
  attempts: number;
  created_at: number;
}

export async function sendDueMail(env: Env): Promise<void> {
  // Setting the next attempt is the claim: a run that overlaps finds nothing due, and one that dies loses nothing.
  const { results } = await env.DB.prepare(
    `UPDATE mails SET due_at = ?1 + min(?2 << min(attempts, 20), ?3), attempts = attempts + 1
     WHERE key IN (SELECT key FROM mails WHERE due_at <= ?1 ORDER BY due_at LIMIT ?4)
     RETURNING key, recipient, subject, text, unsubscribe_url, attempts, created_at`,
  )
    .bind(Date.now(), FIRST_RETRY_MS, LONGEST_RETRY_MS, MAILS_A_RUN)
    .all<DueMail>();
  await Promise.all(results.map((mail) => deliver(env, mail)));
  if (results.length === MAILS_A_RUN) await sendMailSoon(env);
}

async function deliver(env: Env, mail: DueMail): Promise<void> {
  const { key, recipient, subject, text, unsubscribe_url, attempts, created_at } = mail;
  let sentAt: number | null = null;
  try {
    const from = { name: "Doorknock", email: env.MAIL_FROM };
    const headers = unsubscribe_url
      ? { "List-Unsubscribe": `<${unsubscribe_url}>`, "List-Unsubscribe-Post": "List-Unsubscribe=One-Click" }
      : undefined;
    await env.EMAIL.send({ from, to: recipient, replyTo: env.OPERATOR_EMAIL, subject, text, headers });
    sentAt = Date.now();
  } catch (error) {
    const isLastTry = Date.now() - created_at >= GIVE_UP_AFTER_MS;
    // The mail service may quote the address, and a log cannot be erased.
    logError(isLastTry ? "mail-abandoned" : "mail-failed", String(error).replaceAll(recipient, "…"), { attempts });
    if (!isLastTry) return;
  }
  await env.DB.prepare(
    `UPDATE mails SET sent_at = ?, due_at = NULL, recipient = NULL, subject = NULL, text = NULL, unsubscribe_url = NULL
     WHERE key = ?`,
  )
    .bind(sentAt, key)
    .run();
}

export async function expireMail(db: D1Database, now: number): Promise<void> {
  await db
    .prepare(
      "DELETE FROM mails WHERE key IN (SELECT key FROM mails WHERE due_at IS NULL AND created_at < ? LIMIT 5000)",
    )
    .bind(now - KEY_KEPT_MS)
    .run();
}

export async function countUnsentMail(db: D1Database): Promise<{ count: number; oldestAt: number | null }> {
  const row = await db
    .prepare("SELECT count(*) AS count, min(created_at) AS oldestAt FROM mails WHERE due_at IS NOT NULL")
    .first<{ count: number; oldestAt: number | null }>();
  return row ?? { count: 0, oldestAt: null };
}
