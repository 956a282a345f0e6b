import type { Check } from "../checks/check.ts";
import type { Env } from "../platform/env.ts";
import { mayCrawl } from "../proofs/proven.ts";
import { HEALTH } from "../rules/verdict/health.ts";
import type { Result } from "../rules/verdict/result.ts";
import { findHealthRecords, type HealthRecord } from "./health-records.ts";
import { findMonitor } from "./monitor.ts";

/**
 * By link: the last result of each link that a monitor's check must leave alone, because its health says so or
 * because another monitor is testing it just now. The customer's own hosts are tested in every run.
 */
export async function findResting(
  env: Env,
  check: Check,
  proven: string[],
  urls: string[],
): Promise<Map<string, Result>> {
  const { monitorId, depth } = check.terms;
  const monitor = monitorId !== undefined && urls.length > 0 && (await findMonitor(env.DB, monitorId));
  if (!monitor) return new Map();
  const now = Date.now();
  const isOwedToRun = ({ url, result }: HealthRecord): boolean =>
    result.checkedAt < (monitor.lastRunAt ?? 0) && mayCrawl(env, proven, url);
  const records = await findHealthRecords(env.DB, monitor.accountId, depth, urls);
  const outside = [...records.values()].filter((record) => !isOwedToRun(record));
  const due = outside.filter(({ dueAt }) => dueAt !== null && dueAt <= now);
  // Nobody has asked since it died, so whoever begins to watch it must not be told of a death on that word alone.
  const longDead = outside.filter(
    ({ dueAt, result }) => dueAt === null && now - result.checkedAt >= HEALTH.retestAliveMs,
  );
  const tested = new Set([
    ...(await claimTests(env.DB, check, due, now)),
    ...(await findUnseen(env.DB, monitor.id, longDead)),
  ]);
  const resting = outside.filter(({ url }) => !tested.has(url));
  return new Map(resting.map(({ url, result }) => [url, { ...result, cached: true }]));
}

/** A claim holds for as long as its check is its monitor's open one, and so until its results have been taken. */
async function claimTests(db: D1Database, check: Check, due: HealthRecord[], now: number): Promise<string[]> {
  if (due.length === 0) return [];
  const { results } = await db
    .prepare(
      `UPDATE health SET tester = ?1
       WHERE (url, depth, owner) IN (SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?2)) AND due_at <= ?3
         AND NOT EXISTS (
           SELECT 1 FROM checks CROSS JOIN monitors ON monitors.id = checks.terms ->> 'monitorId'
           WHERE checks.id = tester AND check_id = tester AND tester <> ?1 AND is_deleted = 0)
       RETURNING url`,
    )
    .bind(check.id, JSON.stringify(due.map(({ url, depth, owner }) => [url, depth, owner])), now)
    .all<{ url: string }>();
  return results.map((row) => row.url);
}

/** The URLs among `records` of which the monitor has seen no result yet. */
async function findUnseen(db: D1Database, monitorId: string, records: HealthRecord[]): Promise<string[]> {
  if (records.length === 0) return [];
  const { results } = await db
    .prepare(
      `SELECT value AS url FROM json_each(?2)
       WHERE NOT EXISTS (SELECT 1 FROM watches WHERE monitor_id = ?1 AND url = value AND seen IS NOT NULL)`,
    )
    .bind(monitorId, JSON.stringify(records.map((record) => record.url)))
    .all<{ url: string }>();
  return results.map((row) => row.url);
}
