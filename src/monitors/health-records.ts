/** Health is kept once for a URL and depth. An account whose answer held a query string has a record of its own. */

import { QUERY_LIMIT } from "../checks/add-links.ts";
import { keepFor } from "../checks/answers.ts";
import { chunks } from "../rules/chunks.ts";
import { afterTest, type Health, NO_HEALTH, nextTestAt, type Sign } from "../rules/health.ts";
import { findHostConduct } from "../rules/refusals.ts";
import type { Depth, Result } from "../rules/result.ts";

export interface HealthRecord {
  url: string;
  depth: Depth;
  /** Empty for everyone. */
  owner: string;
  health: Health;
  result: Result;
  dueAt: number | null;
}

export interface HealthRow extends Pick<HealthRecord, "url" | "depth" | "owner"> {
  health: string;
  result: string;
  due_at: number | null;
}

export function toHealthRecord({ url, depth, owner, health, result, due_at }: HealthRow): HealthRecord {
  return { url, depth, owner, health: JSON.parse(health), result: JSON.parse(result), dueAt: due_at };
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
  const owner = before?.owner || (keepFor(url, result, depth, accountId)?.owner ?? accountId);
  return { url, depth, owner, health, result, dueAt: nextTestAt(health, result) };
}

/** A later test is never overwritten by an earlier one, and nothing is kept of a link that nobody watches. */
export function storeHealthRecords(db: D1Database, records: HealthRecord[]): D1PreparedStatement[] {
  const rows = records.map((record) => ({ ...record, hostDid: findHostConduct(record.url, record.result) }));
  return [...chunks(rows, QUERY_LIMIT)].map((chunk) =>
    db
      .prepare(
        `INSERT INTO health (url, depth, owner, health, result, checked_at, host_did, due_at)
         SELECT value ->> 'url', value ->> 'depth', value ->> 'owner', value -> 'health', value -> 'result',
                value ->> '$.result.checkedAt', value ->> 'hostDid', value ->> 'dueAt'
         FROM json_each(?) WHERE EXISTS (SELECT 1 FROM watches WHERE url = value ->> 'url')
         ON CONFLICT DO UPDATE SET (health, result, checked_at, host_did, due_at, tester) =
           (excluded.health, excluded.result, excluded.checked_at, excluded.host_did, excluded.due_at, NULL)
         WHERE excluded.checked_at > checked_at`,
      )
      .bind(JSON.stringify(chunk)),
  );
}
