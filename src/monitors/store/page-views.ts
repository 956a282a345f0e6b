// A monitor's problems page by page.

import { and, eq, type SQL, sql } from "drizzle-orm";
import { timestampOrNull } from "../../contract/checks.ts";
import type { MonitorPageView } from "../../contract/monitors.ts";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { placesOf } from "../rules/page-model.ts";
import { readHolding } from "./holdings.ts";
import { viewLink, viewPlace } from "./link-views.ts";
import { findLinks } from "./links.ts";
import { links, type PageRow, pages } from "./object-tables.ts";
import { matchesSearch } from "./search.ts";
import { MOST_ROWS_SEARCHED, positionIn, type Range, type Slice, toSlice } from "./slices.ts";

const PROBLEMS_SHOWN = 20;

export interface PageQuery extends Range {
  withProblems?: boolean;
  documentsOnly?: boolean;
  /** Looks in a page's address and title. */
  search?: string;
}

type Position = [minusProblems: number, url: string, documentId: string];

/** Most problems first, and then in the order of their addresses. */
export function listPages(db: ObjectDb, query: PageQuery): Slice<MonitorPageView> {
  const { limit, withProblems, documentsOnly, search } = query;
  const after: Position = positionIn(query.after, [-Number.MAX_SAFE_INTEGER, "", ""]);
  const filter = and(
    documentsOnly ? sql`${pages.documentId} <> ''` : undefined,
    matchesSearch(search, pages.searchText),
  );
  const rows: PageRow[] = [];
  let end: PageRow | undefined;
  // Pages with problems have an index in this order. The others follow in the index of all pages.
  for (const hasProblems of [...(after[0] < 0 ? [true] : []), ...(withProblems ? [] : [false])]) {
    const order = [...(hasProblems ? [sql`-${pages.problemCount}`] : []), pages.url, pages.documentId];
    const compare = (operator: ">" | "<=", [count, ...rest]: Position): SQL =>
      sql`(${sql.join(order, sql`, `)}) ${sql.raw(operator)} ${hasProblems ? [count, ...rest] : rest}`;
    const range = and(
      hasProblems ? sql`${pages.problemCount} > 0` : eq(pages.problemCount, 0),
      compare(">", hasProblems || after[0] === 0 ? after : [0, "", ""]),
    );
    const read = (condition: SQL | undefined, count: number, skipped = 0): PageRow[] =>
      db
        .select()
        .from(pages)
        .where(and(range, condition))
        .orderBy(...order)
        .limit(count)
        .offset(skipped)
        .all();
    [end] = filter ? read(undefined, 1, MOST_ROWS_SEARCHED / 2) : [];
    rows.push(...read(and(filter, end && compare("<=", positionOf(end))), limit + 1 - rows.length));
    if (end || rows.length > limit) break;
  }
  const { items, next } = toSlice(rows, limit, positionOf);
  return {
    items: items.map((page) => viewPage(db, page)),
    next: next ?? (end ? JSON.stringify(positionOf(end)) : null),
  };
}

export function viewPage(db: ObjectDb, page: PageRow): MonitorPageView {
  const { url, title, linkCount, problemCount } = page;
  const places = Map.groupBy(problemCount > 0 ? placesOf(readHolding(db, page)) : [], (place) => place.url);
  const broken = new Map(findLinks(db, places.keys(), eq(links.isProblem, true)).map((link) => [link.url, link]));
  const problems = places
    .entries()
    .flatMap(([url, own]) => {
      const link = broken.get(url);
      const sources = link ? own.map((place) => viewPlace(page, place)) : [];
      return link ? [viewLink(link, sources)] : [];
    })
    .take(PROBLEMS_SHOWN)
    .toArray();
  const readAt = timestampOrNull(page.readAt);
  return { url, documentId: page.documentId || null, title, readAt, linkCount, problemCount, problems };
}

function positionOf({ problemCount, url, documentId }: PageRow): Position {
  return [0 - problemCount, url, documentId];
}
