import { Problem } from "../../contract/problem.ts";
import type { Env } from "../../platform/env.ts";
import { invite, type Subscriber } from "./subscribers.ts";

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
    await db
      .prepare(
        `INSERT OR IGNORE INTO recipients (monitor_id, subscriber_id)
         SELECT ?1, id FROM subscribers WHERE account_id = ?2 AND email = ?3
           AND (SELECT count(*) FROM recipients WHERE monitor_id = ?1) < ?4`,
      )
      .bind(monitorId, account.id, email, MOST_RECIPIENTS)
      .run();
  }
  const recipient = (await listRecipients(db, monitorId)).find(isWanted);
  if (recipient) return recipient;
  throw new Problem("conflict", `A monitor has at most ${MOST_RECIPIENTS} recipients. Remove one first.`);
}

export async function listRecipients(db: D1Database, monitorId: string): Promise<Recipient[]> {
  const { results } = await db
    .prepare(
      "SELECT id, email, state FROM recipients JOIN subscribers ON id = subscriber_id WHERE monitor_id = ? ORDER BY email",
    )
    .bind(monitorId)
    .all<Recipient>();
  return results;
}

export async function removeRecipient(db: D1Database, monitorId: string, id: string): Promise<void> {
  const { meta } = await db
    .prepare("DELETE FROM recipients WHERE monitor_id = ? AND subscriber_id = ?")
    .bind(monitorId, id)
    .run();
  if (meta.changes === 0) throw new Problem("not-found", "The monitor has no recipient with this id.");
}
