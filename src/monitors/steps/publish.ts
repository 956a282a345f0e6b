// Brings D1's copy of a monitor up to date. What is unpublished is known from the object's own rows, so none is lost.

import { and, eq, exists, inArray, isNotNull, notExists, sql } from "drizzle-orm";
import type { Change } from "../../notices/changes.ts";
import { announceSummaries } from "../../notices/digests/summaries.ts";
import { addNotices, type NewNotice } from "../../notices/notices.ts";
import { chunks } from "../../platform/chunks.ts";
import { insertSelect, listOf, orm, QUERY_LIMIT, rowsOf, transact } from "../../platform/sql.ts";
import { DAY_MS, HOUR_MS } from "../../rules/limits.ts";
import { roomToWatch } from "../quota.ts";
import { listEventsAfter } from "../store/events.ts";
import { changeLinks, listToRegister, readTally } from "../store/links.ts";
import type { EventRow } from "../store/object-tables.ts";
import { changeProgress, readProgress } from "../store/progress.ts";
import { findNextBatch, listToRecheck } from "../store/schedule.ts";
import { monitorSummaries, monitors, type Published, watches } from "../tables.ts";
import { noteTrend } from "../trend.ts";
import { LOOK_AGAIN_MS } from "../waking.ts";
import type { Pause } from "./open-checks.ts";
import type { Step } from "./step.ts";

/** Small enough that D1's one writer is never held for long. */
const ROWS_AT_ONCE = 2000;

/** Gives each link that the source holds its row in `watches`, as far as the quota allows, and takes the others' away. */
export async function registerLinks({ env, db, monitor }: Step): Promise<void> {
  const d1 = orm(env.DB);
  const isOwn = eq(watches.monitorId, monitor.id);
  const nextOf = (isWanted: boolean): [url: string, watchedAt: number, isDismissed: boolean][] => {
    const links = listToRegister(db, isWanted, ROWS_AT_ONCE);
    const [rows = []] = chunks(
      links.map((link): [string, number, boolean] => [link.url, link.watchedAt, link.isDismissed]),
      QUERY_LIMIT,
    );
    return rows;
  };
  for (let rows = nextOf(false); rows.length > 0; rows = nextOf(false)) {
    const urls = rows.map(([url]) => url);
    await d1.delete(watches).where(and(isOwn, inArray(watches.url, listOf(urls))));
    changeLinks(db, urls, { isRegistered: false });
  }
  for (let rows = nextOf(true); rows.length > 0; rows = nextOf(true)) {
    const row = {
      monitorId: monitor.id,
      url: sql`value ->> 0`,
      watchedAt: sql`value ->> 1`,
      isDismissed: sql`value ->> 2`,
    };
    const isNew = notExists(
      d1
        .select({ url: watches.url })
        .from(watches)
        .where(and(isOwn, eq(watches.url, row.url))),
    );
    const fitting = sql`(SELECT value FROM ${rowsOf(rows)} WHERE ${isNew} LIMIT ${roomToWatch(env.DB, monitor.accountId)})`;
    const [, admitted] = await d1.batch([
      insertSelect(env.DB, watches, row, { from: fitting }),
      d1
        .select({ url: watches.url })
        .from(watches)
        .where(and(isOwn, inArray(watches.url, listOf(rows.map(([url]) => url))))),
    ]);
    const urls = admitted.map(({ url }) => url);
    changeLinks(db, urls, { isRegistered: true });
    if (urls.length < rows.length) return;
  }
}

/** The counts, the trend and the state change together, so that no two pages can differ. */
export async function publish(
  step: Step,
  { pause, hasFailed }: { pause: Pause | null; hasFailed: boolean },
): Promise<void> {
  const { env, db, monitor } = step;
  const d1 = orm(env.DB);
  const now = Date.now();
  await publishNotices(step);
  const tally = readTally(db);
  // A list has no run to end but its first tests.
  const isListTested = monitor.kind === "urls" && tally.counts.total > 0 && tally.lists.untested === 0;
  if (isListTested && readProgress(db).firstRunEndedAt === null) changeProgress(db, { firstRunEndedAt: now });

  const { run, batch, ...progress } = readProgress(db);
  const { nextRunAt, lastRunAt, lastCheckId, readAt, readUrl, sourceError } = progress;
  const { awaitsProof, firstRunEndedAt, missingLinks, unreadPages, pagesLeft } = progress;
  const published: Published = { ...tally, awaitsProof, firstRunEndedAt, missingLinks, unreadPages, pagesLeft };
  const cutShort = listToRegister(db, true, 1).length > 0 ? "quota" : progress.cutShort;
  const next = findNextBatch(db);
  const usualAt = pause?.until ?? Math.min(nextRunAt, next?.dueAt ?? nextRunAt);
  // A recheck does not wait for the customer's own pause to end.
  const dueAt = listToRecheck(db, 1).length > 0 ? Math.min(usualAt, now + (pause ? HOUR_MS : 0)) : usualAt;
  const isOverdue = now - (progress.faultSince ?? now) >= DAY_MS;
  const wakeAt = run || batch || hasFailed ? now + LOOK_AGAIN_MS : dueAt;
  const hasWakeUps = exists(
    d1
      .select({ url: watches.url })
      .from(watches)
      .where(and(eq(watches.monitorId, monitor.id), isNotNull(watches.dueAt))),
  );
  const summary = { published, dueLinks: next?.size ?? 0 };
  await transact(env.DB, [
    d1
      .update(monitors)
      .set({
        ...{ nextRunAt, lastRunAt, lastCheckId, readAt, readUrl, sourceError, cutShort },
        checkId: run?.id ?? batch?.id ?? null,
        pause: pause?.why ?? (isOverdue ? "Trouble on our side keeps us from reading the source." : null),
        wakeAt: sql`iif(${monitors.isDeleted} OR ${hasWakeUps}, 0, ${wakeAt})`,
      })
      .where(eq(monitors.id, monitor.id)),
    d1
      .insert(monitorSummaries)
      .values({ monitorId: monitor.id, ...summary })
      .onConflictDoUpdate({ target: monitorSummaries.monitorId, set: summary }),
    ...noteTrend(env.DB, monitor.id, tally, now),
    ...(firstRunEndedAt === null ? [] : [announceSummaries(env.DB, { monitorId: monitor.id })]),
  ]);
}

/** A notice's key names its event, so one that is sent twice is stored once. */
async function publishNotices({ env, db, monitor }: Step): Promise<void> {
  for (;;) {
    const [events = []] = chunks(listEventsAfter(db, readProgress(db).toldThrough, ROWS_AT_ONCE), QUERY_LIMIT);
    const last = events.at(-1);
    if (!last) return;
    const notices = events.flatMap((event): NewNotice[] => {
      const change = changeOf(event);
      const about = { key: `${monitor.id} ${event.id}`, accountId: monitor.accountId, monitorId: monitor.id };
      return change ? [{ ...change, ...about }] : [];
    });
    if (notices.length > 0) await addNotices(env.DB, notices);
    changeProgress(db, { toldThrough: last.id });
  }
}

/** Whoever takes a link out needs no telling. */
function changeOf({ type, url, reason, status, error }: EventRow): Change | null {
  if (type === "source.unreadable") return { type, data: { target: url, error: error ?? "" } };
  if (type === "source.readable") return { type, data: { target: url } };
  return type === "link.removed" || reason === null ? null : { type, data: { url, reason, status } };
}
