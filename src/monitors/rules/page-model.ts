// What a source holds. A link leaves a page only when the page was read without it, or is known to have left.

import { withoutFragment } from "../../rules/address/address.ts";
import type { Source } from "../../rules/extraction/found-link.ts";
import type { Reason } from "../../rules/verdict/reasons.ts";
import { type Result, verdictOf } from "../../rules/verdict/result.ts";

/** One use of a link on a page. */
export interface Place extends Omit<Source, "page"> {
  url: string;
}

export interface Holding {
  /** What the last reading found. */
  found: Place[];
  /** Earlier links that it did not find. They stay until a whole reading is believed. */
  missed: Place[];
}

export const NOTHING_HELD: Holding = { found: [], missed: [] };

export function placesOf({ found, missed }: Holding): Place[] {
  return [...found, ...missed];
}

export function toPlaces(links: { url: string; sources?: Omit<Source, "page">[] }[]): Place[] {
  return links.flatMap(({ url, sources = [] }) =>
    sources.map(({ line, element, label }) => ({ url, line, element, label })),
  );
}

/** A reading only ever adds. */
export function afterReading(held: Holding, found: Place[]): Holding {
  const urls = new Set(found.map(({ url }) => url));
  return { found, missed: placesOf(held).filter(({ url }) => !urls.has(url)) };
}

/** A crawled page leaves to a pushed document of the same address the places that both have. */
export function withoutPlaces(places: Place[], taken: Place[]): Place[] {
  const left = countPlaces(taken);
  return places.filter(({ url }) => {
    const count = left.get(url) ?? 0;
    left.set(url, count - 1);
    return count <= 0;
  });
}

/** Adds the number of each link's places, times `sign`, to `counts`. */
export function countPlaces(places: Place[], sign = 1, counts = new Map<string, number>()): Map<string, number> {
  for (const { url } of places) counts.set(url, (counts.get(url) ?? 0) + sign);
  return counts;
}

const GONE: readonly Reason[] = ["not-found", "gone", "error-page", "redirected-to-home", "excluded"];

/** What a link's result shows of the addresses on its way: which are no page any more, and which may still be. */
export function judgeAddresses(url: string, result: Result): { gone: string[]; kept: string[] } {
  const addresses = [url, ...result.redirects.map((hop) => hop.url), result.finalUrl ?? url].map(withoutFragment);
  if (GONE.includes(result.reason)) return { gone: addresses, kept: [] };
  // Behind a login or an error, a page may be as it was.
  if (verdictOf(result) !== "ok" && result.reason !== "missing-fragment") return { gone: [], kept: addresses };
  const final = withoutFragment(result.finalUrl ?? url);
  return { gone: addresses.filter((address) => address !== final), kept: [final] };
}

export interface UnreachedPage {
  id: number;
  /** The links that lead to it, each with its number of places in the whole source. */
  incoming: { url: string; placeCount: number }[];
}

/**
 * Of the pages that a run never came to, those that nothing leads to any more. The others lie behind a page that
 * could not be read. `loss` counts the places that leave the source by link, and gains those of the pages returned.
 */
export function findOrphans(
  unreached: UnreachedPage[],
  placesOn: (pageId: number) => Place[],
  loss: Map<string, number>,
): Set<number> {
  const orphans = new Set(unreached.map(({ id }) => id));
  for (const id of orphans) countPlaces(placesOn(id), 1, loss);
  const targets = new Map(unreached.flatMap((page) => page.incoming.map(({ url }) => [url, page] as const)));
  const toLookAt = [...unreached];
  for (let page = toLookAt.pop(); page; page = toLookAt.pop()) {
    const isLinked = page.incoming.some(({ url, placeCount }) => placeCount > (loss.get(url) ?? 0));
    if (!isLinked || !orphans.delete(page.id)) continue;
    const places = placesOn(page.id);
    countPlaces(places, -1, loss);
    for (const { url } of places) {
      const target = targets.get(url);
      if (target && orphans.has(target.id)) toLookAt.push(target);
    }
  }
  return orphans;
}

/** A maintenance page answers 200 too, so one run is not believed when it misses this much. */
export function isMassLoss(leaving: number, watchedBefore: number): boolean {
  return leaving * 2 > watchedBefore;
}
