// Unlike pages first: a shop's filters and a calendar's months must not use up a crawl before its real pages are read.

import { kindOfFile } from "../rules/address/site.ts";
import { isCalendar } from "./series.ts";

/** So many pages of a kind go first, and then twice as many in each later turn. */
const FIRST = { plain: 32, generated: 3 };
/** The turns for which the rest of a kind waits. Twelve is longer than the largest crawl takes over its plain pages. */
const DELAYS = { plain: 0, numberInQuery: 4, query: 12, calendar: 12 };

interface Kind {
  /** As people would write it, such as `/shop?colour=…&size=…`. */
  pattern: string;
  /** Pages with the same key share their turns. */
  key: string;
  first: number;
  delay: number;
}

export class PageOrder {
  readonly #met = new Map<string, number>();

  /** The turn in which to visit an address, from 0. Each call counts as meeting one more page of its kind. */
  turnOf(url: string): number {
    if (kindOfFile(url) !== "page") return 0;
    const { key, first, delay } = kindOf(url);
    const count = (this.#met.get(key) ?? 0) + 1;
    this.#met.set(key, count);
    return count <= first ? 0 : delay + Math.ceil(Math.log2(count / first));
  }
}

export function kindOf(url: string): Kind {
  const { pathname, searchParams } = new URL(url);
  const [top = "", ...deeper] = pathname.split("/").filter(Boolean);
  const names = [...new Set(searchParams.keys())].sort();
  const folder = deeper.length > 0 ? `/${top.replace(/\d+/g, "…")}${"/…".repeat(deeper.length)}` : "/…";
  const query = names.map((name) => `${name}=…`).join("&");
  const pattern = query === "" ? folder : `${deeper.length > 0 ? folder : pathname}?${query}`;
  const generated = (key: string, delay: number): Kind => ({ pattern, key, first: FIRST.generated, delay });
  if (isCalendar(url)) return generated(`calendar ${folder}`, DELAYS.calendar);
  if (query === "") return { pattern, key: folder, first: FIRST.plain, delay: DELAYS.plain };
  // Filters combine in so many ways that each combination cannot be a kind of its own.
  if (searchParams.size > 1) return generated(`${folder} ${searchParams.size}`, DELAYS.query + searchParams.size);
  // `?p=123` is how some sites name their real pages.
  const isNumber = /^\d+$/.test(searchParams.values().next().value ?? "");
  return generated(`${folder}?${query}`, isNumber ? DELAYS.numberInQuery : DELAYS.query);
}
