import { isFreeCheck } from "../free-checks/allowance.ts";
import { randomId } from "../platform/ids.ts";
import { type Check, findCheck } from "./check.ts";

/** A report's token is a free check's id, or the secret with which a customer has shared a check. */
export function reportPath(token: string): string {
  return `/reports/${token}`;
}

export function reportUrl(publicUrl: string, token: string): string {
  return new URL(reportPath(token), publicUrl).href;
}

/** Returns the token. A check that is already shared keeps the one that it has. */
export async function shareCheck(db: D1Database, checkId: string): Promise<string> {
  const token = await db
    .prepare(
      "INSERT INTO shares (check_id, token) VALUES (?, ?) ON CONFLICT DO UPDATE SET token = token RETURNING token",
    )
    .bind(checkId, randomId("shr"))
    .first<string>("token");
  return token as string;
}

export async function revokeShare(db: D1Database, checkId: string): Promise<void> {
  await db.prepare("DELETE FROM shares WHERE check_id = ?").bind(checkId).run();
}

/** The check that a token opens. A customer's check never opens by its id, nor while the account is suspended. */
export async function findReportedCheck(db: D1Database, token: string): Promise<Check | null> {
  const sharedId = await db
    .prepare(
      `SELECT check_id FROM shares JOIN checks ON checks.id = check_id JOIN accounts ON accounts.id = account_id
       WHERE token = ? AND NOT is_suspended`,
    )
    .bind(token)
    .first<string>("check_id");
  const check = await findCheck(db, sharedId ?? token);
  return check && (sharedId !== null || isFreeCheck(check)) ? check : null;
}
