// A monitor's links and their places, as people and programs read them. Each query reads a bounded number of rows.

import { and, eq, gt, inArray, lte, type SQL, sql } from "drizzle-orm";
import { type Suggestion, timestamp, timestampOrNull } from "../../contract/checks.ts";
import { LISTS, type List, type PlaceView, type WatchedLinkView } from "../../contract/monitors.ts";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { listOf } from "../../platform/sql.ts";
import { LIMITS } from "../../rules/limits.ts";
import type { HealthState } from "../../rules/verdict/health.ts";
import { REASONS, type Verdict } from "../../rules/verdict/reasons.ts";
import { fromLinkSets } from "../rules/link-sets.ts";
import { type Place, placesOf } from "../rules/page-model.ts";
import { readHolding } from "./holdings.ts";
import { findLinks } from "./links.ts";
import { type LinkRow, linkSets, links, type PageRow, pageSets, pages, setLinks } from "./object-tables.ts";
import { findDocument, findPagesAt } from "./pages.ts";
import { matchesSearch } from "./search.ts";
import { MOST_ROWS_SEARCHED, positionIn, type Range, type Slice, toSlice } from "./slices.ts";

/** Each filter lets all links pass when absent. */
export interface LinkFilter {
  lists?: readonly List[];
  health?: readonly HealthState[];
  verdicts?: readonly Verdict[];
  dismissed?: boolean;
  urls?: string[];
  /** The links that have a suggestion of this kind. */
  suggestion?: Suggestion["kind"];
  /** Looks in a link's address, in where it leads, and in its first label. */
  search?: string;
  /** The links on this page or in this document, each with its places there alone. */
  page?: string;
  documentId?: string;
}

export interface LinkQuery extends LinkFilter, Range {
  /** How many places to give for each link. */
  places?: number;
}

const IS_WATCHED = sql`${links.isWatched}`;

/** In the order of their URLs. */
export function listLinks(db: ObjectDb, query: LinkQuery): Slice<WatchedLinkView> {
  const { limit, places = LIMITS.sourcesPerLink, page, documentId } = query;
  const [after] = positionIn(query.after, [""]);
  if (page !== undefined || documentId !== undefined) return listLinksOnPages(db, query, after);

  const ranges = rangesFor(query).map((range) => and(IS_WATCHED, range, gt(links.url, after)));
  const filter = filterFor(query);
  const end = filter && findSearchEnd(db, ranges);
  const isWithin = end === undefined ? undefined : lte(links.url, end);
  const read = (range: SQL | undefined): LinkRow[] =>
    db
      .select()
      .from(links)
      .where(and(range, isWithin, filter))
      .orderBy(links.url)
      .limit(limit + 1)
      .all();
  const { items, next } = toSlice(ranges.flatMap(read).sort(byUrl), limit, ({ url }) => [url]);
  return {
    items: items.map((link) => viewLink(link, readPlaces(db, link, { limit: places }).items.slice(0, places))),
    next: next ?? (end === undefined ? null : JSON.stringify([end])),
  };
}

export function findLink(db: ObjectDb, url: string): WatchedLinkView | null {
  const [link] = findLinks(db, [url], IS_WATCHED);
  const limit = LIMITS.sourcesPerLink;
  return link ? viewLink(link, readPlaces(db, link, { limit }).items.slice(0, limit)) : null;
}

/** Every place of one link. `limit` counts pages, since a slice has all of a page's places. */
export function listPlaces(db: ObjectDb, url: string, range: Range): Slice<PlaceView> {
  const [link] = findLinks(db, [url]);
  return link ? readPlaces(db, link, range) : { items: [], next: null };
}

export function viewPlace(page: Pick<PageRow, "url" | "documentId">, { line, element, label }: Place): PlaceView {
  return { page: page.url, line, element, label, documentId: page.documentId || null };
}

export function viewLink(link: LinkRow, sources: PlaceView[]): WatchedLinkView {
  const { url, list, result, health, note, suggestions } = link;
  return {
    url,
    list,
    health: health.state,
    since: timestampOrNull(health.since && Math.max(health.since, link.watchedAt)),
    dismissed: link.isDismissed,
    note,
    rechecking: link.recheckAt !== null,
    ...(result ? REASONS[result.reason] : { verdict: null, message: null, advice: null }),
    reason: result?.reason ?? null,
    evidence: result?.evidence ?? null,
    status: result?.status ?? null,
    finalUrl: result && (result.finalUrl ?? url),
    checkedAt: result && timestamp(result.checkedAt),
    sources,
    sourceCount: link.placeCount,
    suggestions,
    history: link.history.map(([at, reason, status, health]) => {
      return { at: timestamp(at), verdict: REASONS[reason].verdict, reason, status, health };
    }),
  };
}

function readPlaces(db: ObjectDb, link: LinkRow, { limit, after }: Range): Slice<PlaceView> {
  if (link.placeCount === 0 || limit === 0) return { items: [], next: null };
  const [setId, pageId] = positionIn(after, [0, 0]);
  const rows = db
    .select({
      position: { setId: setLinks.setId, pageId: pageSets.pageId },
      page: { url: pages.url, documentId: pages.documentId },
      set: { entries: linkSets.entries, lines: pageSets.lines },
    })
    .from(setLinks)
    .crossJoin(pageSets)
    .innerJoin(linkSets, eq(linkSets.id, setLinks.setId))
    .innerJoin(pages, eq(pages.id, pageSets.pageId))
    .where(
      and(
        eq(setLinks.linkId, link.id),
        gt(setLinks.setId, setId - 1),
        eq(pageSets.setId, setLinks.setId),
        gt(pageSets.pageId, sql`iif(${setLinks.setId} = ${setId}, ${pageId}, 0)`),
      ),
    )
    .orderBy(setLinks.setId, pageSets.pageId)
    .limit(limit + 1)
    .all();
  const { items, next } = toSlice(rows, limit, ({ position }) => [position.setId, position.pageId]);
  const places = items.flatMap(({ page, set }) =>
    fromLinkSets([set]).flatMap((place) => (place.url === link.url ? viewPlace(page, place) : [])),
  );
  return { items: places, next };
}

function listLinksOnPages(db: ObjectDb, query: LinkQuery, after: string): Slice<WatchedLinkView> {
  const { page = "", documentId, lists, limit, places = LIMITS.sourcesPerLink } = query;
  const holders = documentId === undefined ? findPagesAt(db, [page]) : (findDocument(db, documentId) ?? []);
  const found = [holders].flat().flatMap((page) => placesOf(readHolding(db, page)).map((place) => ({ page, place })));
  const byLink = Map.groupBy(found, ({ place }) => place.url);
  const passes = and(IS_WATCHED, gt(links.url, after), lists && inArray(links.list, [...lists]), filterFor(query));
  const { items, next } = toSlice(findLinks(db, byLink.keys(), passes).sort(byUrl), limit, ({ url }) => [url]);
  const sourcesOf = (url: string): PlaceView[] =>
    (byLink.get(url) ?? []).slice(0, places).map(({ page, place }) => viewPlace(page, place));
  return { items: items.map((link) => viewLink(link, sourcesOf(link.url))), next };
}

/** The stretches of an index that hold the links which can pass. Working links, which are most, have no index. */
function rangesFor({ lists = LISTS, health, verdicts, dismissed, urls }: LinkFilter): (SQL | undefined)[] {
  if (urls) return [and(inArray(links.url, listOf(urls)), inArray(links.list, [...lists]))];
  const mayWork = (health?.includes("alive") ?? true) && (verdicts?.includes("ok") ?? true);
  const wanted = [...new Set(lists)].filter(
    (list) => (list !== "working" || mayWork) && (dismissed ?? list === "dismissed") === (list === "dismissed"),
  );
  if (wanted.includes("working")) return [wanted.length < LISTS.length ? inArray(links.list, wanted) : undefined];
  return wanted.map((list) => and(sql`${links.list} <> 'working'`, eq(links.list, list)));
}

function filterFor({ health, verdicts, dismissed, search, urls, suggestion }: LinkFilter): SQL | undefined {
  const reasons = Object.entries(REASONS).flatMap(([reason, { verdict }]) =>
    verdicts?.includes(verdict) ? reason : [],
  );
  return and(
    urls && inArray(links.url, listOf(urls)),
    health && inArray(sql`${links.health} ->> 'state'`, [...health]),
    verdicts && inArray(sql`${links.result} ->> 'reason'`, listOf(reasons)),
    dismissed === undefined ? undefined : eq(links.isDismissed, dismissed),
    suggestion && sql`EXISTS (SELECT 1 FROM json_each(${links.suggestions}) WHERE value ->> 'kind' = ${suggestion})`,
    matchesSearch(search, links.searchText, sql`lower(${links.result} ->> 'finalUrl')`),
  );
}

/** The URL at which a filter has looked at enough rows for one call, if it gets that far. */
function findSearchEnd(db: ObjectDb, ranges: (SQL | undefined)[]): string | undefined {
  const share = Math.floor(MOST_ROWS_SEARCHED / ranges.length);
  const endOf = (range: SQL | undefined): { url: string }[] =>
    db.select({ url: links.url }).from(links).where(range).orderBy(links.url).limit(1).offset(share).all();
  return ranges.flatMap(endOf).sort(byUrl)[0]?.url;
}

/** As SQLite sorts them. */
function byUrl(a: { url: string }, b: { url: string }): number {
  return Number(a.url > b.url) - Number(a.url < b.url);
}
