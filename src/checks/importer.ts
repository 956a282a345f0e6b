// Release 0.1.0 kept a check's links in D1. Such a check moves them into its object on first use, and cron has the
// others do so. An operator may skip releases, so this stays.

import { and, eq, gt, inArray, not, notExists, type SQL, sql } from "drizzle-orm";
import { integer, type SQLiteColumn, type SQLiteTable, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { type RepairKind, SUGGESTED_ON_REQUEST } from "../contract/checks.ts";
import { Problem } from "../contract/problem.ts";
import type { Repair } from "../contract/repairs.ts";
import type { Env } from "../platform/env.ts";
import { enqueue } from "../platform/queue.ts";
import { orm, type Statement, transact } from "../platform/sql.ts";
import { scrubbed } from "../rules/address/passwords.ts";
import type { Source } from "../rules/extraction/found-link.ts";
import type { Result } from "../rules/verdict/result.ts";
import type { Check } from "./check.ts";
import { StoredCheck } from "./owner/stored-check.ts";
import { HAS_OWNER, updateSummary } from "./summaries.ts";
import { checks } from "./tables.ts";

const IMPORTED_TO = "imported to";
const LINKS_A_QUERY = 500;
/** Well within the 1,000 queries that an invocation may make. A larger check carries on at the next call. */
const QUERIES_A_CALL = 200;
const CHECKS_A_RUN = 200;
const DELETES_A_RUN = { rounds: 20, rows: 5000 };

const oldLinks = sqliteTable("links", {
  checkId: text().notNull(),
  url: text().notNull(),
  citedAt: integer(),
  sourceCount: integer().notNull(),
  result: text({ mode: "json" }).$type<Result>(),
  sources: text({ mode: "json" }).$type<Source[]>().notNull(),
  repairs: text({ mode: "json" }).$type<Partial<Record<RepairKind, Repair>>>(),
});
const oldTasks = sqliteTable("tasks", { checkId: text().notNull(), errand: text().notNull() });
const oldAnswers = sqliteTable("answers", { url: text().notNull() });
const oldCrawlTables = ["crawl_outcomes", "crawl_pages", "crawls"].map((name) =>
  sqliteTable(name, { checkId: text().notNull() }),
);

/** Copies a check into its object, and then marks its summary, which lets cron delete the old rows. */
export async function importCheck(db: D1Database, storage: DurableObjectStorage, check: Check): Promise<StoredCheck> {
  const isReadingTarget = and(eq(oldTasks.checkId, check.id), sql`${oldTasks.errand} ->> 'kind' <> 'repair'`);
  const hasReadTarget = (await orm(db).$count(oldTasks, isReadingTarget)) === 0;
  const stored = new StoredCheck(storage, { ...check, dueAt: 0, hasReadTarget });
  // A page whose links were only partly stored is read again.
  if (hasReadTarget || check.kind !== "page") await copyLinks(db, stored);
  stored.change({});
  await storage.sync();
  await transact(db, [updateSummary(db, stored.read(), Date.now())]);
  return stored;
}

async function copyLinks(db: D1Database, stored: StoredCheck): Promise<void> {
  const { storage } = stored;
  for (let query = 0; query < QUERIES_A_CALL; query++) {
    const rows = await orm(db)
      .select()
      .from(oldLinks)
      .where(and(eq(oldLinks.checkId, stored.state.id), gt(oldLinks.url, storage.kv.get<string>(IMPORTED_TO) ?? "")))
      .orderBy(oldLinks.url)
      .limit(LINKS_A_QUERY);
    storage.transactionSync(() => storeRows(stored, rows));
    if (rows.length < LINKS_A_QUERY) return;
  }
  throw new Problem("unavailable", "This check is being moved to new storage. Try again in a moment.");
}

function storeRows({ links, pages, storage }: StoredCheck, stored: (typeof oldLinks.$inferSelect)[]): void {
  // Links that differed only in a password become one.
  const rows = [...new Map(scrubbed(stored).map((row) => [row.url, row])).values()];
  links.add(links.findNew(rows.map((row) => ({ ...row, citedAt: row.citedAt ?? undefined }))));
  links.settle(rows.flatMap(({ url, result }) => (result ? [[url, result]] : [])));
  for (const { url, repairs } of rows) {
    for (const kind of SUGGESTED_ON_REQUEST) if (repairs?.[kind]) links.addRepair(url, kind, repairs[kind]);
  }
  // Only a link's first places were kept, so no page is known whole.
  const places = rows.flatMap(({ url, sources }) =>
    [...Map.groupBy(sources, (source) => source.page)].map(([page, own]) => ({ page, url, sources: own })),
  );
  for (const [url, own] of Map.groupBy(places, (place) => place.page)) {
    const onPage = own.map(({ url, sources }) => ({ url, sources, sourceCount: sources.length }));
    pages.add({ url, isWhole: false, links: onPage }, () => true);
  }
  const last = stored.at(-1);
  if (last) storage.kv.put(IMPORTED_TO, last.url);
}

/** Has some checks import themselves, and deletes the old rows of those that have, or that are gone. */
export async function importOldChecks(env: Env): Promise<void> {
  const db = orm(env.DB);
  // Each step leaps to the next check's first row, so with nothing left this reads no row.
  const withOldLinks = sql`(WITH RECURSIVE ids (id) AS (
      SELECT min(check_id) FROM links
      UNION ALL SELECT (SELECT min(check_id) FROM links WHERE check_id > id) FROM ids WHERE id IS NOT NULL
      LIMIT ${CHECKS_A_RUN}) SELECT id FROM ids)`;
  const waiting = await db
    .select({ checkId: checks.id })
    .from(checks)
    .where(and(inArray(checks.id, withOldLinks), not(HAS_OWNER)));
  await enqueue(env, "wake-check", waiting);

  const isDone = (checkId: SQLiteColumn): SQL =>
    notExists(
      db
        .select({ id: checks.id })
        .from(checks)
        .where(and(eq(checks.id, checkId), not(HAS_OWNER))),
    );
  const deleteSome = (table: SQLiteTable, where?: SQL): Statement =>
    db.delete(table).where(where).limit(DELETES_A_RUN.rows);
  for (let round = 0; round < DELETES_A_RUN.rounds; round++) {
    const deleted = await db.batch([
      deleteSome(oldAnswers),
      deleteSome(oldLinks, and(inArray(oldLinks.checkId, withOldLinks), isDone(oldLinks.checkId))),
      ...[oldTasks, ...oldCrawlTables].map((table) => deleteSome(table, isDone(table.checkId))),
    ]);
    if ((deleted as D1Result[]).every(({ meta }) => meta.changes < DELETES_A_RUN.rows)) return;
  }
}
