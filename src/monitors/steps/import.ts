// Takes over what release 0.1.0 kept of a monitor in D1. Those rows stay, and are not read again.

import { and, eq, gt, inArray, sql } from "drizzle-orm";
import { cancelCheck } from "../../checks/end.ts";
import { findCheck } from "../../checks/read.ts";
import { listOf, orm } from "../../platform/sql.ts";
import { mayCrawl } from "../../proofs/proven.ts";
import { parseAddress, withoutFragment } from "../../rules/address/address.ts";
import { findHealthRecords } from "../health-records.ts";
import { conditionOf } from "../rules/link-state.ts";
import type { Place } from "../rules/page-model.ts";
import { isOnSourceSite } from "../rules/source.ts";
import { addEvent } from "../store/events.ts";
import { addLinks, changeLinks, findLinks } from "../store/links.ts";
import { addUnreadPlaces } from "../store/pages.ts";
import { changeProgress, findProgress, firstProgress, readProgress } from "../store/progress.ts";
import { oldEvents, watches } from "../tables.ts";
import { type Step, sourceOf } from "./step.ts";

/** A link's row can hold 50 KB of places. */
const LINKS_A_QUERY = 500;
const EVENTS_A_QUERY = 5000;
/** An invocation may make a thousand queries. */
const QUERIES_A_STEP = 50;

/** True once all is taken over. A monitor that this release made has nothing to take over. */
export async function importSome(step: Step): Promise<boolean> {
  const { db } = step;
  if (!findProgress(db)) await begin(step);
  for (let query = 0; query < QUERIES_A_STEP; query++) {
    const { importing } = readProgress(db);
    if (!importing) return true;
    if ("linksAfter" in importing) await importLinks(step, importing.linksAfter);
    else await importEvents(step, importing.eventsAfter);
  }
  return false;
}

async function begin({ env, db, monitor }: Step): Promise<void> {
  const { kind, createdAt, checkId, lastRunAt, lastCheckId, readUrl, sourceError, cutShort } = monitor;
  // An open check has no record of its pages, so its work is done again.
  if (checkId !== null && (await findCheck(env, checkId))) await cancelCheck(env, checkId);
  const isRunLost = kind !== "urls" && checkId !== null && checkId === lastCheckId;
  changeProgress(db, {
    ...firstProgress(isRunLost ? Date.now() : monitor.nextRunAt),
    ...{ lastRunAt, lastCheckId, readUrl, sourceError, cutShort },
    readAt: isRunLost ? null : monitor.readAt,
    importing: { linksAfter: "" },
    needsCompleteRun: monitor.total > 0,
    firstRunEndedAt: lastRunAt !== null && (monitor.total > 0 || !isRunLost) ? createdAt : null,
  });
}

async function importLinks(step: Step, after: string): Promise<void> {
  const { env, db, monitor, proven } = step;
  const source = sourceOf(step);
  const isOwnRow = eq(watches.monitorId, monitor.id);
  const rows = await orm(env.DB)
    .select()
    .from(watches)
    .where(and(isOwnRow, gt(watches.url, after)))
    .orderBy(watches.url)
    .limit(LINKS_A_QUERY);
  const urls = rows.map(({ url }) => url);
  const records = await findHealthRecords(env.DB, monitor.accountId, monitor.terms.depth, urls);
  const byPage = new Map<string, Place[]>();
  for (const { url, sources } of rows) {
    for (const { page, ...place } of sources) byPage.getOrInsert(withoutFragment(page), []).push({ url, ...place });
  }
  db.transaction(() => {
    const now = Date.now();
    const added = rows.map(({ url, citedAt, sources }) => {
      return { url, citedAt: citedAt ?? undefined, label: sources.find(({ label }) => label)?.label };
    });
    addLinks(db, source, added, { now });
    addUnreadPlaces(db, source, byPage, now);
    for (const { url, watchedAt, dueAt, isDismissed, reported, seen, ...row } of rows) {
      const { history = [], suggestions = [] } = seen ?? {};
      const result = seen && {
        ...{ reason: seen.reason, evidence: seen.evidence ?? undefined, status: seen.status },
        ...{ finalUrl: seen.finalUrl, checkedAt: seen.checkedAt },
      };
      const health = { state: row.health, since: row.since, streak: records.get(url)?.health.streak ?? null };
      const isProven = reported === "link.broken" || (parseAddress(url) !== null && mayCrawl(env, proven, url));
      changeLinks(db, [url], {
        ...{ watchedAt, dueAt, isDismissed, reported, health, result, history, suggestions },
        condition: conditionOf(result, health, isProven || isOnSourceSite(source, url)),
        lookedAt: result?.checkedAt ?? 0,
        isListed: monitor.kind === "urls",
        isRegistered: true,
      });
    }
    const last = urls[LINKS_A_QUERY - 1];
    changeProgress(db, { importing: last === undefined ? { eventsAfter: [0, ""] } : { linksAfter: last } });
  });
  // From now on a time here means that the link's health has changed.
  await orm(env.DB)
    .update(watches)
    .set({ dueAt: null })
    .where(and(isOwnRow, inArray(watches.url, listOf(urls))));
}

async function importEvents(step: Step, after: [at: number, url: string]): Promise<void> {
  const { env, db, monitor } = step;
  const source = sourceOf(step);
  const rows = await orm(env.DB)
    .select()
    .from(oldEvents)
    .where(and(eq(oldEvents.monitorId, monitor.id), sql`(${oldEvents.at}, ${oldEvents.url}) > ${after}`))
    .orderBy(oldEvents.at, oldEvents.url)
    .limit(EVENTS_A_QUERY);
  db.transaction(() => {
    for (const { type, at, url, reason, error } of rows) {
      addEvent(db, { type, at, url, reason, error });
      if (type === "source.readable" || type === "source.unreadable") continue;
      if (type === "link.removed" && findLinks(db, [url]).length === 0) {
        addLinks(db, source, [{ url }], { now: at });
        changeLinks(db, [url], { leftAt: at });
      }
      changeLinks(db, [url], { newsType: type, newsAt: at });
    }
    const last = rows[EVENTS_A_QUERY - 1];
    // Their notices have been sent.
    const toldThrough = readProgress(db).toldThrough + rows.length;
    changeProgress(db, { toldThrough, importing: last && { eventsAfter: [last.at, last.url] } });
  });
}
