// Which links a monitor watches.

import { and, eq, inArray, isNotNull, isNull, lt, type SQL, sql } from "drizzle-orm";
import { LISTS, MONITOR_LIMITS } from "../../contract/monitors.ts";
import { chunks } from "../../platform/chunks.ts";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { listOf, QUERY_LIMIT } from "../../platform/sql.ts";
import { withoutFragment } from "../../rules/address/address.ts";
import { DAY_MS } from "../../rules/limits.ts";
import { isIgnored, isPartOfSource, type Source } from "../rules/source.ts";
import { emptyTally, type Tally } from "../summary.ts";
import { addEvent } from "./events.ts";
import { type LinkRow, links, tallies } from "./object-tables.ts";
import { dueAtOnce } from "./schedule.ts";
import { toSearchText } from "./search.ts";

export interface ListedLink {
  url: string;
  citedAt?: number;
}

/** One condition for each run of the URLs that fits a query. */
export function* amongUrls(urls: Iterable<string>): Generator<SQL> {
  for (const chunk of chunks(urls, QUERY_LIMIT)) yield inArray(links.url, listOf(chunk));
}

export function findLinks(db: ObjectDb, urls: Iterable<string>, condition?: SQL): LinkRow[] {
  return [...amongUrls(urls)].flatMap((among) => db.select().from(links).where(and(among, condition)).all());
}

export function changeLinks(db: ObjectDb, urls: Iterable<string>, changes: Partial<typeof links.$inferInsert>): void {
  for (const among of amongUrls(urls)) db.update(links).set(changes).where(among).run();
}

export interface Arrival {
  now: number;
  /** A run tests the source's own links itself, under its robots.txt. */
  isRun?: boolean;
}

/** Adds the links that are new, and brings back those that had left, with their history. Both are due at once. */
export function addLinks(
  db: ObjectDb,
  source: Source,
  added: (ListedLink & { label?: string })[],
  { now, isRun = false }: Arrival,
): void {
  const field = sql.placeholder;
  const insert = db
    .insert(links)
    .values({
      url: field("url"),
      searchText: field("searchText"),
      leadsTo: field("leadsTo"),
      citedAt: field("citedAt"),
      isIgnored: field("isIgnored"),
      dueAt: field("dueAt"),
      watchedAt: now,
    })
    .onConflictDoUpdate({
      target: links.url,
      set: { leftAt: null, isIgnored: sql`excluded.is_ignored`, dueAt: sql`excluded.due_at` },
      setWhere: isNotNull(links.leftAt),
    })
    .prepare();
  for (const { url, citedAt = null, label } of added) {
    const isOwn = isPartOfSource(source, url);
    insert.run({
      url,
      citedAt,
      searchText: toSearchText(url, label),
      leadsTo: isOwn && source.kind === "site" ? withoutFragment(url) : null,
      isIgnored: isIgnored(source, url),
      dueAt: isOwn && isRun ? null : dueAtOnce(),
    });
  }
}

/** Of these links, or of all, those that no page or list holds any more leave. */
export function releaseLinks(db: ObjectDb, urls: string[] | "all", isFix: (url: string) => boolean, at: number): void {
  const isUnheld = and(isNull(links.leftAt), eq(links.placeCount, 0), eq(links.isListed, false));
  const leaving = urls === "all" ? db.select().from(links).where(isUnheld).all() : findLinks(db, urls, isUnheld);
  const fixed = leaving.filter((link) => link.reported !== null && !link.isDismissed && isFix(link.url));
  const fixedUrls = fixed.filter((link) => link.isRegistered).map(({ url }) => url);
  for (const url of fixedUrls) addEvent(db, { type: "link.removed", at, url });
  const leavingUrls = leaving.map(({ url }) => url);
  changeLinks(db, leavingUrls, { leftAt: at, recheckAt: null, newsType: null });
  changeLinks(db, fixedUrls, { newsType: "link.removed", newsAt: at });
}

/** A URL that is in both lists stays. */
export function editList(db: ObjectDb, source: Source, add: ListedLink[], remove: string[], now: number): void {
  const added = add.map(({ url }) => url);
  const removed = [...new Set(remove).difference(new Set(added))];
  addLinks(db, source, add, { now });
  changeLinks(db, added, { isListed: true });
  changeLinks(db, removed, { isListed: false });
  releaseLinks(db, removed, () => true, now);
}

/** By how many links `editList` would make the watched ones more. */
export function countGrowth(db: ObjectDb, add: ListedLink[], remove: string[]): number {
  const added = new Set(add.map(({ url }) => url));
  const isWatched = eq(links.isWatched, true);
  const leaving = findLinks(db, new Set(remove).difference(added), and(isWatched, eq(links.placeCount, 0)));
  return added.size - findLinks(db, added, isWatched).length - leaving.length;
}

/** New exclude patterns hold at once. A list shows its excluded links as skipped. */
export function applyExcludes(db: ObjectDb, source: Source): void {
  const held = db.select({ url: links.url, isIgnored: links.isIgnored }).from(links).where(isNull(links.leftAt)).all();
  const changed = held.filter((link) => link.isIgnored !== isIgnored(source, link.url));
  for (const [wasIgnored, group] of Map.groupBy(changed, (link) => link.isIgnored)) {
    const urls = group.map(({ url }) => url);
    const outside = urls.filter((url) => !isPartOfSource(source, url));
    changeLinks(db, urls, { isIgnored: !wasIgnored });
    changeLinks(db, outside, { dueAt: 0 });
  }
}

export function listWatchedUrls(db: ObjectDb, urls: string[]): string[] {
  return findLinks(db, urls, eq(links.isWatched, true)).map(({ url }) => url);
}

export function forgetLongGoneLinks(db: ObjectDb, now: number): void {
  const isLongGone = lt(links.leftAt, now - MONITOR_LIMITS.absentDays * DAY_MS);
  db.delete(links)
    .where(and(isLongGone, eq(links.isRegistered, false)))
    .run();
}

/** Links that need a row in D1's `watches` and have none, or the other way round. */
export function listToRegister(db: ObjectDb, isWanted: boolean, limit: number): LinkRow[] {
  return db
    .select()
    .from(links)
    .where(and(sql`${links.isWanted} <> ${links.isRegistered}`, eq(links.isWanted, isWanted)))
    .limit(limit)
    .all();
}

export function readTally(db: ObjectDb): Tally {
  const { counts, lists } = emptyTally();
  for (const { list, health, count } of db.select().from(tallies).all()) {
    lists[list] += count;
    counts[list === "dismissed" ? list : health] += count;
  }
  counts.total = LISTS.reduce((sum, list) => sum + lists[list], 0);
  return { counts, lists };
}
