/** A baseline holds the places where links are known to fail, so that only others fail a run. */

import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { describeShortfall, type Place } from "../../contract/formats/report.ts";
import { percentDecoded } from "../../rules/verdict/fragments.ts";
import { plural } from "../../rules/wording.ts";
import { fileErrorFor } from "../files/file-error.ts";
import { shownPath } from "../files/tree/paths.ts";
import { say } from "../terminal.ts";
import { atPlaces, type PlacedLink } from "./findings.ts";
import type { RunReport } from "./text-report.ts";

/** How often a link stands on each page. Lines are left out, since any edit moves them. */
type PageCounts = Map<string, number>;

interface Baseline {
  path: string;
  /** By URL. */
  places: Map<string, PageCounts>;
  /** Release 0.1.0 saved only URLs, which therefore pass in any place. */
  urls: Set<string>;
}

/** Holds the total for a link with more places than the service lists. */
const ALL_PAGES = "*";

/** A file that is no baseline is refused even when it is about to be written. */
export async function readBaseline(path: string, { mayBeNew }: { mayBeNew: boolean }): Promise<Baseline> {
  if (!existsSync(path)) {
    if (mayBeNew) return { path, places: new Map(), urls: new Set() };
    throw new Error(`The baseline ${path} does not exist. Make it with --write-baseline.`);
  }
  const [{ readText }, { z }] = await Promise.all([import("../text-files.ts"), import("zod")]);
  const text = await readText(path);
  const Places = z.strictObject({ links: z.record(z.string(), z.record(z.string(), z.int().positive())) });
  try {
    const saved = z.union([z.array(z.string()), Places]).parse(JSON.parse(text));
    if (Array.isArray(saved)) return { path, places: new Map(), urls: new Set(saved) };
    const places = Object.entries(saved.links).map(([url, pages]) => [url, new Map(Object.entries(pages))] as const);
    return { path, places: new Map(places), urls: new Set() };
  } catch {
    throw new Error(`${path} is not a baseline that --write-baseline has made.`);
  }
}

/** Saves the places that fail now: sorted, and one page a line, so that a change can be reviewed. */
export async function rewriteBaseline(known: Baseline, report: RunReport, filesRead: string[]): Promise<Baseline> {
  if (describeShortfall(report.summary) !== null) {
    say("The baseline stays as it is, since the check is not complete.");
    return known;
  }
  const { path } = known;
  const places = nextPlaces(known, report, filesRead);
  const sorted = <Value>(map: Map<string, Value>): [string, Value][] => [...map].sort(([a], [b]) => (a < b ? -1 : 1));
  const links = Object.fromEntries(sorted(places).map(([url, pages]) => [url, Object.fromEntries(sorted(pages))]));
  const { default: writeFileAtomic } = await import("write-file-atomic");
  await writeFileAtomic(path, `${JSON.stringify({ links }, null, 2)}\n`).catch(fileErrorFor(path, "written"));
  say(`Saved ${plural(places.size, "link")} in ${path}.`);
  return { path, places, urls: new Set() };
}

/** A known place leaves once its link works or is gone, not because its site was silent or its file was not read. */
function nextPlaces(known: Baseline, { links, failOn }: RunReport, filesRead: string[]): Baseline["places"] {
  const next: Baseline["places"] = new Map();
  const add = (url: string, page: string, count: number): void => {
    const pages = next.getOrInsert(url, new Map());
    pages.set(page, (pages.get(page) ?? 0) + count);
  };
  const read = new Set([...filesRead, ...links.flatMap(({ sources }) => sources.map(({ page }) => page))]);
  for (const [url, pages] of known.places) {
    for (const [page, count] of pages) if (!read.has(page) && existsSync(page)) add(url, page, count);
  }
  for (const link of links.filter(({ verdict }) => verdict !== "ok")) {
    const isKeptWhole = failOn.includes(link.verdict) || known.urls.has(link.url);
    for (const [page, count] of countPages(link)) {
      const kept = isKeptWhole ? count : Math.min(count, known.places.get(link.url)?.get(page) ?? 0);
      if (kept > 0) add(link.url, page, kept);
    }
  }
  return next;
}

/**
 * What the baseline holds beyond the places that a change left as they were, which must not excuse its new ones.
 * Nor may a mere list of URLs, where all that is reported is known to be new.
 */
export function leftForChange(baseline: Baseline, unchanged: PlacedLink[], isAllNew: boolean): Baseline {
  const places = structuredClone(baseline.places);
  for (const { url, sources } of unchanged) {
    const pages = places.get(url);
    for (const { page } of sources) pages?.set(page, Math.max(0, (pages.get(page) ?? 0) - 1));
  }
  return { ...baseline, places, urls: isAllNew ? new Set() : baseline.urls };
}

/** Excuses each failing link whose places are all known. One with further places is reported with those alone. */
export function applyBaseline(baseline: Baseline, report: RunReport): RunReport {
  const excused = new Set<string>();
  const failing = new Set<string>();
  const links = report.links.map((link) => {
    if (!report.failOn.includes(link.verdict)) return link;
    const [beyond] = beyondBaseline(link, baseline);
    (beyond ? failing : excused).add(link.url);
    return beyond ?? link;
  });
  if (baseline.urls.size > 0 && excused.size > 0) {
    say("This baseline lists no places, so its links pass anywhere. Add --write-baseline once to save their places.");
  }
  // An address can fail for two reasons, and the known one must not excuse the other.
  return { ...report, links, excused: excused.difference(failing) };
}

/** Where a page has more places than it had, any of them may be the new one. */
function beyondBaseline<Link extends PlacedLink>(link: Link, { places, urls }: Baseline): Link[] {
  if (urls.has(link.url)) return [];
  if (urls.size > 0) return atPlaces(link, (place) => !urls.has(listedName(place)));
  const known: PageCounts = places.get(link.url) ?? new Map();
  const counts = countPages(link);
  if (known.has(ALL_PAGES) || counts.has(ALL_PAGES)) {
    const total = (pages: PageCounts): number => pages.values().reduce((sum, count) => sum + count, 0);
    return total(counts) > total(known) ? [link] : [];
  }
  return atPlaces(link, ({ page }) => (counts.get(page) ?? 0) > (known.get(page) ?? 0));
}

function countPages({ sources, sourceCount }: PlacedLink): PageCounts {
  if (sourceCount > sources.length || sourceCount === 0) return new Map([[ALL_PAGES, Math.max(1, sourceCount)]]);
  const byPage = Map.groupBy(sources, ({ page }) => page);
  return new Map(Array.from(byPage, ([page, { length }]) => [page, length]));
}

/** What a list of URLs calls a relative link: the path that it spells, with its fragment. */
function listedName({ page, written = "" }: Place): string {
  const { hash = "" } = URL.parse(written, "file:///") ?? {};
  const [path = ""] = written.split(/[?#]/, 1);
  return shownPath(path === "" ? resolve(page) : resolve(dirname(page), percentDecoded(path))) + hash;
}
