// Takes in the pages that a run read, and the documents that a customer pushes.

import { and, eq, inArray, sql } from "drizzle-orm";
import type { PageVersion } from "../../checks/check.ts";
import { chunks } from "../../platform/chunks.ts";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { listOf, QUERY_LIMIT } from "../../platform/sql.ts";
import { withoutFragment } from "../../rules/address/address.ts";
import { scrubbed } from "../../rules/address/passwords.ts";
import { areSamePlaces, findCommonLinks } from "../rules/link-sets.ts";
import {
  afterReading,
  type Holding,
  NOTHING_HELD,
  type Place,
  placesOf,
  toPlaces,
  withoutPlaces,
} from "../rules/page-model.ts";
import type { Source } from "../rules/source.ts";
import { changeHoldings, dropPlaces, type HoldingChange, readHolding } from "./holdings.ts";
import { countGrowth, releaseLinks } from "./links.ts";
import { type PageRow, pages } from "./object-tables.ts";
import type { RunNotes } from "./progress.ts";
import { toSearchText } from "./search.ts";

export interface Reading {
  /** Where the redirects ended. */
  url: string;
  isWhole: boolean;
  places: Place[];
  version?: PageVersion;
}

export interface PushedDocument {
  id: string;
  url: string;
  title?: string;
  links: Parameters<typeof toPlaces>[0];
}

export interface DocumentEdit {
  put: PushedDocument[];
  remove: string[];
}

const IS_DOCUMENT = sql`${pages.documentId} <> ''`;

export function findPagesAt(db: ObjectDb, urls: Iterable<string>): PageRow[] {
  return [...chunks(urls, QUERY_LIMIT)].flatMap((chunk) =>
    db
      .select()
      .from(pages)
      .where(inArray(pages.url, listOf(chunk)))
      .all(),
  );
}

export function findDocument(db: ObjectDb, documentId: string): PageRow | undefined {
  return db
    .select()
    .from(pages)
    .where(and(IS_DOCUMENT, eq(pages.documentId, documentId)))
    .get();
}

export function addPage(db: ObjectDb, url: string, documentId = ""): PageRow {
  return db
    .insert(pages)
    .values({ url, documentId, searchText: toSearchText(url) })
    .returning()
    .get();
}

/** Only adds: what a page lacks leaves when the run ends. A page that is as before costs no write. */
export function takeReadings(db: ObjectDb, source: Source, readings: Reading[], notes: RunNotes, runAt: number): void {
  const urls = readings.map(({ url }) => url);
  const known = Map.groupBy(findPagesAt(db, urls), ({ url }) => url);
  const changes: HoldingChange[] = [];
  for (const { url, isWhole, places, ...reading } of readings) {
    const documents = known.get(url)?.filter((page) => page.documentId !== "") ?? [];
    const page = known.get(url)?.find((page) => page.documentId === "") ?? addPage(db, url);
    notes.read.push(page.id);
    // It was saved after the run began, so this reading may be of the version before.
    if (documents.some(({ readAt }) => (readAt ?? 0) > runAt)) continue;

    const before = readHolding(db, page);
    const pushed = documents.flatMap((document) => readHolding(db, document).found);
    const after = afterReading(before, withoutPlaces(places, pushed));
    if (isWhole && after.missed.length > 0) notes.shrunk.push(page.id);
    // A page that is too large every time is no passing gap.
    notes.hasGaps ||= !isWhole && !page.isPartial;
    const isSitemap = isSitemapOf(placesOf(after));
    notes.hasUnreadSitemap ||= !isWhole && places.every((place) => place.url === url);
    const isSame = areSamePlaces(before.found, after.found);
    if (!isSame) changes.push({ page, before, after });
    const version = (isWhole && documents.length === 0 && reading.version) || null;
    const isSameVersion = version?.readAt === page.version?.readAt;
    if (isSame && isSameVersion && page.readAt !== null && page.isPartial !== isWhole) continue;
    db.update(pages).set({ readAt: runAt, isPartial: !isWhole, isSitemap, version }).where(eq(pages.id, page.id)).run();
  }
  const common = findCommonLinks(readings.map(({ places }) => places));
  changeHoldings(db, source, changes, { common, now: runAt, isRun: true });
}

/** By how many links an edit would make the watched ones more, if those that it drops stand nowhere else. */
export function countDocumentGrowth(db: ObjectDb, { put, remove }: DocumentEdit): number {
  const added = put.flatMap(({ links }) => links);
  const before = [...put.map(({ id }) => id), ...remove].flatMap((id) => findDocument(db, id) ?? []);
  const held = new Set(before.flatMap((page) => urlsIn(readHolding(db, page))));
  return countGrowth(db, added, []) - held.difference(new Set(added.map(({ url }) => url))).size;
}

/** The document is read at this moment, and no run removes it. */
export function putDocument(db: ObjectDb, source: Source, document: PushedDocument, now: number): PageRow {
  const { id, title = null } = document;
  const url = withoutFragment(scrubbed(document.url));
  const page = findDocument(db, id) ?? addPage(db, url, id);
  const before = readHolding(db, page);
  const found = toPlaces(scrubbed(document.links));
  const changes: HoldingChange[] = [{ page, before, after: { found, missed: [] } }];
  const crawled = findCrawledPage(db, url);
  if (crawled) {
    const added = withoutPlaces(found, page.url === url ? before.found : []);
    const held = readHolding(db, crawled);
    const after = { found: withoutPlaces(held.found, added), missed: withoutPlaces(held.missed, added) };
    changes.push({ page: crawled, before: held, after });
    db.update(pages).set({ version: null }).where(eq(pages.id, crawled.id)).run();
  }
  db.update(pages)
    .set({ url, title, searchText: toSearchText(url, title), readAt: now })
    .where(eq(pages.id, page.id))
    .run();
  changeHoldings(db, source, changes, { now });
  releaseLinks(db, urlsIn(before), () => true, now);
  return findDocument(db, id) ?? page;
}

/** What runs found around it, such as the site's menu, waits for the next run. */
export function deleteDocument(db: ObjectDb, documentId: string, now: number): void {
  const page = findDocument(db, documentId);
  if (!page) return;
  const before = readHolding(db, page);
  dropPlaces(db, [page], "all");
  releaseLinks(db, urlsIn(before), () => false, now);
}

/** For links whose pages were never really read by this record. */
export function addUnreadPlaces(db: ObjectDb, source: Source, byPage: Map<string, Place[]>, now: number): void {
  const changes = [...byPage].map(([url, places]): HoldingChange => {
    const page = findCrawledPage(db, url) ?? addPage(db, url);
    const isSitemap = isSitemapOf(places);
    if (isSitemap) db.update(pages).set({ isSitemap }).where(eq(pages.id, page.id)).run();
    const before = page.setIds.length > 0 ? readHolding(db, page) : NOTHING_HELD;
    return { page, before, after: { found: before.found, missed: [...before.missed, ...places] } };
  });
  changeHoldings(db, source, changes, { common: findCommonLinks([...byPage.values()]), now });
}

function findCrawledPage(db: ObjectDb, url: string): PageRow | undefined {
  return findPagesAt(db, [url]).find((page) => page.documentId === "");
}

function isSitemapOf(places: Place[]): boolean {
  return places.length > 0 && places.every(({ element }) => element === "sitemap");
}

function urlsIn(holding: Holding): string[] {
  return [...new Set(placesOf(holding).map(({ url }) => url))];
}
