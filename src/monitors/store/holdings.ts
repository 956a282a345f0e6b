// The places on each page, stored as shared sets of links.

import { crc32 } from "node:zlib";
import { and, count, eq, inArray, type SQL, sql } from "drizzle-orm";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { listOf } from "../../platform/sql.ts";
import { type Entry, fromLinkSets, type LinkSet, toLinkSets } from "../rules/link-sets.ts";
import { countPlaces, type Holding, type Place, placesOf } from "../rules/page-model.ts";
import type { Source } from "../rules/source.ts";
import { type Arrival, addLinks, amongUrls } from "./links.ts";
import { linkSets, links, type PageRow, pageSets, pages, setLinks } from "./object-tables.ts";

type PageRef = Pick<PageRow, "id" | "setIds">;

export interface HoldingChange {
  page: PageRef;
  before: Holding;
  after: Holding;
}

export function readHolding(db: ObjectDb, page: PageRef): Holding {
  const sets = db
    .select({ entries: linkSets.entries, lines: pageSets.lines, isMissed: pageSets.isMissed })
    .from(pageSets)
    .innerJoin(linkSets, eq(linkSets.id, pageSets.setId))
    .where(isOnPage(page, page.setIds))
    .all();
  return {
    found: fromLinkSets(sets.filter((set) => !set.isMissed)),
    missed: fromLinkSets(sets.filter((set) => set.isMissed)),
  };
}

/** Adds new links, and counts places once for all the pages. A link that loses its last place does not leave yet. */
export function changeHoldings(
  db: ObjectDb,
  source: Source,
  changes: HoldingChange[],
  { common = new Set(), ...arrival }: Arrival & { common?: ReadonlySet<string> },
): void {
  const growth = new Map<string, number>();
  const labels = new Map<string, string>();
  for (const { before, after } of changes) {
    const places = placesOf(after);
    countPlaces(places, 1, countPlaces(placesOf(before), -1, growth));
    for (const { url, label } of places) labels.set(url, labels.get(url) || label);
  }
  const grown = [...labels].flatMap(([url, label]) => ((growth.get(url) ?? 0) > 0 ? { url, label } : []));
  addLinks(db, source, grown, arrival);
  changePlaceCounts(db, growth);
  const knownSets = new Map<string, number>();
  const unused = changes.flatMap(({ page, after }) => storeHolding(db, page, after, { common, knownSets }));
  for (const setId of new Set(unused)) deleteSetIfUnused(db, setId);
}

/** Takes away the places that the pages were read without, or the pages themselves. Their other sets stay as they are. */
export function dropPlaces(db: ObjectDb, from: PageRef[], which: "missed" | "all"): void {
  const growth = new Map<string, number>();
  const unused = from.flatMap((page) => {
    const holding = readHolding(db, page);
    countPlaces(which === "all" ? placesOf(holding) : holding.missed, -1, growth);
    const dropped = db
      .delete(pageSets)
      .where(and(isOnPage(page, page.setIds), which === "all" ? undefined : eq(pageSets.isMissed, true)))
      .returning({ setId: pageSets.setId })
      .all()
      .map(({ setId }) => setId);
    const setIds = [...new Set(page.setIds).difference(new Set(dropped))];
    if (which === "all") db.delete(pages).where(eq(pages.id, page.id)).run();
    else updatePage(db, page, setIds, holding.found);
    return dropped;
  });
  changePlaceCounts(db, growth);
  for (const setId of new Set(unused)) deleteSetIfUnused(db, setId);
}

function changePlaceCounts(db: ObjectDb, growth: Map<string, number>): void {
  for (const [by, urls] of Map.groupBy(growth.keys(), (url) => growth.get(url))) {
    if (by === 0) continue;
    const placeCount = sql`${links.placeCount} + ${by}`;
    for (const among of amongUrls(urls)) db.update(links).set({ placeCount }).where(among).run();
  }
}

/** Returns the sets that the page no longer has. */
function storeHolding(
  db: ObjectDb,
  page: PageRef,
  holding: Holding,
  { common, knownSets }: { common: ReadonlySet<string>; knownSets: Map<string, number> },
): number[] {
  const store = (set: LinkSet, isMissed: boolean): number => {
    const setId = findOrAddSet(db, set.entries, knownSets);
    db.insert(pageSets)
      .values({ setId, pageId: page.id, lines: set.lines, isMissed })
      .onConflictDoUpdate({
        target: [pageSets.setId, pageSets.pageId],
        set: { lines: set.lines, isMissed },
        setWhere: sql`(${pageSets.lines}, ${pageSets.isMissed}) <> (excluded.lines, excluded.is_missed)`,
      })
      .run();
    return setId;
  };
  const setIds = [
    ...toLinkSets(holding.found, common).map((set) => store(set, false)),
    ...toLinkSets(holding.missed, common).map((set) => store(set, true)),
  ];
  const dropped = [...new Set(page.setIds).difference(new Set(setIds))];
  if (dropped.length > 0) db.delete(pageSets).where(isOnPage(page, dropped)).run();
  updatePage(db, page, setIds, placesOf(holding));
  return dropped;
}

function updatePage(db: ObjectDb, { id }: PageRef, setIds: number[], places: Place[]): void {
  const urls = new Set(places.map(({ url }) => url));
  let problemCount = 0;
  for (const among of amongUrls(urls)) {
    const isProblem = and(among, eq(links.isProblem, true));
    problemCount += db.select({ count: count() }).from(links).where(isProblem).get()?.count ?? 0;
  }
  db.update(pages).set({ setIds, linkCount: urls.size, problemCount }).where(eq(pages.id, id)).run();
}

function findOrAddSet(db: ObjectDb, entries: Entry[], knownSets: Map<string, number>): number {
  const text = JSON.stringify(entries);
  const known = knownSets.get(text);
  if (known !== undefined) return known;
  const hash = crc32(text);
  const isSame = and(eq(linkSets.hash, hash), eq(linkSets.entries, entries));
  let id = db.select({ id: linkSets.id }).from(linkSets).where(isSame).get()?.id;
  if (id === undefined) {
    id = db.insert(linkSets).values({ hash, entries }).returning({ id: linkSets.id }).get().id;
    const members = db.select({ linkId: links.id, setId: sql<number>`${id}`.as("set_id") }).from(links);
    db.insert(setLinks)
      .select(members.where(isAmong(entries)))
      .run();
  }
  knownSets.set(text, id);
  return id;
}

function deleteSetIfUnused(db: ObjectDb, setId: number): void {
  if (db.select().from(pageSets).where(eq(pageSets.setId, setId)).limit(1).get()) return;
  const set = db.delete(linkSets).where(eq(linkSets.id, setId)).returning().get();
  const members = db
    .select({ id: links.id })
    .from(links)
    .where(isAmong(set?.entries ?? []));
  db.delete(setLinks)
    .where(and(inArray(setLinks.linkId, members), eq(setLinks.setId, setId)))
    .run();
}

function isOnPage({ id }: PageRef, setIds: number[]): SQL | undefined {
  return and(inArray(pageSets.setId, listOf(setIds)), eq(pageSets.pageId, id));
}

function isAmong(entries: Entry[]): SQL {
  return inArray(links.url, listOf(entries.map(([url]) => url)));
}
