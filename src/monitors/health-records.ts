// Health is kept once for a URL and depth, so that a second watcher adds no request.

import { and, eq, exists, inArray, type SQL, sql } from "drizzle-orm";
import { isReachedBy, NO_LIMITS } from "../accounts/key-limits.ts";
import { timestampOrNull } from "../contract/checks.ts";
import type { LinkHealthView } from "../contract/monitors.ts";
import { chunks } from "../platform/chunks.ts";
import { insertSelect, listOf, orm, QUERY_LIMIT, rowsOf, type Statement } from "../platform/sql.ts";
import type { Depth } from "../rules/verdict/result.ts";
import { IS_NOT_DELETED } from "./monitor.ts";
import type { HealthRecord } from "./rules/counting.ts";
import { findHostConduct } from "./rules/refusals.ts";
import { healthRecords, monitors, watches } from "./tables.ts";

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
    const rows = await orm(db)
      .select()
      .from(healthRecords)
      .where(and(inArray(healthRecords.url, listOf(chunk)), eq(healthRecords.depth, depth), holdsFor(accountId)))
      .orderBy(healthRecords.owner);
    for (const row of rows) records.set(row.url, row);
  }
  return records;
}

export function holdsFor(accountId: string): SQL {
  return inArray(healthRecords.owner, ["", accountId]);
}

/** A later test is never overwritten by an earlier one, and nothing is kept of a link that nobody watches. */
export function storeHealthRecords(db: D1Database, records: HealthRecord[]): Statement[] {
  const rows = records.map((record) => ({
    ...record,
    checkedAt: record.result.checkedAt,
    hasHostAnswered: findHostConduct(record.url, record.result) === "answer",
  }));
  const field = (name: keyof (typeof rows)[number]): SQL => sql`value ->> ${name}`;
  const key = { url: field("url"), depth: field("depth"), owner: field("owner") };
  const facts = ["health", "result", "checkedAt", "hasHostAnswered", "refusedSince", "dueAt"] as const;
  const row = {
    ...key,
    ...(Object.fromEntries(facts.map((name) => [name, field(name)])) as Record<(typeof facts)[number], SQL>),
  };
  const isWatched = exists(orm(db).select({ url: watches.url }).from(watches).where(eq(watches.url, key.url)));
  return [...chunks(rows, QUERY_LIMIT)].map((chunk) =>
    insertSelect(db, healthRecords, row, { from: rowsOf(chunk), where: isWatched }).onConflictDoUpdate({
      target: [healthRecords.url, healthRecords.depth, healthRecords.owner],
      set: {
        health: sql`excluded.health`,
        result: sql`excluded.result`,
        checkedAt: sql`excluded.checked_at`,
        hasHostAnswered: sql`excluded.has_host_answered`,
        refusedSince: sql`excluded.refused_since`,
        dueAt: sql`excluded.due_at`,
        tester: null,
      },
      setWhere: sql`excluded.checked_at > ${healthRecords.checkedAt}`,
    }),
  );
}

export function deleteOwnHealthRecords(db: D1Database, accountId: string): Statement {
  // The second term is the condition of the index.
  return orm(db)
    .delete(healthRecords)
    .where(and(eq(healthRecords.owner, accountId), sql`${healthRecords.owner} <> ''`));
}

/**
 * By URL: the health of each link that the account watches. It is read from the health records, which a monitor that
 * is busy with a long check can lag behind. Where the account watches a URL at both depths, the deeper one decides.
 */
export async function findLinkHealth(
  db: D1Database,
  accountId: string,
  urls: string[],
  key = NO_LIMITS,
): Promise<Map<string, Omit<LinkHealthView, "url">>> {
  const found = new Map<string, Omit<LinkHealthView, "url">>();
  // A record of another depth serves a monitor whose depth has changed, until the link's next test.
  const isOfItsDepth = eq(healthRecords.depth, sql`${monitors.terms} ->> 'depth'`);
  for (const chunk of chunks(urls, QUERY_LIMIT)) {
    const rows = await orm(db)
      .select({ url: watches.url, watchedAt: watches.watchedAt, health: healthRecords.health })
      .from(watches)
      .crossJoin(monitors)
      .crossJoin(healthRecords)
      .where(
        and(
          inArray(watches.url, listOf(chunk)),
          and(eq(monitors.id, watches.monitorId), eq(monitors.accountId, accountId), IS_NOT_DELETED),
          isReachedBy(key, monitors),
          and(eq(healthRecords.url, watches.url), holdsFor(accountId)),
        ),
      )
      .orderBy(isOfItsDepth, eq(healthRecords.depth, "content"), healthRecords.owner, sql`${watches.watchedAt} DESC`);
    for (const { url, watchedAt, health } of rows) {
      found.set(url, {
        health: health.state,
        since: timestampOrNull(health.since && Math.max(health.since, watchedAt)),
      });
    }
  }
  return found;
}
