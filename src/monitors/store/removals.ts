// The end of a run: the only time at which a run takes anything away.

import { and, eq, inArray, isNotNull, isNull } from "drizzle-orm";
import type { Cut } from "../../contract/checks.ts";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { listOf } from "../../platform/sql.ts";
import { countPlaces, findOrphans, isMassLoss, type Place, placesOf } from "../rules/page-model.ts";
import type { Source } from "../rules/source.ts";
import { dropPlaces, readHolding } from "./holdings.ts";
import { amongUrls, readTally, releaseLinks } from "./links.ts";
import { type LinkRow, links, type PageRow, pages } from "./object-tables.ts";
import { changeProgress, type RunNotes, readProgress } from "./progress.ts";

const PAGES_AT_ONCE = 200;
/** These hold in every run. To wait for a run without them would be to wait for ever. */
const STANDING_CUTS: readonly Cut[] = ["max-pages", "endless-paths", "sitemap-size", "page-size", "link-count"];

export interface RunEnd {
  cutShort: Cut | null;
  at: number;
}

export function startNotes(db: ObjectDb): RunNotes {
  const watchedBefore = readTally(db).counts.total;
  const flags = { hasGaps: false, hasUnreadSitemap: false, isKeptOutByRobots: false };
  return { watchedBefore, read: [], shrunk: [], gone: [], kept: [], ...flags };
}

/** Takes out the links that pages were read without, and the pages that have left, unless the run is in doubt. */
export function removeWhatLeft(db: ObjectDb, source: Source, notes: RunNotes, end: RunEnd): void {
  const progress = readProgress(db);
  const isComplete = !notes.hasGaps && (end.cutShort === null || STANDING_CUTS.includes(end.cutShort));
  const read = new Set(notes.read);
  const unread = db
    .select({ id: pages.id, url: pages.url, isSitemap: pages.isSitemap })
    .from(pages)
    .where(eq(pages.documentId, ""))
    .all()
    .filter(({ id }) => !read.has(id));
  if (progress.needsCompleteRun && !isComplete) {
    changeProgress(db, { unreadPages: unread.length });
    return;
  }

  const loss = new Map<string, number>();
  for (const some of inTurn(db, notes.shrunk)) {
    for (const page of some) countPlaces(readHolding(db, page).missed, 1, loss);
  }
  const takenOut = new Map<string, number>(loss);
  const gone = findLeftPages(db, source, unread, { ...notes, ...end, isComplete }, loss);
  const leaving = listLeaving(db, loss);
  const missingLinks = leaving.length;
  const isMass = isMassLoss(missingLinks, notes.watchedBefore);
  const unreadPages = unread.length - gone.length;
  if (isMass && progress.missingLinks === 0) {
    changeProgress(db, { missingLinks, unreadPages });
    return;
  }

  for (const some of inTurn(db, notes.shrunk)) dropPlaces(db, some, "missed");
  for (const some of inTurn(db, gone)) dropPlaces(db, some, "all");
  // Nobody fixed a link that went with its page, or when the source was emptied of good links and bad alike.
  const isEmptied = isMass && leaving.some(({ condition }) => condition === "working");
  const isFix = (url: string): boolean => !isEmptied && loss.has(url) && loss.get(url) === takenOut.get(url);
  releaseLinks(db, "all", isFix, end.at);
  changeProgress(db, { missingLinks: 0, unreadPages, needsCompleteRun: false });
}

/** Adds their places to `loss`. */
function findLeftPages(
  db: ObjectDb,
  source: Source,
  unread: Pick<PageRow, "id" | "url" | "isSitemap">[],
  run: RunNotes & RunEnd & { isComplete: boolean },
  loss: Map<string, number>,
): number[] {
  const placesOn = (id: number): Place[] =>
    [...inTurn(db, [id])].flat().flatMap((page) => placesOf(readHolding(db, page)));
  const kept = new Set(run.kept);
  const gone = new Set(run.gone).difference(kept);
  for (const id of gone) countPlaces(placesOn(id), 1, loss);
  const areSitemapsRead = !run.hasUnreadSitemap && run.cutShort !== "sitemap-size";
  const unreached = unread.filter(
    ({ id, isSitemap }) => !gone.has(id) && !kept.has(id) && (areSitemapsRead || !isSitemap),
  );
  if (!run.isComplete || unreached.length === 0) return [...gone];
  const incoming = Map.groupBy(source.kind === "site" ? listOwnLinks(db) : [], (link) => link.leadsTo);
  const candidates = unreached.map(({ id, url }) => ({ id, incoming: incoming.get(url) ?? [] }));
  return [...gone, ...findOrphans(candidates, placesOn, loss)];
}

function listOwnLinks(db: ObjectDb): { url: string; leadsTo: string | null; placeCount: number }[] {
  return db
    .select({ url: links.url, leadsTo: links.leadsTo, placeCount: links.placeCount })
    .from(links)
    .where(and(isNotNull(links.leadsTo), isNull(links.leftAt), eq(links.isIgnored, false)))
    .all();
}

/** The watched links that would lose all their places. */
function listLeaving(db: ObjectDb, loss: Map<string, number>): Pick<LinkRow, "condition">[] {
  return [...amongUrls(loss.keys())].flatMap((among) =>
    db
      .select({ url: links.url, placeCount: links.placeCount, condition: links.condition })
      .from(links)
      .where(and(among, eq(links.isWatched, true)))
      .all()
      .filter(({ url, placeCount }) => placeCount === loss.get(url)),
  );
}

function* inTurn(db: ObjectDb, ids: number[]): Generator<PageRow[]> {
  for (let start = 0; start < ids.length; start += PAGES_AT_ONCE) {
    const some = listOf(ids.slice(start, start + PAGES_AT_ONCE));
    yield db.select().from(pages).where(inArray(pages.id, some)).all();
  }
}
