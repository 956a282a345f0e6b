// Runs inside a monitor's checks, and spares the requests that a link's health makes needless.

import { and, eq, inArray, lte, or, sql } from "drizzle-orm";
import type { CheckPlugin } from "../checks/owner/plugin.ts";
import type { CheckRun } from "../checks/owner/run.ts";
import { listOf, orm, rowsOf } from "../platform/sql.ts";
import { mayCrawl } from "../proofs/proven.ts";
import { HOUR_MS } from "../rules/limits.ts";
import { HEALTH } from "../rules/verdict/health.ts";
import type { Result } from "../rules/verdict/result.ts";
import { findHealthRecords } from "./health-records.ts";
import type { HealthRecord } from "./rules/counting.ts";
import { healthRecords, monitors, watches } from "./tables.ts";

/** Other monitors leave a test to the check that has claimed it, for this long. */
const CLAIM_MS = HOUR_MS;

/** With `maxAge` 0, the monitor wants every link tested afresh. */
export function monitorPlugin(run: CheckRun): CheckPlugin | null {
  const { monitorId, maxAge } = run.check.terms;
  return monitorId === undefined || maxAge === 0 ? null : { recall: (urls) => recallResults(run, monitorId, urls) };
}

/**
 * By link: the last result of each link that is not due, or that another monitor is testing just now. The customer's
 * own hosts are tested in every run.
 */
async function recallResults(run: CheckRun, monitorId: string, urls: string[]): Promise<Map<string, Result>> {
  const { env, check, proven } = run;
  const db = orm(env.DB);
  const records = [...(await findHealthRecords(env.DB, check.accountId ?? "", check.terms.depth, urls)).values()];
  if (records.length === 0) return new Map();
  const now = Date.now();
  const isOwn = ({ url }: HealthRecord): boolean => URL.canParse(url) && mayCrawl(env, proven, url);
  const askedOf = records.flatMap((record) => (record.dueAt === null || isOwn(record) ? record.url : []));
  const [[monitor], watched] = await db.batch([
    db.select({ lastRunAt: monitors.lastRunAt }).from(monitors).where(eq(monitors.id, monitorId)),
    db
      .select({ url: watches.url, at: watches.watchedAt })
      .from(watches)
      .where(and(eq(watches.monitorId, monitorId), inArray(watches.url, listOf(askedOf)))),
  ]);
  const watchedAt = new Map(watched.map(({ url, at }) => [url, at]));
  const needsOwnTest = (record: HealthRecord): boolean => {
    const [since, { checkedAt }] = [watchedAt.get(record.url) ?? now, record.result];
    if (isOwn(record)) return checkedAt < Math.max(since, monitor?.lastRunAt ?? 0);
    // Nobody has asked since it died, so whoever begins to watch it must not be told of a death on that word alone.
    return record.dueAt === null && since - checkedAt >= HEALTH.retestAliveMs;
  };
  const shared = records.filter((record) => !needsOwnTest(record));
  const claimed = await claimTests(env.DB, check.id, shared, now);
  const recalled = shared.filter(({ url }) => !claimed.has(url));
  return new Map(recalled.map(({ url, result }) => [url, { ...result, cached: true }]));
}

/** Putting a test off is the claim to it. A check that starts again after a restart keeps its claims. */
async function claimTests(db: D1Database, checkId: string, records: HealthRecord[], now: number): Promise<Set<string>> {
  const near = records.filter(({ dueAt }) => dueAt !== null && dueAt <= now + CLAIM_MS);
  if (near.length === 0) return new Set();
  const { url, depth, owner, dueAt, tester } = healthRecords;
  const keys = rowsOf(near.map((record) => [record.url, record.depth, record.owner]));
  const rows = await orm(db)
    .update(healthRecords)
    .set({ tester: checkId, dueAt: now + CLAIM_MS })
    .where(
      and(
        sql`(${url}, ${depth}, ${owner}) IN (SELECT value ->> 0, value ->> 1, value ->> 2 FROM ${keys})`,
        or(lte(dueAt, now), eq(tester, checkId)),
      ),
    )
    .returning({ url });
  return new Set(rows.map((row) => row.url));
}
