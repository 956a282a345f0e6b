import { and, eq } from "drizzle-orm";
import { accounts } from "../accounts/tables.ts";
import type { Env } from "../platform/env.ts";
import { randomId } from "../platform/ids.ts";
import { orm } from "../platform/sql.ts";
import { type Check, isFreeCheck } from "./check.ts";
import { findCheck } from "./read.ts";
import { checks, shares } from "./tables.ts";

/** A report's token is a free check's id, or the secret with which a customer has shared a check. */
export function reportPath(token: string): string {
  return `/reports/${token}`;
}

export function reportUrl(publicUrl: string, token: string): string {
  return new URL(reportPath(token), publicUrl).href;
}

/** Returns the token. A check that is already shared keeps the one that it has. */
export async function shareCheck(db: D1Database, checkId: string): Promise<string> {
  const { token } = await orm(db)
    .insert(shares)
    .values({ checkId, token: randomId("shr") })
    .onConflictDoUpdate({ target: shares.checkId, set: { checkId } })
    .returning()
    .get();
  return token;
}

export async function findShare(db: D1Database, checkId: string): Promise<string | undefined> {
  return (await orm(db).select().from(shares).where(eq(shares.checkId, checkId)).get())?.token;
}

export async function revokeShare(db: D1Database, checkId: string): Promise<void> {
  await orm(db).delete(shares).where(eq(shares.checkId, checkId));
}

/** The check that a token opens. A customer's check never opens by its id, nor while the account is suspended. */
export async function findReportedCheck(env: Env, token: string): Promise<Check | null> {
  const [share] = await orm(env.DB)
    .select({ checkId: shares.checkId })
    .from(shares)
    .innerJoin(checks, eq(checks.id, shares.checkId))
    .innerJoin(accounts, eq(accounts.id, checks.accountId))
    .where(and(eq(shares.token, token), eq(accounts.isSuspended, false)));
  const check = await findCheck(env, share?.checkId ?? token);
  return check && (share || isFreeCheck(check)) ? check : null;
}
