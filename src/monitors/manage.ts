/** What a customer can do to a monitor. */

import type { Account } from "../accounts/accounts.ts";
import { cancelCheck } from "../checks/end.ts";
import type { Subject } from "../checks/start.ts";
import { MONITOR_LIMITS, SCHEDULE_MS, type Schedule } from "../contract/monitors.ts";
import { Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { randomId } from "../platform/ids.ts";
import { mayCrawl, provenScopes, requireProof } from "../proofs/proven.ts";
import { hostOf, withoutFragment } from "../rules/address/address.ts";
import { expireCheck } from "./finish-work.ts";
import type { Monitor, MonitorTerms } from "./monitor.ts";
import { earliestRunAt } from "./start-work.ts";
import { tendMonitor } from "./tend.ts";
import { noteTrend } from "./trend.ts";
import { addWatches, requireWatchQuota } from "./watch-list.ts";

const WEEKLY_AT_MOST = "Without proof of control, a page is read weekly at most.";

export interface NewMonitor {
  name?: string;
  subject: Subject;
  terms: MonitorTerms;
  schedule: Schedule;
}

/** Starts its first run, and returns its id. */
export async function createMonitor(env: Env, account: Account, monitor: NewMonitor): Promise<string> {
  const { DB: db } = env;
  const { subject, terms, schedule } = monitor;
  const { kind } = subject;
  const target = subject.kind === "urls" ? null : withoutFragment(subject.target);
  const links = subject.kind === "urls" ? [...new Map(subject.links.map((link) => [link.url, link])).values()] : [];
  if (subject.kind === "site") await requireProof(env, account.id, subject.target);
  await requireScheduleAllowed(env, { accountId: account.id, kind, target, schedule });
  await requireWatchQuota(db, account, subject.kind === "urls" ? links.length : 1);

  const id = randomId("mon");
  const now = Date.now();
  const name = monitor.name ?? target ?? "List of links";
  const [created] = await db.batch([
    db
      .prepare(
        `INSERT OR IGNORE INTO monitors
           (id, account_id, name, kind, target, terms, schedule, report_token, badge_token, created_at, wake_at, next_run_at)
         SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?10, ?10
         WHERE (SELECT count(*) FROM monitors WHERE account_id = ?2 AND is_deleted = 0) < ${MONITOR_LIMITS.monitorsPerAccount}`,
      )
      .bind(id, account.id, name, kind, target, JSON.stringify(terms), schedule, randomId("rep"), randomId("bdg"), now),
    ...addWatches(db, id, links, now),
  ]);
  if (!created?.meta.changes) throw await explainRefusal(db, account.id, kind === "page" ? target : null);
  if (kind === "urls") await noteTrend(db, id, now).run();
  await tendMonitor(env, id);
  return id;
}

export type MonitorChanges = Partial<Pick<Monitor, "name" | "schedule"> & Omit<MonitorTerms, "depth">>;

/** New terms hold from the next run or test on. */
export async function changeMonitor(env: Env, monitor: Monitor, changes: MonitorChanges): Promise<void> {
  const { name = monitor.name, schedule = monitor.schedule, ...terms } = changes;
  let { nextRunAt } = monitor;
  if (schedule !== monitor.schedule) {
    await requireScheduleAllowed(env, { ...monitor, schedule });
    if (monitor.lastRunAt !== null) nextRunAt = monitor.lastRunAt + SCHEDULE_MS[schedule];
  }
  await env.DB.prepare(
    `UPDATE monitors SET name = ?2, schedule = ?3, terms = json_patch(terms, ?4),
       next_run_at = iif(schedule = ?3, next_run_at, ?5), wake_at = min(wake_at, ?5)
     WHERE id = ?1`,
  )
    .bind(monitor.id, name, schedule, JSON.stringify(terms), nextRunAt)
    .run();
}

/** For when the report's address has reached someone who should no longer have it. */
export async function renewReportToken(db: D1Database, monitorId: string): Promise<void> {
  await db.prepare("UPDATE monitors SET report_token = ? WHERE id = ?").bind(randomId("rep"), monitorId).run();
}

/** A run that is under way will do. After a batch of tests that is under way, the run follows. */
export async function runMonitor(env: Env, monitor: Monitor): Promise<void> {
  const { id, kind, target, accountId, open, lastCheckId } = monitor;
  if (kind !== "urls" && open?.checkId === lastCheckId) return;
  if (kind === "site" && target !== null) await requireProof(env, accountId, target);
  const now = Date.now();
  const liftsAt = earliestRunAt(env, monitor, await provenScopes(env.DB, accountId, now));
  if (liftsAt > now) throw new Problem("over-limit", WEEKLY_AT_MOST, { limit: "weekly-reading", liftsAt });
  await env.DB.prepare("UPDATE monitors SET next_run_at = ?2, wake_at = min(wake_at, ?2) WHERE id = ?1")
    .bind(id, now)
    .run();
  await tendMonitor(env, id);
}

/** Hides the monitor and stops its requests at once. A long watch list is deleted in the background. */
export async function deleteMonitor(env: Env, { id, open, lastCheckId }: Monitor): Promise<void> {
  const { DB: db } = env;
  if (open) await cancelCheck(env, open.checkId);
  await db.batch([
    db.prepare("UPDATE monitors SET is_deleted = 1, wake_at = 0 WHERE id = ?").bind(id),
    expireCheck(db, open?.checkId ?? null),
    expireCheck(db, lastCheckId),
  ]);
  await tendMonitor(env, id);
}

async function requireScheduleAllowed(
  env: Env,
  { accountId, kind, target, schedule }: Pick<Monitor, "accountId" | "kind" | "target" | "schedule">,
): Promise<void> {
  if (kind !== "page" || target === null || SCHEDULE_MS[schedule] >= SCHEDULE_MS.weekly) return;
  if (mayCrawl(env, await provenScopes(env.DB, accountId, Date.now()), target)) return;
  throw new Problem("proof-needed", `${WEEKLY_AT_MOST} Choose weekly, or prove ${hostOf(target)} as a site.`);
}

async function explainRefusal(db: D1Database, accountId: string, page: string | null): Promise<Problem> {
  const twin = await db
    .prepare("SELECT id FROM monitors WHERE account_id = ? AND target = ? AND kind = 'page' AND is_deleted = 0")
    .bind(accountId, page)
    .first<string>("id");
  if (twin) return new Problem("conflict", `Your monitor ${twin} already watches this page.`);
  const detail = `An account has at most ${MONITOR_LIMITS.monitorsPerAccount} monitors.`;
  return new Problem("over-limit", detail, { limit: "monitors" });
}
