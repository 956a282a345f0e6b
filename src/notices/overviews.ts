import { and, eq, not, sql } from "drizzle-orm";
import { accounts } from "../accounts/tables.ts";
import type { Env } from "../platform/env.ts";
import { randomId } from "../platform/ids.ts";
import { orm } from "../platform/sql.ts";
import { overviews } from "./tables.ts";

/** The address of the account's overview page. Asking again gives the same one, until it is revoked. */
export async function openOverview(env: Env, accountId: string): Promise<string> {
  const { token } = await orm(env.DB)
    .insert(overviews)
    .values({ accountId, token: randomId("ovw") })
    .onConflictDoUpdate({ target: overviews.accountId, set: { token: sql`${overviews.token}` } })
    .returning()
    .get();
  return new URL(`/overview/${token}`, env.PUBLIC_URL).href;
}

export async function revokeOverview(db: D1Database, accountId: string): Promise<void> {
  await orm(db).delete(overviews).where(eq(overviews.accountId, accountId));
}

/** Null also while the account is suspended. */
export async function findOverviewAccount(db: D1Database, token: string): Promise<{ id: string; name: string } | null> {
  const [account = null] = await orm(db)
    .select({ id: accounts.id, name: accounts.name })
    .from(overviews)
    .innerJoin(accounts, eq(accounts.id, overviews.accountId))
    .where(and(eq(overviews.token, token), not(accounts.isSuspended)));
  return account;
}
