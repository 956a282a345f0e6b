// Splits a page's places into sets that other pages are likely to have too, so that a menu is stored once.

import { crc32 } from "node:zlib";
import type { Place } from "./page-model.ts";

/** A place without its line, which differs from page to page. */
export type Entry = [url: string, element: string, label: string];

export interface LinkSet {
  entries: Entry[];
  /** For each entry. */
  lines: number[][];
}

/** A set ends at a link whose hash says so. A long menu with one link more or less then shares its other sets. */
const USUAL_SIZE = 32;
const LARGEST_SIZE = 128;

/** The links that stand on a quarter or more of these pages, and on two at least. */
export function findCommonLinks(pages: Place[][]): Set<string> {
  const counts = new Map<string, number>();
  for (const places of pages) {
    for (const url of new Set(places.map((place) => place.url))) counts.set(url, (counts.get(url) ?? 0) + 1);
  }
  const least = Math.max(2, pages.length / 4);
  return new Set(counts.keys().filter((url) => (counts.get(url) ?? 0) >= least));
}

export function toLinkSets(places: Place[], common: ReadonlySet<string>): LinkSet[] {
  const sets: LinkSet[] = [];
  for (const part of Map.groupBy(places, ({ url }) => common.has(url)).values()) {
    let set: LinkSet | undefined;
    for (const uses of Map.groupBy(part, ({ url, element, label }) => `${url} ${element} ${label}`).values()) {
      const { url, element, label } = uses[0] as Place;
      set ??= { entries: [], lines: [] };
      if (set.entries.length === 0) sets.push(set);
      set.entries.push([url, element, label]);
      set.lines.push(uses.map(({ line }) => line));
      if (crc32(url) % USUAL_SIZE === 0 || set.entries.length === LARGEST_SIZE) set = undefined;
    }
  }
  return sets;
}

/** In the order of their lines. */
export function fromLinkSets(sets: LinkSet[]): Place[] {
  return sets
    .flatMap(({ entries, lines }) =>
      entries.flatMap(([url, element, label], index) =>
        (lines[index] ?? []).map((line) => ({ url, line, element, label })),
      ),
    )
    .sort((a, b) => a.line - b.line);
}

/** Whatever their order within a line. */
export function areSamePlaces(a: Place[], b: Place[]): boolean {
  const textOf = (places: Place[]): string =>
    places
      .map(({ url, line, element, label }) => `${line} ${url} ${element} ${label}`)
      .sort()
      .join("\n");
  return a.length === b.length && textOf(a) === textOf(b);
}
