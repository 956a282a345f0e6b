import { z } from "zod";
import { optionalParameter } from "../../api/fields.ts";
import { type Page, SliceCursor, toPage } from "../../api/paging.ts";
import {
  LISTS,
  type List,
  type MonitorPageView,
  NEWS_KINDS,
  type NewsKind,
  PROBLEM_LISTS,
  type WatchedLinkView,
} from "../../contract/monitors.ts";
import { Problem } from "../../contract/problem.ts";
import type { Monitor } from "../../monitors/monitor.ts";
import { monitorOwner } from "../../monitors/owner.ts";
import type { NewsItem } from "../../monitors/store/events.ts";
import type { Env } from "../../platform/env.ts";
import { PLACES_SHOWN } from "./link-row.tsx";

/** On the report's first page, and on a page that shows one list alone. */
const ROWS = { news: 5, links: 10, alone: 100, pages: 20 };

export const ReportQuery = z.object({
  show: optionalParameter(z.enum([...LISTS, ...NEWS_KINDS, "pages"])),
  /** Shows this link with all its places. */
  link: optionalParameter(z.string()),
  /** Shows all the problems on this page. */
  page: optionalParameter(z.string()),
  cursor: SliceCursor,
});
export type ReportQuery = z.infer<typeof ReportQuery>;

export interface Section<Key, Item> extends Page<Item> {
  key: Key;
  count: number;
}

export interface Sections {
  news?: Section<NewsKind, NewsItem>[];
  lists?: Section<List, WatchedLinkView>[];
  pages?: Page<MonitorPageView>;
  /** One link with a stretch of its places, or one page's problems. */
  detail?: Page<WatchedLinkView>;
}

export function isFirstPage({ show, link, page }: ReportQuery): boolean {
  return (show ?? link ?? page) === undefined;
}

/** The first page has the start of each list of problems. What is no problem is a click away. */
export async function loadSections(env: Env, { id, summary }: Monitor, query: ReportQuery): Promise<Sections> {
  const owner = monitorOwner(env, id);
  const { show, page } = query;
  const alone = { limit: ROWS.alone, after: query.cursor };
  if (query.link !== undefined) {
    const [link, places] = await Promise.all([owner.findLink(query.link), owner.listPlaces(query.link, alone)]);
    if (!link) throw new Problem("not-found", "This monitor does not watch that link any more.");
    return { detail: toPage({ items: [{ ...link, sources: places.items }], next: places.next }) };
  }
  if (page !== undefined) return { detail: toPage(await owner.listLinks({ ...alone, page, lists: PROBLEM_LISTS })) };
  if (show === "pages")
    return { pages: toPage(await owner.listPages({ ...alone, limit: ROWS.pages, withProblems: true })) };

  const loadNews = async (key: NewsKind): Promise<Section<NewsKind, NewsItem>> => {
    const news = await owner.listNews({ kind: key, ...(show ? alone : { limit: ROWS.news }) });
    return { key, count: news.count, ...toPage(news) };
  };
  const loadList = async (key: List): Promise<Section<List, WatchedLinkView>> => {
    const links = await owner.listLinks({
      lists: [key],
      places: PLACES_SHOWN,
      ...(show ? alone : { limit: ROWS.links }),
    });
    return { key, count: summary.lists[key], ...toPage(links) };
  };
  const isShown = (list: List): boolean =>
    show ? list === show : PROBLEM_LISTS.includes(list) && summary.lists[list] > 0;
  const [news, lists] = await Promise.all([
    Promise.all(NEWS_KINDS.filter((kind) => (show ?? kind) === kind).map(loadNews)),
    Promise.all(LISTS.filter(isShown).map(loadList)),
  ]);
  return { news, lists };
}
