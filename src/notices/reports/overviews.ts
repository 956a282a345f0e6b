import type { Env } from "../../platform/env.ts";
import { randomId } from "../../platform/ids.ts";

/** The address of the account's overview page. Asking again gives the same one, until it is revoked. */
export async function openOverview(env: Env, accountId: string): Promise<string> {
  const token = await env.DB.prepare(
    `INSERT INTO overviews (account_id, token) VALUES (?, ?)
     ON CONFLICT (account_id) DO UPDATE SET token = token RETURNING token`,
  )
    .bind(accountId, randomId("ovw"))
    .first<string>("token");
  return new URL(`/overview/${token}`, env.PUBLIC_URL).href;
}

export async function revokeOverview(db: D1Database, accountId: string): Promise<void> {
  await db.prepare("DELETE FROM overviews WHERE account_id = ?").bind(accountId).run();
}

export function findOverviewAccount(db: D1Database, token: string): Promise<{ id: string; name: string } | null> {
  return db
    .prepare("SELECT id, name FROM overviews JOIN accounts ON id = account_id WHERE token = ?")
    .bind(token)
    .first();
}
