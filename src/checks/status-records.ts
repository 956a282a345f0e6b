// Answers that were ok, kept so that later checks need not ask again.

import { and, desc, eq, gte, inArray, sql } from "drizzle-orm";
import { findListedHosts } from "../do-not-crawl/listings.ts";
import { chunks } from "../platform/chunks.ts";
import { listOf, orm, QUERY_LIMIT, rowsOf, type Statement, transact } from "../platform/sql.ts";
import { fragmentOf, hasQuery, hostOf, parseAddress, withoutWww } from "../rules/address/address.ts";
import { isExcluded } from "../rules/address/excludes.ts";
import { isInScope } from "../rules/address/scopes.ts";
import { DAY_MS, SECOND_MS } from "../rules/limits.ts";
import { addressesOf, type Depth, type Result, verdictOf } from "../rules/verdict/result.ts";
import type { Check } from "./check.ts";
import { statusGenerations, statusRecords } from "./tables.ts";

/** No `maxAge` reaches further back than this. */
export const KEEP_STATUS_MS = 7 * DAY_MS;
/** Of all records together, which is about five million of them, and a tenth of what D1 holds. */
export const STATUS_CAP_BYTES = 1_000_000_000;
const GENERATION = { ms: KEEP_STATUS_MS / statusRecords.length, bytes: STATUS_CAP_BYTES / statusRecords.length };

export interface StatusRecord {
  url: string;
  depth: Depth;
  /** Empty for everyone. */
  owner: string;
  result: Result;
}

/** Null where the result may be kept for nobody. An address with a query may hold a secret of whoever asked. */
export function toStatusRecord(url: string, result: Result, depth: Depth, account: string | null): StatusRecord | null {
  const owner = addressesOf(url, result).some(hasQuery) ? account : "";
  return owner === null ? null : { url: keyOf(url, depth), depth, owner, result };
}

/** The statements that keep what was ok, and forget earlier records of what is now broken. */
export async function prepareStatusRecords(db: D1Database, records: StatusRecord[], now: number): Promise<Statement[]> {
  const { ok = [], broken = [] } = Object.groupBy(records, ({ result }) => verdictOf(result));
  const keys = [
    ...chunks(
      broken.map((record) => record.url),
      QUERY_LIMIT,
    ),
  ];
  const forgetting = keys.flatMap((urls) => statusRecords.map((table) => forget(db, table, urls)));
  if (ok.length === 0) return forgetting;

  const [current] = await listGenerations(db);
  const table = current && statusRecords[current.slot];
  // Until cron opens the next generation, a full one takes no more.
  if (!table || current.bytes >= GENERATION.bytes) return forgetting;
  const { slot, firstAt, bytes } = statusGenerations;
  return [
    ...[...chunks(ok, QUERY_LIMIT)].map((chunk) => keep(db, table, chunk)),
    orm(db)
      .update(statusGenerations)
      .set({ firstAt: sql`coalesce(${firstAt}, ${now})`, bytes: sql`${bytes} + ${JSON.stringify(ok).length}` })
      .where(eq(slot, current.slot)),
    ...forgetting,
  ];
}

/** By link: an earlier ok answer that this check may use instead of asking. */
export async function findReusable(
  db: D1Database,
  check: Check,
  proven: string[],
  urls: string[],
): Promise<Map<string, Result>> {
  const { depth, maxAge, exclude } = check.terms;
  if (maxAge === 0) return new Map();
  const keys = urls.map((url) => keyOf(url, depth));
  const since = Date.now() - Math.min(maxAge * SECOND_MS, KEEP_STATUS_MS);
  const owners = ["", check.accountId ?? ""];
  const rows = await readEach(db, (table) =>
    orm(db)
      .select({ url: table.url, result: table.result })
      .from(table)
      .where(
        and(
          inArray(table.url, listOf(keys)),
          eq(table.depth, depth),
          inArray(table.owner, owners),
          gte(table.checkedAt, since),
        ),
      ),
  );
  if (rows.length === 0) return new Map();

  const stored = new Map(
    rows.sort((a, b) => a.result.checkedAt - b.result.checkedAt).map((row) => [row.url, row.result]),
  );
  const found = urls.flatMap((url, index) => {
    const result = stored.get(keys[index] ?? "");
    return result ? [{ url, result, addresses: addressesOf(url, result) }] : [];
  });
  const hostsOf = (addresses: string[]): string[] => addresses.flatMap((url) => parseAddress(url)?.host ?? []);
  const listed = await findListedHosts(db, [...new Set(found.flatMap(({ addresses }) => hostsOf(addresses)))]);
  // Whoever fixes a link on their own site must see it fixed, and a break there must show at once.
  const pageHosts = [check.target, check.finalUrl].flatMap((url) => (url === null ? [] : withoutWww(hostOf(url))));
  const mustAsk = (host: string): boolean =>
    listed.has(host) || pageHosts.includes(withoutWww(host)) || isInScope(host, proven);
  const usable = found.filter(
    ({ addresses }) => !hostsOf(addresses).some(mustAsk) && !addresses.some((url) => isExcluded(url, exclude)),
  );
  return new Map(usable.map(({ url, result }) => [url, { ...result, cached: true }]));
}

/** Those of the hosts that have given anybody an ok answer since the time that stands beside them. */
export async function findHostsAnsweredSince(db: D1Database, hosts: [string, number][]): Promise<Set<string>> {
  const starts = hosts.flatMap(([host, since]) =>
    ["http", "https"].flatMap((scheme) => ["/", ":"].map((end) => [host, since, `${scheme}://${host}${end}`])),
  );
  const rows = await readEach(db, (table) =>
    orm(db)
      .select({ host: sql<string>`value ->> 0` })
      .from(rowsOf(starts))
      .where(
        sql`EXISTS (SELECT 1 FROM ${table} WHERE ${table.url} BETWEEN value ->> 2 AND value ->> 2 || char(1114111)
            AND ${table.checkedAt} >= value ->> 1)`,
      ),
  );
  return new Set(rows.map((row) => row.host));
}

/** Opens the next generation when the present one is old or full, and empties any that has had its time. */
export async function rotateStatusRecords(db: D1Database, now: number): Promise<void> {
  const generations = await listGenerations(db);
  const [current] = generations;
  if (!current) return;
  const isSpent = current.bytes >= GENERATION.bytes || now - (current.firstAt ?? now) >= GENERATION.ms;
  const next = isSpent ? generations.at(-1) : undefined;
  const emptied = generations.filter((one) => one === next || now - (one.firstAt ?? now) >= KEEP_STATUS_MS);
  await transact(
    db,
    emptied.flatMap((one) => [
      orm(db).run(sql.raw(`DROP TABLE status_records_${one.slot}`)),
      orm(db).run(
        sql.raw(`CREATE TABLE status_records_${one.slot} (
          url TEXT NOT NULL, depth TEXT NOT NULL, owner TEXT NOT NULL, checked_at INTEGER NOT NULL, result TEXT NOT NULL,
          PRIMARY KEY (url, depth, owner)) STRICT, WITHOUT ROWID`),
      ),
      orm(db)
        .update(statusGenerations)
        .set({ number: one === next ? current.number + 1 : one.number, firstAt: null, bytes: 0 })
        .where(eq(statusGenerations.slot, one.slot)),
    ]),
  );
}

type Table = (typeof statusRecords)[number];

/** Only a page that was read says anything about a fragment. */
function keyOf(url: string, depth: Depth): string {
  return (parseAddress(url)?.href ?? url) + (depth === "content" ? fragmentOf(url) : "");
}

/** Newest first. */
async function listGenerations(db: D1Database): Promise<(typeof statusGenerations.$inferSelect)[]> {
  return orm(db).select().from(statusGenerations).orderBy(desc(statusGenerations.number));
}

async function readEach<Row>(db: D1Database, query: (table: Table) => Statement & PromiseLike<Row[]>): Promise<Row[]> {
  const [first, ...rest] = statusRecords.map(query);
  return first ? ((await orm(db).batch([first, ...rest])).flat() as Row[]) : [];
}

function keep(db: D1Database, table: Table, records: StatusRecord[]): Statement {
  return orm(db)
    .insert(table)
    .select(
      sql`SELECT value ->> 'url', value ->> 'depth', value ->> 'owner', value ->> '$.result.checkedAt', value -> 'result'
          FROM ${rowsOf(records)} WHERE true`,
    )
    .onConflictDoUpdate({
      target: [table.url, table.depth, table.owner],
      set: { checkedAt: sql`excluded.checked_at`, result: sql`excluded.result` },
      setWhere: sql`excluded.checked_at > ${table.checkedAt}`,
    });
}

/** `$` follows `#`, so the range holds an address with every fragment. */
function forget(db: D1Database, table: Table, urls: string[]): Statement {
  return orm(db)
    .delete(table)
    .where(
      sql`(url, depth, owner) IN (
        SELECT url, depth, owner FROM ${rowsOf(urls)} CROSS JOIN ${table} ON url >= value AND url < value || '$'
        WHERE url = value OR url >= value || '#')`,
    );
}
