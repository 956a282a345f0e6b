/** Health is kept once for a URL and depth. An account whose answer held a query string has a record of its own. */

import { toStatusRecord } from "../checks/status-records.ts";
import { chunks } from "../platform/chunks.ts";
import { QUERY_LIMIT } from "../platform/sql.ts";
import { afterTest, type Health, NO_HEALTH, nextTestAt, type Sign } from "../rules/verdict/health.ts";
import type { Depth, Result } from "../rules/verdict/result.ts";
import { findHostConduct, nextRefusedSince } from "./refusals.ts";

export interface HealthRecord {
  url: string;
  depth: Depth;
  /** Empty for everyone. */
  owner: string;
  health: Health;
  result: Result;
  dueAt: number | null;
  refusedSince: number | null;
}

export interface HealthRow extends Pick<HealthRecord, "url" | "depth" | "owner"> {
  health: string;
  result: string;
  due_at: number | null;
  refused_since: number | null;
}

export function toHealthRecord(row: HealthRow): HealthRecord {
  const { url, depth, owner, due_at: dueAt, refused_since: refusedSince } = row;
  return { url, depth, owner, health: JSON.parse(row.health), result: JSON.parse(row.result), dueAt, refusedSince };
}

/** By URL: the record that holds for the account. */
export async function findHealthRecords(
  db: D1Database,
  accountId: string,
  depth: Depth,
  urls: string[],
): Promise<Map<string, HealthRecord>> {
  const records = new Map<string, HealthRecord>();
  for (const chunk of chunks(urls, QUERY_LIMIT)) {
    // The account's own record sorts after everyone's, and replaces it.
    const { results } = await db
      .prepare(
        `SELECT * FROM health WHERE url IN (SELECT value FROM json_each(?)) AND depth = ? AND owner IN ('', ?)
         ORDER BY owner`,
      )
      .bind(JSON.stringify(chunk), depth, accountId)
      .all<HealthRow>();
    for (const row of results) records.set(row.url, toHealthRecord(row));
  }
  return records;
}

/** The record after one more test, which was made for the account. */
export function recordTest(
  { url, depth, accountId }: { url: string; depth: Depth; accountId: string },
  before: HealthRecord | undefined,
  { cached: _, ...result }: Result,
  sign: Sign,
): HealthRecord {
  const health = afterTest(before?.health ?? NO_HEALTH, sign, result.checkedAt);
  const owner = before?.owner || (toStatusRecord(url, result, depth, accountId)?.owner ?? accountId);
  const refusedSince = nextRefusedSince(before?.refusedSince ?? null, findHostConduct(url, result), result.checkedAt);
  return { url, depth, owner, health, result, dueAt: nextTestAt(health, result), refusedSince };
}

/** A later test is never overwritten by an earlier one, and nothing is kept of a link that nobody watches. */
export function storeHealthRecords(db: D1Database, records: HealthRecord[]): D1PreparedStatement[] {
  const rows = records.map((one) => ({ ...one, hasHostAnswered: findHostConduct(one.url, one.result) === "answer" }));
  return [...chunks(rows, QUERY_LIMIT)].map((chunk) =>
    db
      .prepare(
        `INSERT INTO health (url, depth, owner, health, result, checked_at, has_host_answered, refused_since, due_at)
         SELECT value ->> 'url', value ->> 'depth', value ->> 'owner', value -> 'health', value -> 'result',
                value ->> '$.result.checkedAt', value ->> 'hasHostAnswered', value ->> 'refusedSince', value ->> 'dueAt'
         FROM json_each(?) WHERE EXISTS (SELECT 1 FROM watches WHERE url = value ->> 'url')
         ON CONFLICT DO UPDATE SET health = excluded.health, result = excluded.result, checked_at = excluded.checked_at,
           has_host_answered = excluded.has_host_answered, refused_since = excluded.refused_since,
           due_at = excluded.due_at, tester = NULL
         WHERE excluded.checked_at > checked_at`,
      )
      .bind(JSON.stringify(chunk)),
  );
}
