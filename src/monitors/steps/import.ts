// Takes over what release 0.1.0 kept of a monitor in D1. That release stored passwords in addresses, and none
// survives this, here or there.

import { and, eq, gt, inArray, lte, ne, sql } from "drizzle-orm";
import { cancelCheck } from "../../checks/end.ts";
import { findCheck } from "../../checks/read.ts";
import { listOf, orm, transact } from "../../platform/sql.ts";
import { mayCrawl } from "../../proofs/proven.ts";
import { parseAddress, withoutFragment } from "../../rules/address/address.ts";
import { scrubbed, withoutPasswords } from "../../rules/address/passwords.ts";
import { findHealthRecords } from "../health-records.ts";
import { IS_NOT_DELETED } from "../monitor.ts";
import { conditionOf } from "../rules/link-state.ts";
import type { Place } from "../rules/page-model.ts";
import { isOnSourceSite } from "../rules/source.ts";
import { addEvent } from "../store/events.ts";
import { addLinks, changeLinks, findLinks } from "../store/links.ts";
import { addUnreadPlaces } from "../store/pages.ts";
import { changeProgress, findProgress, firstProgress, readProgress } from "../store/progress.ts";
import { healthRecords, monitors, oldEvents, watches } from "../tables.ts";
import { type Step, sourceOf } from "./step.ts";

/** A link's row can hold 50 KB of places. */
const LINKS_A_QUERY = 500;
const EVENTS_A_QUERY = 5000;
/** Each takes a few of the thousand queries that an invocation may make. */
const STRETCHES_A_STEP = 80;

/** True once all is taken over. A monitor that this release made has nothing to take over. */
export async function importSome(step: Step): Promise<boolean> {
  const { db } = step;
  if (!findProgress(db)) await begin(step);
  for (let count = 0; count < STRETCHES_A_STEP; count++) {
    const { importing } = readProgress(db);
    if (!importing) return true;
    if ("linksAfter" in importing) await importLinks(step, importing.linksAfter);
    else if ("clear" in importing) await clearLinks(step, ...importing.clear);
    else await importEvents(step, importing.eventsAfter);
  }
  return false;
}

async function begin({ env, db, monitor }: Step): Promise<void> {
  const clean = scrubbed(monitor);
  const { kind, name, target, createdAt, checkId, lastRunAt, lastCheckId, readUrl, sourceError, cutShort } = clean;
  if (name !== monitor.name || target !== monitor.target) {
    // An account's pages must differ, also if only their passwords did.
    const others = and(eq(monitors.accountId, monitor.accountId), IS_NOT_DELETED, ne(monitors.id, monitor.id));
    const isTaken =
      target !== null && (await orm(env.DB).$count(monitors, and(others, eq(monitors.target, target)))) > 0;
    Object.assign(monitor, { name, target: isTaken ? `${target}#${monitor.id}` : target });
    await orm(env.DB).update(monitors).set({ name, target: monitor.target }).where(eq(monitors.id, monitor.id));
  }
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
  const stored = await orm(env.DB)
    .select()
    .from(watches)
    .where(and(eq(watches.monitorId, monitor.id), gt(watches.url, after)))
    .orderBy(watches.url)
    .limit(LINKS_A_QUERY);
  const urls = stored.map(({ url }) => url);
  const records = await findHealthRecords(env.DB, monitor.accountId, monitor.terms.depth, urls);
  const rows = stored.map((row) => ({
    ...scrubbed(row),
    streak: records.get(row.url)?.health.streak ?? null,
    // A link that loses its password gets a new row.
    isRegistered: withoutPasswords(row.url) === row.url,
  }));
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
      const health = { state: row.health, since: row.since, streak: row.streak };
      const isProven = reported === "link.broken" || (parseAddress(url) !== null && mayCrawl(env, proven, url));
      changeLinks(db, [url], {
        ...{ watchedAt, dueAt, reported, health, result, history, suggestions },
        // Two links can become one.
        ...(isDismissed && { isDismissed }),
        condition: conditionOf(result, health, isProven || isOnSourceSite(source, url)),
        lookedAt: result?.checkedAt ?? 0,
        isListed: monitor.kind === "urls",
        isRegistered: row.isRegistered,
      });
    }
    const last = urls.at(-1);
    changeProgress(db, { importing: last === undefined ? { eventsAfter: [0, ""] } : { clear: [after, last] } });
  });
}

/** Leaves of the rows that were just taken over only what `watches` is for now. */
async function clearLinks({ env, db, monitor }: Step, after: string, last: string): Promise<void> {
  const d1 = orm(env.DB);
  const isTaken = and(eq(watches.monitorId, monitor.id), gt(watches.url, after), lte(watches.url, last));
  const urls = (await d1.select({ url: watches.url }).from(watches).where(isTaken)).map(({ url }) => url);
  const records = await findHealthRecords(env.DB, monitor.accountId, monitor.terms.depth, urls);
  const hasPassword = (value: unknown): boolean => JSON.stringify(scrubbed(value)) !== JSON.stringify(value);
  const tainted = [...records.values()].filter(hasPassword).map(({ url }) => url);
  await transact(env.DB, [
    d1.delete(watches).where(and(isTaken, inArray(watches.url, listOf(urls.filter(hasPassword))))),
    d1.delete(healthRecords).where(inArray(healthRecords.url, listOf(tainted))),
    d1.update(watches).set({ dueAt: null, seen: null, sources: [] }).where(isTaken),
  ]);
  changeProgress(db, { importing: { linksAfter: last } });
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
  if (rows.length === 0 && after[1] !== "")
    await orm(env.DB).delete(oldEvents).where(eq(oldEvents.monitorId, monitor.id));
  db.transaction(() => {
    for (const { type, at, url, reason, error } of scrubbed(rows)) {
      addEvent(db, { type, at, url, reason, error });
      if (type === "source.readable" || type === "source.unreadable") continue;
      if (type === "link.removed" && findLinks(db, [url]).length === 0) {
        addLinks(db, source, [{ url }], { now: at });
        changeLinks(db, [url], { leftAt: at });
      }
      changeLinks(db, [url], { newsType: type, newsAt: at });
    }
    const last = rows.at(-1);
    // Their notices have been sent.
    const toldThrough = readProgress(db).toldThrough + rows.length;
    changeProgress(db, { toldThrough, importing: last && { eventsAfter: [last.at, last.url] } });
  });
}
