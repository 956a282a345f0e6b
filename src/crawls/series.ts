/** How a crawl tells pages that go on for ever from a long archive. */

import { chunks } from "../platform/chunks.ts";
import { hasQuery, parseAddress } from "../rules/address/address.ts";
import { kindOfFile } from "../rules/address/site.ts";
import type { FoundLink } from "../rules/extraction/found-link.ts";
import { withBlankSession } from "./sessions.ts";

/** How many pages may follow from one another. */
export const LONGEST_RUN = { calendar: 24, numbered: 500, "growing-path": 1, "growing-query": 3 } as const;
export type Series = keyof typeof LONGEST_RUN;
/** In these the count starts again at a page that has a link of its own. */
export const ARCHIVES: readonly Series[] = ["calendar", "numbered"];

const MOST_SEGMENTS = 24;
const MOST_REPEATS = 3;
/** Far more than any real page needs, and both lists fit a query. */
const LIST_LIMIT = { count: 5000, size: 500_000 };

const ENDS_IN_DATE = /[/=_-](?:1[89]|2\d)\d\d(?:[-/_]?\d\d?){0,2}(?:\/|\.\w+)?$/;
const DATE_PARAMETER = /[?&][\w-]*(?:date|day|week|month|year)\w*=-?\d/i;

export interface Steps {
  /** The links that carry on a series, such as the next month or the next page. */
  next: { url: string; series: Series }[];
  /** The links that could show the page to have something of its own, such as a post or a picture. */
  others: string[];
}

export function findSteps(
  page: string,
  links: Pick<FoundLink, "url" | "role">[],
  isWithin: (url: string) => boolean,
): Steps {
  const own = links.flatMap(({ url }) => parseAddress(url)?.href ?? []).filter((url) => url !== page && isWithin(url));
  const isGrowing = own.some((url) => repeatsPath(page, url));
  const [next = []] = chunks(
    own.flatMap((url) => {
      const series = isGrowing && pathBelow(page, url).includes("/") ? "growing-path" : seriesOf(page, url);
      return series ? { url, series } : [];
    }),
    LIST_LIMIT,
  );
  if (!next.some(({ series }) => ARCHIVES.includes(series))) return { next, others: [] };
  const steps = new Set(next.map(({ url }) => url));
  const candidates = links.filter((link) => !steps.has(parseAddress(link.url)?.href ?? "") && !isMadeFor(page, link));
  const [others = []] = chunks(
    candidates.map(({ url }) => url),
    LIST_LIMIT,
  );
  return { next, others };
}

function seriesOf(page: string, link: string): Series | null {
  if (kindOfFile(link) === "leaf") return null;
  const isAlike = shapeOf(page) === shapeOf(link);
  if (isCalendar(link) && (isAlike || isCalendar(page))) return "calendar";
  if (isAlike) return "numbered";
  return addsToQuery(new URL(page), new URL(link)) ? "growing-query" : null;
}

/** One more filter or sort order, or a `?next=` that holds the page's own `?next=`. */
function addsToQuery(page: URL, link: URL): boolean {
  if (page.pathname !== link.pathname || page.search === "") return false;
  const isNested = withoutEscapes(link.search).includes(withoutEscapes(page.pathname + page.search));
  return isNested || link.searchParams.size > page.searchParams.size;
}

/** Whether any page would have such a link anew: one to share or print it, or one that is stamped for each request. */
function isMadeFor(page: string, { url, role }: Pick<FoundLink, "url" | "role">): boolean {
  if (withBlankSession(url) !== url || (role === "asset" && hasQuery(url))) return true;
  const { pathname, search } = new URL(page);
  const [link, ...marks] = [url, pathname + search, search.slice(1)].map(withoutEscapes);
  return marks.some((mark) => mark !== "" && link?.includes(mark));
}

function withoutEscapes(text: string): string {
  return text.replace(/%(?:25)*([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** Whether `link` is the relative link that led to `page`, met again: `/shop/` and `shop/`. Chapter 1.1 is none. */
function repeatsPath(page: string, link: string): boolean {
  const rest = pathBelow(page, link);
  return rest.includes("/") && /[^\d/]/.test(rest) && new URL(page).pathname.endsWith(`/${rest}`);
}

/** The part of a link's path that lies below the page's folder, if it does. */
function pathBelow(page: string, link: string): string {
  const [folder, path] = [new URL(".", page).pathname, new URL(link).pathname];
  return path.startsWith(folder) ? path.slice(folder.length) : "";
}

/** Whether an address shows by itself that it has come of an endless series. */
export function hasGrown(url: string): boolean {
  // A relative link on a page that answers to any path makes the path grow, and a careless template the query.
  const { pathname, searchParams } = new URL(url);
  const segments = pathname.split("/").slice(1, -1);
  const names = segments.filter((segment) => !/^(?:\d+|\w)$/.test(segment) || segments.length > MOST_SEGMENTS / 3);
  return segments.length > MOST_SEGMENTS || repeats(names) || repeats([...searchParams].map(String));
}

function repeats(parts: string[]): boolean {
  const counts = new Map<string, number>();
  for (const part of parts) counts.set(part, (counts.get(part) ?? 0) + 1);
  return [...counts.values()].some((count) => count > MOST_REPEATS);
}

function shapeOf(url: string): string {
  return withBlankSession(url).replace(/-?\d+/g, "0");
}

export function isCalendar(url: string): boolean {
  const { pathname, search } = new URL(url);
  const tail = pathname + search;
  return DATE_PARAMETER.test(search) || (/calendar|\bcal\b/i.test(tail) && /\d/.test(tail)) || isDated(tail);
}

/** `/issues/2019` is a number among others, so a bare year does not count. */
function isDated(tail: string): boolean {
  return /\d{4}[-/_]\d/.test(tail) && ENDS_IN_DATE.test(tail);
}
