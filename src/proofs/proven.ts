import { Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { hostOf } from "../rules/address/address.ts";
import { isOwnMachine } from "../rules/address/guard.ts";
import { isInScope } from "../rules/address/scopes.ts";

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
  if (accountId === null) return [];
  const { results } = await db
    .prepare("SELECT value AS scope FROM sites, json_each(scopes) WHERE account_id = ? AND proven_until > ?")
    .bind(accountId, now)
    .all<{ scope: string }>();
  return results.map((row) => row.scope);
}

/** The scopes within a registrable domain that any account has a current proof for. */
export async function provenScopesWithin(db: D1Database, domain: string, now: number): Promise<string[]> {
  const { results } = await db
    .prepare("SELECT DISTINCT value AS scope FROM sites, json_each(scopes) WHERE domain = ? AND proven_until > ?")
    .bind(domain, now)
    .all<{ scope: string }>();
  return results.map((row) => row.scope);
}
