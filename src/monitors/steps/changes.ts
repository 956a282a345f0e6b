// What a customer's requests do inside a monitor's object. A step follows each, and publishes it.

import { and, eq, inArray } from "drizzle-orm";
import { SCHEDULE_MS } from "../../contract/monitors.ts";
import { chunks } from "../../platform/chunks.ts";
import { listOf, orm, QUERY_LIMIT } from "../../platform/sql.ts";
import type { MonitorOwnerObject } from "../owner.ts";
import { applyExcludes, changeLinks, countGrowth, editList, listWatchedUrls } from "../store/links.ts";
import { viewPage } from "../store/page-views.ts";
import { countDocumentGrowth, deleteDocument, putDocument } from "../store/pages.ts";
import { changeProgress, readProgress } from "../store/progress.ts";
import { watches } from "../tables.ts";
import { type Step, sourceOf } from "./step.ts";

type Input<Method extends keyof MonitorOwnerObject, Index extends number = 0> = Parameters<
  MonitorOwnerObject[Method]
>[Index];

export function applySettings(step: Step, changed: Input<"applySettings">): void {
  const { db, monitor } = step;
  const { lastRunAt } = readProgress(db);
  if (changed.schedule && lastRunAt !== null)
    changeProgress(db, { nextRunAt: lastRunAt + SCHEDULE_MS[monitor.schedule] });
  if (changed.exclude) db.transaction(() => applyExcludes(db, sourceOf(step)));
}

/** A reading that failed does not count as the week's. */
export function requestRun({ db }: Step): void {
  changeProgress(db, { nextRunAt: Date.now(), ...(readProgress(db).sourceError !== null && { readAt: null }) });
}

export function changeList(step: Step, { add, remove, room }: Input<"editList">): number {
  const { db } = step;
  const growth = countGrowth(db, add, remove);
  if (growth <= room) db.transaction(() => editList(db, sourceOf(step), add, remove, Date.now()));
  return growth;
}

export function changeDocuments(
  step: Step,
  edit: Input<"editDocuments">,
): Awaited<ReturnType<MonitorOwnerObject["editDocuments"]>> {
  const { db } = step;
  const growth = countDocumentGrowth(db, edit);
  if (growth > edit.room) return { growth, documents: [] };
  const pages = db.transaction(() => {
    // In this order, a link that moves from one document to another never leaves.
    const put = edit.put.map((document) => putDocument(db, sourceOf(step), document, Date.now()));
    const kept = new Set(edit.put.map(({ id }) => id));
    for (const id of new Set(edit.remove).difference(kept)) deleteDocument(db, id, Date.now());
    return put;
  });
  return { growth, documents: pages.map((page) => viewPage(db, page)) };
}

/** D1 knows of it too, so that a digest can leave out a link that was dismissed after its notice. */
export async function dismiss(step: Step, urls: string[], { dismissed, note }: Input<"dismiss", 1>): Promise<string[]> {
  const { env, db, monitor } = step;
  const watched = listWatchedUrls(db, urls);
  for (const some of chunks(watched, QUERY_LIMIT)) {
    await orm(env.DB)
      .update(watches)
      .set({ isDismissed: dismissed })
      .where(and(eq(watches.monitorId, monitor.id), inArray(watches.url, listOf(some))));
  }
  changeLinks(db, watched, { isDismissed: dismissed, note: dismissed ? note : null });
  return watched;
}

export function recheck({ db }: Step, urls: string[]): string[] {
  const watched = listWatchedUrls(db, urls);
  changeLinks(db, watched, { recheckAt: Date.now() });
  return watched;
}
