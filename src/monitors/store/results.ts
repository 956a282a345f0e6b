// Takes in a check's results.

import { eq } from "drizzle-orm";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { withoutFragment } from "../../rules/address/address.ts";
import { signOf } from "../../rules/verdict/health.ts";
import type { Reason } from "../../rules/verdict/reasons.ts";
import { verdictOf } from "../../rules/verdict/result.ts";
import { afterResult, type LinkResult, nextLookAt } from "../rules/link-state.ts";
import { judgeAddresses } from "../rules/page-model.ts";
import { isIgnored as isIgnoredByAddress, isOnSourceSite, isPartOfSource, type Source } from "../rules/source.ts";
import { addEvent } from "./events.ts";
import { findLinks } from "./links.ts";
import { type LinkRow, links } from "./object-tables.ts";
import { findPagesAt } from "./pages.ts";
import type { RunNotes } from "./progress.ts";

/** Also what only a request shows, such as a redirect to an excluded address. */
const IGNORED: readonly Reason[] = ["excluded", "unsupported"];

export interface ResultsContext {
  source: Source;
  isRun: boolean;
  isProven(url: string): boolean;
  /** When the check was opened, if it tested its links afresh at the customer's request. */
  recheckedAt?: number;
  now: number;
}

/** Taking a result again changes nothing, and a link that is as before costs no write. */
export function takeResults(db: ObjectDb, results: LinkResult[], context: ResultsContext): void {
  const urls = results.map(({ url }) => url);
  const known = new Map(findLinks(db, urls).map((link) => [link.url, link]));
  for (const result of results) {
    const link = known.get(result.url);
    if (!link) continue;
    const isIgnored = IGNORED.includes(result.result.reason);
    const isTaken = link.isWatched && (link.isListed || !isIgnored);
    const changes = {
      isIgnored: isIgnored || isIgnoredByAddress(context.source, link.url),
      ...(isTaken && takeResult(db, link, result, context)),
    };
    const changed = Object.entries(changes).filter(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(link[key as keyof LinkRow]),
    );
    if (changed.length > 0) db.update(links).set(Object.fromEntries(changed)).where(eq(links.id, link.id)).run();
  }
}

function takeResult(db: ObjectDb, link: LinkRow, test: LinkResult, context: ResultsContext): Partial<LinkRow> {
  const { source, recheckedAt = 0, now } = context;
  const { url, result } = test;
  const isProven = context.isProven(url);
  const { state, news } = afterResult(link, test, { isProven, isOwn: isProven || isOnSourceSite(source, url) });
  const isNews = news !== null && !link.isDismissed;
  if (isNews) addEvent(db, { type: news, at: now, url, reason: state.result?.reason, status: state.result?.status });
  // A broken page that the crawl has no room for would otherwise never be seen to recover.
  const isLeftToRuns = isPartOfSource(source, url) && !(link.isProblem && result.reason === "over-limit");
  // Only a run reads the page at which a link arrives, and so can take it for the old one's successor.
  const hasArrived =
    context.isRun && link.leadsTo !== null && (verdictOf(result) === "ok" || result.reason === "missing-fragment");
  return {
    ...state,
    dueAt: isLeftToRuns ? null : nextLookAt(test, now),
    lookedAt: Math.max(link.lookedAt, result.checkedAt),
    ...(hasArrived && { leadsTo: withoutFragment(result.finalUrl ?? url) }),
    ...((link.recheckAt ?? 0) <= recheckedAt && { recheckAt: null }),
    ...(isNews && { newsType: news, newsAt: now }),
  };
}

/** Notes what a crawl's results show of the pages that it did not read. */
export function noteUnreadPages(db: ObjectDb, source: Source, results: LinkResult[], notes: RunNotes): void {
  const own = results.filter(({ url }) => isPartOfSource(source, url));
  const judged = own.map(({ url, result }) => judgeAddresses(url, result));
  const read = new Set(notes.read);
  for (const fate of ["gone", "kept"] as const) {
    const found = findPagesAt(db, new Set(judged.flatMap((addresses) => addresses[fate])));
    notes[fate].push(...found.flatMap(({ id, documentId }) => (documentId !== "" || read.has(id) ? [] : id)));
  }
  const forbidden = own.flatMap(({ url, result }) => (result.reason === "robots" ? withoutFragment(url) : []));
  notes.isKeptOutByRobots ||= findPagesAt(db, forbidden).length > 0;
  notes.hasGaps ||= own.some(isPassingFailure);
}

/** A page that may well be read next time. One that has failed for weeks, or turns us away, is as good as absent. */
function isPassingFailure({ result, shared }: LinkResult): boolean {
  const { reason, evidence } = result;
  // With evidence, robots.txt could not be read.
  if (reason === "checker-error" || reason === "rate-limited" || (reason === "robots" && evidence)) return true;
  return (signOf(result) === "silence" || reason === "server-error") && !isConfirmed(shared);
}

function isConfirmed(shared: LinkResult["shared"]): boolean {
  return shared?.health.state === "dead" || shared?.health.state === "unreachable";
}
