// Keeps each domain's gate, which enforces the list, in step with the record in D1.

import { enqueue, type Work } from "../jobs.ts";
import { type Env, gateOf } from "../platform/env.ts";
import { logError } from "../platform/log.ts";
import { domainOf } from "../rules/address/address.ts";
import { toListings } from "../rules/do-not-crawl.ts";
import { type EntryRow, selectEntriesWithin, toEntry } from "./listings.ts";

const DOMAINS_A_RUN = 2000;

export interface PushListings extends Work {
  kind: "push-listings";
  domain: string;
}

/**
 * Runs statements that change the entries at `host`, and tells the gate. The same transaction notes that the gate is
 * behind, so whatever fails after it, cron catches up. Returns the statements' results.
 */
export async function changeListings(env: Env, host: string, statements: D1PreparedStatement[]): Promise<D1Result[]> {
  const domain = domainOf(host);
  // Versions follow the clock, so that they still rise after D1 has been restored from a backup.
  const markBehind = env.DB.prepare(
    `INSERT INTO listing_domains (domain, version) VALUES (?1, ?2)
     ON CONFLICT DO UPDATE SET version = max(version + 1, ?2), is_pushed = 0`,
  ).bind(domain, Date.now());
  const results = await env.DB.batch([...statements, markBehind]);
  try {
    await pushListings({ domain }, env);
  } catch (error) {
    logError("listings-unpushed", error, { domain });
    await pushLater(env, [domain]).catch((cause: unknown) => logError("listings-left-to-cron", cause, { domain }));
  }
  return results.slice(0, -1);
}

export async function pushListings({ domain }: { domain: string }, env: Env): Promise<void> {
  const { DB: db } = env;
  const [versions, entries] = (await db.batch([
    db.prepare("SELECT version FROM listing_domains WHERE domain = ?").bind(domain),
    selectEntriesWithin(db, domain),
  ])) as [D1Result<{ version: number }>, D1Result<EntryRow>];
  const version = versions.results[0]?.version ?? 0;
  await gateOf(env, domain).setListings(toListings(entries.results.map(toEntry)), version);
  // An overtaken push asks for another: a gate whose list was emptied forgets its version, and may have taken this one.
  await db.prepare("UPDATE listing_domains SET is_pushed = (version = ?) WHERE domain = ?").bind(version, domain).run();
}

export async function catchUpGates(env: Env): Promise<void> {
  const { results } = await env.DB.prepare(
    "SELECT domain FROM listing_domains WHERE is_pushed = 0 ORDER BY version DESC LIMIT ?",
  )
    .bind(DOMAINS_A_RUN)
    .all<{ domain: string }>();
  await pushLater(
    env,
    results.map((row) => row.domain),
  );
}

export async function countGatesBehind(db: D1Database): Promise<number> {
  return (await db.prepare("SELECT count(*) AS n FROM listing_domains WHERE is_pushed = 0").first<number>("n")) ?? 0;
}

/** For a D1 that was restored from a backup. Returns the number of domains. */
export async function pushAllListings(env: Env): Promise<number> {
  const { meta } = await env.DB.prepare("UPDATE listing_domains SET version = max(version + 1, ?), is_pushed = 0")
    .bind(Date.now())
    .run();
  await catchUpGates(env);
  return meta.changes;
}

function pushLater(env: Env, domains: string[]): Promise<void> {
  return enqueue(
    env.WORK,
    domains.map((domain): PushListings => ({ kind: "push-listings", domain })),
  );
}
