// What a customer can do to a monitor.

import { and, eq, lt, sql } from "drizzle-orm";
import type { Account } from "../accounts/accounts.ts";
import { planOf } from "../accounts/plans.ts";
import type { Subject } from "../checks/start.ts";
import { type MonitorPageView, SCHEDULE_MS, type Schedule } from "../contract/monitors.ts";
import { Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { randomId } from "../platform/ids.ts";
import { insertSelect, orm, transact } from "../platform/sql.ts";
import { mayCrawl, provenScopes, requireProof } from "../proofs/proven.ts";
import { hostOf, withoutFragment } from "../rules/address/address.ts";
import { figure } from "../rules/wording.ts";
import { IS_NOT_DELETED, type Monitor } from "./monitor.ts";
import { monitorOwner } from "./owner.ts";
import { findRoomToWatch, requireRoom } from "./quota.ts";
import { addressKey } from "./rules/source.ts";
import { earliestRunAt } from "./steps/open-checks.ts";
import type { ListedLink } from "./store/links.ts";
import type { DocumentEdit } from "./store/pages.ts";
import { type MonitorTerms, monitorSummaries, monitors } from "./tables.ts";
import { LOOK_AGAIN_MS } from "./waking.ts";

const WEEKLY_AT_MOST = "Without proof of control, a page is read weekly at most.";

export interface NewMonitor {
  name?: string;
  subject: Subject;
  terms: MonitorTerms;
  schedule: Schedule;
  metadata?: Record<string, string>;
  /** Lets a site that is not proven yet have its start page watched meanwhile. */
  awaitsProof?: boolean;
}

/** Starts its first run, and returns its id. */
export async function createMonitor(env: Env, { id: accountId }: Account, monitor: NewMonitor): Promise<string> {
  const { DB: db } = env;
  const { subject, schedule, metadata = {}, awaitsProof = false } = monitor;
  const { kind } = subject;
  const mayTryHttp = (subject.kind === "page" && subject.isSchemeGuessed) || undefined;
  const terms = { ...monitor.terms, mayTryHttp };
  const target = subject.kind === "urls" ? null : withoutFragment(subject.target);
  const links = subject.kind === "urls" ? [...new Map(subject.links.map((link) => [link.url, link])).values()] : [];
  if (subject.kind === "site" && !awaitsProof) await requireProof(env, accountId, subject.target);
  await requireScheduleAllowed(env, { accountId, kind, target, schedule });
  await refuseTwin(env, accountId, subject);
  requireRoom(kind === "urls" ? links.length : 1, await findRoomToWatch(db, accountId));

  const { monitors: most } = await planOf(db, accountId);
  const id = randomId("mon");
  const now = Date.now();
  const name = monitor.name ?? target ?? "List of links";
  const tokens = { reportToken: randomId("rep"), badgeToken: randomId("bdg") };
  const row = {
    id,
    accountId,
    name,
    kind,
    target,
    terms,
    schedule,
    ...tokens,
    createdAt: now,
    wakeAt: now + LOOK_AGAIN_MS,
  };
  const count = orm(db).$count(monitors, and(eq(monitors.accountId, accountId), IS_NOT_DELETED));
  const more = { monitorId: monitors.id, sourceKey: target && `${accountId} ${kind} ${addressKey(target)}`, metadata };
  const [created] = await orm(db)
    .batch([
      insertSelect(db, monitors, { ...row, nextRunAt: now }, { where: lt(count, most) }),
      insertSelect(db, monitorSummaries, more, { from: monitors, where: eq(monitors.id, id) }),
    ])
    .catch(async (error: unknown) => {
      // The same request may have won a race for the source.
      await refuseTwin(env, accountId, subject);
      throw error;
    });
  if (created.meta.changes === 0) {
    const detail = `Your plan has room to watch ${figure(most)} sites, pages and lists together. Delete one first.`;
    throw new Problem("over-limit", detail, { limit: "monitors" });
  }
  await monitorOwner(env, id)
    .create({ links, awaitsProof: awaitsProof && kind === "site" })
    .catch(async (error: unknown) => {
      // Without its links it would be in the way of the caller's next attempt.
      await deleteMonitor(env, { id });
      throw error;
    });
  return id;
}

/** The account's monitor of the same page or site, however it was typed. A list has none, since lists are edited. */
export async function findTwin(env: Env, accountId: string, subject: Subject): Promise<string | null> {
  if (subject.kind === "urls") return null;
  const others = await orm(env.DB)
    .select({ id: monitors.id, target: monitors.target, readUrl: monitors.readUrl })
    .from(monitors)
    .where(and(eq(monitors.accountId, accountId), IS_NOT_DELETED, eq(monitors.kind, subject.kind)));
  const isSame = (url: string | null): boolean => url !== null && addressKey(url) === addressKey(subject.target);
  return others.find(({ target, readUrl }) => isSame(target) || isSame(readUrl))?.id ?? null;
}

export type MonitorChanges = Partial<
  Pick<Monitor, "name" | "schedule" | "metadata"> & MonitorTerms & { paused: boolean }
>;

/** Exclude patterns hold at once, and other terms from the next run or test on. */
export async function changeMonitor(env: Env, monitor: Monitor, changes: MonitorChanges): Promise<void> {
  // Only what is given is written, so that two changes at once both hold.
  const { name, schedule, metadata, paused: isPaused, ...terms } = changes;
  const isRescheduled = schedule !== undefined && schedule !== monitor.schedule;
  const changed = { schedule: isRescheduled, exclude: terms.exclude !== undefined };
  if (isRescheduled) await requireScheduleAllowed(env, { ...monitor, schedule });
  const db = orm(env.DB);
  await transact(env.DB, [
    db
      .update(monitors)
      .set({ name, schedule, terms: sql`json_patch(${monitors.terms}, ${JSON.stringify(terms)})` })
      .where(eq(monitors.id, monitor.id)),
    db
      .update(monitorSummaries)
      .set({ monitorId: monitor.id, metadata, isPaused })
      .where(eq(monitorSummaries.monitorId, monitor.id)),
  ]);
  await monitorOwner(env, monitor.id).applySettings(changed);
}

/** All of it or none. A URL that is in both lists stays, with its history. */
export async function editList(
  env: Env,
  monitor: Monitor,
  edit: { add: ListedLink[]; remove: string[] },
): Promise<void> {
  const { id, kind, accountId } = monitor;
  if (kind !== "urls") {
    throw new Problem("conflict", `This monitor's links come from its ${kind}. Use exclude, or dismiss a link.`);
  }
  const room = await findRoomToWatch(env.DB, accountId);
  requireRoom(await monitorOwner(env, id).editList({ ...edit, room }), room);
}

/** All of it or none. Returns the documents that were put. */
export async function editDocuments(env: Env, monitor: Monitor, edit: DocumentEdit): Promise<MonitorPageView[]> {
  const room = await findRoomToWatch(env.DB, monitor.accountId);
  const { growth, documents } = await monitorOwner(env, monitor.id).editDocuments({ ...edit, room });
  requireRoom(growth, room);
  return documents;
}

/** For when the report's address has reached someone who should no longer have it. */
export async function renewReportToken(db: D1Database, monitorId: string): Promise<void> {
  await orm(db)
    .update(monitors)
    .set({ reportToken: randomId("rep") })
    .where(eq(monitors.id, monitorId));
}

/** A run that is asked for during a run follows it. A page that could not be read can be tried again at once. */
export async function runMonitor(env: Env, monitor: Monitor): Promise<void> {
  const { id, kind, target, accountId } = monitor;
  if (monitor.isPaused) throw new Problem("conflict", "The monitor is paused. Resume it first.");
  if (kind === "site" && target !== null && !monitor.awaitsProof) await requireProof(env, accountId, target);
  const now = Date.now();
  const liftsAt = earliestRunAt(env, monitor, await provenScopes(env.DB, accountId, now));
  if (liftsAt > now && monitor.sourceError === null) {
    throw new Problem("over-limit", WEEKLY_AT_MOST, { limit: "weekly-reading", liftsAt });
  }
  await monitorOwner(env, id).requestRun();
}

/** Hides the monitor and stops its requests at once. A long list of links is deleted in the background. */
export async function deleteMonitor(env: Env, { id }: Pick<Monitor, "id">): Promise<void> {
  const hide = orm(env.DB).update(monitors).set({ isDeleted: true, wakeAt: 0 }).where(eq(monitors.id, id));
  const release = orm(env.DB)
    .update(monitorSummaries)
    .set({ sourceKey: null })
    .where(eq(monitorSummaries.monitorId, id));
  await transact(env.DB, [hide, release]);
  await monitorOwner(env, id).advance();
}

async function requireScheduleAllowed(
  env: Env,
  { accountId, kind, target, schedule }: Pick<Monitor, "accountId" | "kind" | "target" | "schedule">,
): Promise<void> {
  if (kind !== "page" || target === null || SCHEDULE_MS[schedule] >= SCHEDULE_MS.weekly) return;
  if (mayCrawl(env, await provenScopes(env.DB, accountId, Date.now()), target)) return;
  throw new Problem("proof-needed", `${WEEKLY_AT_MOST} Choose weekly, or prove ${hostOf(target)} as a site.`);
}

async function refuseTwin(env: Env, accountId: string, subject: Subject): Promise<void> {
  const twin = await findTwin(env, accountId, subject);
  if (twin) throw new Problem("conflict", `Your monitor ${twin} already watches this ${subject.kind}.`);
}
