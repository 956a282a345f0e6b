import { z } from "zod";
import { optionalParameter } from "../../api/fields.ts";
import { type Page, readPage, TimeCursor } from "../../api/paging.ts";
import { LISTS, type List, type ListedLink, listLinks, type SizedMonitor } from "../../notices/reports/listings.ts";
import { countNews, listNews, NEWS_KINDS, type NewsItem, type NewsKind } from "../../notices/reports/news.ts";
import { PROBLEM_LISTS } from "./standing.ts";

/** On the report's first page, and on a page that shows one list alone. */
const ROWS = { news: 5, links: 10, alone: 100 };

export const ReportQuery = z.object({
  show: optionalParameter(z.enum([...LISTS, ...NEWS_KINDS])),
  cursor: TimeCursor,
});
export type ReportQuery = z.infer<typeof ReportQuery>;

export interface Section<Key, Item> extends Page<Item> {
  key: Key;
  count: number;
}

export interface Sections {
  news: Section<NewsKind, NewsItem>[];
  lists: Section<List, ListedLink>[];
}

/** The first page has the start of each list of problems. What is no problem is a click away. */
export async function loadSections(db: D1Database, monitor: SizedMonitor, query: ReportQuery): Promise<Sections> {
  const { id, sizes } = monitor;
  const { show } = query;
  const cursor = show && query.cursor;
  const loadNews = async (key: NewsKind): Promise<Section<NewsKind, NewsItem>> => {
    const [page, count] = await Promise.all([
      readPage(
        { limit: show ? ROWS.alone : ROWS.news, cursor },
        (range) => listNews(db, id, { ...range, kind: key }),
        ({ at, url }) => [at, url],
      ),
      countNews(db, id, key),
    ]);
    return { key, count, ...page };
  };
  const loadList = async (key: List): Promise<Section<List, ListedLink>> => {
    const page = await readPage(
      { limit: show ? ROWS.alone : ROWS.links, cursor },
      ({ limit, after }) => listLinks(db, id, { list: key, limit, after: after?.[1] }),
      ({ url }) => [0, url],
    );
    return { key, count: sizes[key], ...page };
  };
  const [news, lists] = await Promise.all([
    Promise.all(NEWS_KINDS.filter((kind) => (show ?? kind) === kind).map(loadNews)),
    Promise.all(
      LISTS.filter((list) => (show ? list === show : PROBLEM_LISTS.includes(list) && sizes[list] > 0)).map(loadList),
    ),
  ]);
  return { news, lists };
}
