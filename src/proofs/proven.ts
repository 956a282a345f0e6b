import { and, eq, gt, type SQL } from "drizzle-orm";
import { Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { orm } from "../platform/sql.ts";
import { hostOf } from "../rules/address/address.ts";
import { isOwnMachine } from "../rules/address/guard.ts";
import { isInScope } from "../rules/address/scopes.ts";
import { sites } from "./tables.ts";

/** Whether a crawl may read `url`: its host is proven, or is the user's own machine. */
export function mayCrawl(env: Env, proven: readonly string[], url: string): boolean {
  return isInScope(hostOf(url), proven) || isOwnMachine(url, env.OWN_HOSTS ?? []);
}

export async function requireProof(env: Env, accountId: string, url: string): Promise<void> {
  if (mayCrawl(env, await provenScopes(env.DB, accountId, Date.now()), url)) return;
  throw new Problem("proof-needed", `You have no current proof for ${hostOf(url)}. Claim it as a site, and verify it.`);
}

/** The scopes that an account has a current proof for. */
export async function provenScopes(db: D1Database, accountId: string | null, now: number): Promise<string[]> {
  return accountId === null ? [] : listProvenScopes(db, eq(sites.accountId, accountId), now);
}

/** The scopes within a registrable domain that any account has a current proof for. */
export function provenScopesWithin(db: D1Database, domain: string, now: number): Promise<string[]> {
  return listProvenScopes(db, eq(sites.domain, domain), now);
}

async function listProvenScopes(db: D1Database, which: SQL, now: number): Promise<string[]> {
  const proven = await orm(db)
    .select({ scopes: sites.scopes })
    .from(sites)
    .where(and(which, gt(sites.provenUntil, now)));
  return [...new Set(proven.flatMap((site) => site.scopes))];
}
