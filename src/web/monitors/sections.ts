import { z } from "zod";
import { cursorParameter, optionalParameter, toPage } from "../../api/paging.ts";
import { LISTS, type List, type ListedLink, listLinks, type SizedMonitor } from "../../notices/reports/listings.ts";
import { countNews, listNews, NEWS_KINDS, type NewsItem, type NewsKind } from "../../notices/reports/news.ts";
import { PROBLEM_LISTS } from "./standing.ts";

/** On the report's first page, and on a page that shows one list alone. */
const ROWS = { news: 5, links: 10, alone: 100 };

export const ReportQuery = z.object({
  show: optionalParameter(z.enum([...LISTS, ...NEWS_KINDS])),
  cursor: cursorParameter(z.tuple([z.int(), z.string()])),
});
export type ReportQuery = z.infer<typeof ReportQuery>;

export interface Section<Key, Item> {
  key: Key;
  count: number;
  items: Item[];
  /** The cursor of the page after. */
  next: string | null;
}

export interface Sections {
  news: Section<NewsKind, NewsItem>[];
  lists: Section<List, ListedLink>[];
}

/** The first page has the start of each list of problems. What is no problem is a click away. */
export async function loadSections(db: D1Database, monitor: SizedMonitor, query: ReportQuery): Promise<Sections> {
  const { id, sizes } = monitor;
  const { show } = query;
  const after = show && query.cursor;
  const loadNews = async (key: NewsKind): Promise<Section<NewsKind, NewsItem>> => {
    const rows = show ? ROWS.alone : ROWS.news;
    const [items, count] = await Promise.all([
      listNews(db, id, { kind: key, limit: rows + 1, after }),
      countNews(db, id, key),
    ]);
    return { key, count, ...toPage(items, rows, ({ at, url }) => [at, url]) };
  };
  const loadList = async (key: List): Promise<Section<List, ListedLink>> => {
    const rows = show ? ROWS.alone : ROWS.links;
    const links = await listLinks(db, id, { list: key, limit: rows + 1, after: after?.[1] });
    return { key, count: sizes[key], ...toPage(links, rows, ({ url }) => [0, url]) };
  };
  const [news, lists] = await Promise.all([
    Promise.all(NEWS_KINDS.filter((kind) => (show ?? kind) === kind).map(loadNews)),
    Promise.all(
      LISTS.filter((list) => (show ? list === show : PROBLEM_LISTS.includes(list) && sizes[list] > 0)).map(loadList),
    ),
  ]);
  return { news, lists };
}
