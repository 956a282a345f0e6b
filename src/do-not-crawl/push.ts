// Keeps each domain's gate, which enforces the list, in step with the record in D1.

import { desc, eq, type SQL, sql } from "drizzle-orm";
import type { Env } from "../platform/env.ts";
import { logError } from "../platform/log.ts";
import { enqueue } from "../platform/queue.ts";
import { orm, type Statement } from "../platform/sql.ts";
import { gateOf } from "../probe/gate.ts";
import { domainOf } from "../rules/address/address.ts";
import { toListings } from "./coverage.ts";
import { selectEntriesWithin } from "./listings.ts";
import { listingDomains } from "./tables.ts";

const DOMAINS_A_RUN = 2000;
/** Spelled out, so that SQLite uses the partial index. */
const IS_BEHIND = eq(listingDomains.isPushed, false).inlineParams();

declare module "../platform/queue.ts" {
  interface Messages {
    "push-listings": { domain: string };
  }
}

/**
 * Runs statements that change the entries at `host`, and tells the gate. The same transaction notes that the gate is
 * behind, so whatever fails after it, cron catches up. Returns the statements' results.
 */
export async function changeListings<Result>(
  env: Env,
  host: string,
  statements: Statement<Result>[],
): Promise<Result[]> {
  const domain = domainOf(host);
  const now = Date.now();
  const markBehind = orm(env.DB)
    .insert(listingDomains)
    .values({ domain, version: now })
    .onConflictDoUpdate({ target: listingDomains.domain, set: nextVersion(now) });
  const [, ...results] = await orm(env.DB).batch([markBehind, ...statements]);
  try {
    await pushListings({ domain }, env);
  } catch (error) {
    logError("listings-unpushed", error, { domain });
    await pushLater(env, [domain]).catch((cause: unknown) => logError("listings-left-to-cron", cause, { domain }));
  }
  return results;
}

export async function pushListings({ domain }: { domain: string }, env: Env): Promise<void> {
  const { DB: db } = env;
  const isThisDomain = eq(listingDomains.domain, domain);
  const [[stored], entries] = await orm(db).batch([
    orm(db).select().from(listingDomains).where(isThisDomain),
    selectEntriesWithin(db, domain),
  ]);
  const version = stored?.version ?? 0;
  await gateOf(env, domain).setListings(toListings(entries), version);
  // An overtaken push asks for another: a gate whose list was emptied forgets its version, and may have taken this one.
  await orm(db)
    .update(listingDomains)
    .set({ isPushed: eq(listingDomains.version, version) })
    .where(isThisDomain);
}

export async function catchUpGates(env: Env): Promise<void> {
  const behind = await orm(env.DB)
    .select()
    .from(listingDomains)
    .where(IS_BEHIND)
    .orderBy(desc(listingDomains.version))
    .limit(DOMAINS_A_RUN);
  await pushLater(
    env,
    behind.map((row) => row.domain),
  );
}

export async function countGatesBehind(db: D1Database): Promise<number> {
  return orm(db).$count(listingDomains, IS_BEHIND);
}

/** For a D1 that was restored from a backup. Returns the number of domains. */
export async function pushAllListings(env: Env): Promise<number> {
  const { meta } = await orm(env.DB).update(listingDomains).set(nextVersion(Date.now()));
  await catchUpGates(env);
  return meta.changes;
}

/** Versions follow the clock, so that they still rise after D1 has been restored from a backup. */
function nextVersion(now: number): { version: SQL; isPushed: false } {
  return { version: sql`max(${listingDomains.version} + 1, ${now})`, isPushed: false };
}

function pushLater(env: Env, domains: string[]): Promise<void> {
  return enqueue(
    env,
    "push-listings",
    domains.map((domain) => ({ domain })),
  );
}
