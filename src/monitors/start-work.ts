import { type Account, findAccount } from "../accounts/accounts.ts";
import type { NewLink } from "../checks/check.ts";
import { DEFAULT_TERMS } from "../checks/check.ts";
import { newCheckId, type Subject, startCheck } from "../checks/start.ts";
import { SCHEDULE_MS } from "../contract/monitors.ts";
import type { Env } from "../platform/env.ts";
import { isStopped } from "../probe/stop.ts";
import { mayCrawl, provenScopes } from "../proofs/proven.ts";
import { hostOf } from "../rules/address/address.ts";
import { DAY_MS, HOUR_MS } from "../rules/limits.ts";
import { noteSource } from "./events.ts";
import { expireCheck } from "./finish-work.ts";
import type { Monitor } from "./monitor.ts";
import { LINKS_A_BATCH, LOOK_AGAIN_MS, sleepUntilDue, wakeAt } from "./waking.ts";
import { hostKeyOf } from "./watch-list.ts";

/** A run's check is replaced by the next one's. This is for when none comes. */
const KEEP_RUN_MS = 2 * SCHEDULE_MS.monthly;

/** Starts an idle monitor's run or its next batch of tests, or has it sleep until one of them is due. */
export async function startWork(env: Env, monitor: Monitor): Promise<void> {
  const { DB: db } = env;
  const now = Date.now();
  const [account, stopped] = await Promise.all([findAccount(db, monitor.accountId), isStopped(db)]);
  const pause = stopped ? "The service's operator has stopped all requests for now." : findPause(account);
  if (pause !== null || !account) {
    await wakeAt(db, monitor.id, stopped ? now : now + HOUR_MS, pause).run();
    return;
  }
  if (monitor.nextRunAt <= now && (await startRun(env, monitor, now))) return;
  const { today, stored } = roomOf(account);
  const links = await listDue(db, monitor.id, now, Math.min(LINKS_A_BATCH, today, stored));
  if (links.length > 0) await openCheck(env, monitor, { kind: "urls", links }, now);
  else await sleepUntilDue(db, monitor.id).run();
}

/** Without proof of control, a page is read weekly at most, also when a proven address redirects to it. */
export function earliestRunAt(env: Env, { kind, target, readAt, readUrl }: Monitor, proven: string[]): number {
  const isForeign = [target, readUrl].some((url) => url !== null && !mayCrawl(env, proven, url));
  return kind === "page" && isForeign && readAt !== null ? readAt + SCHEDULE_MS.weekly : 0;
}

/** How many links a check of the account's can hold just now. A tenth of the day's quota is left for checks on demand. */
function roomOf({ quotas, used }: Account): { today: number; stored: number } {
  return {
    today: Math.ceil(quotas.dailyLinks * 0.9) - used.dailyLinks,
    stored: quotas.storedLinks - used.storedLinks,
  };
}

function findPause(account: Account | null): string | null {
  if (!account || account.isSuspended) return "The account is suspended.";
  const { today, stored } = roomOf(account);
  if (today <= 0) return "The monitors' share of the account's links for today is used up.";
  return stored > 0 ? null : "The account's storage is full. Delete old checks.";
}

/** Says whether the run has a check. A list has no source to read, and another source may have to wait. */
async function startRun(env: Env, monitor: Monitor, now: number): Promise<boolean> {
  const { DB: db } = env;
  const { id, kind, target } = monitor;
  const proven = await provenScopes(db, monitor.accountId, now);
  const putOff = (until: number): D1PreparedStatement =>
    db.prepare("UPDATE monitors SET next_run_at = ? WHERE id = ?").bind(until, id);
  const earliest = earliestRunAt(env, monitor, proven);

  if (kind === "urls" || target === null) {
    const ownMachine = (env.OWN_HOSTS ?? []).map((host) => host.replace(/:\d+$/, ""));
    await db.batch([makeDue(db, id, [...proven, ...ownMachine]), noteRun(db, monitor, now)]);
  } else if (kind === "site" && !mayCrawl(env, proven, target)) {
    const error = `You have no current proof for ${hostOf(target)}, so the site is not crawled.`;
    await db.batch([putOff(now + DAY_MS), ...noteSource(db, monitor, error, monitor.nextRunAt)]);
  } else if (earliest > now) {
    await putOff(earliest).run();
  } else {
    await openCheck(env, monitor, { kind, target }, now);
    return true;
  }
  return false;
}

/** With a `checkId`, only if that check has become the monitor's open one. */
function noteRun(db: D1Database, monitor: Monitor, now: number, checkId: string | null = null): D1PreparedStatement {
  return db
    .prepare("UPDATE monitors SET last_run_at = ?1, read_at = ?1, next_run_at = ?2 WHERE id = ?3 AND check_id IS ?4")
    .bind(now, now + SCHEDULE_MS[monitor.schedule], monitor.id, checkId);
}

/** Makes the links within the scopes due at once. */
function makeDue(db: D1Database, monitorId: string, scopes: string[]): D1PreparedStatement {
  const ranges = scopes.map((scope) => {
    const key = hostKeyOf(scope.replace(/^\./, ""));
    return [key, scope.startsWith(".") ? `${key}~` : key];
  });
  return db
    .prepare(
      `UPDATE watches SET due_at = 0 WHERE monitor_id = ?1 AND url IN (
         SELECT url FROM json_each(?2) CROSS JOIN watches INDEXED BY watches_by_host
         ON monitor_id = ?1 AND host_key BETWEEN value ->> 0 AND value ->> 1)`,
    )
    .bind(monitorId, JSON.stringify(ranges));
}

async function listDue(db: D1Database, monitorId: string, now: number, limit: number): Promise<NewLink[]> {
  const { results } = await db
    .prepare("SELECT url, cited_at FROM watches WHERE monitor_id = ? AND due_at <= ? ORDER BY due_at LIMIT ?")
    .bind(monitorId, now, limit)
    .all<{ url: string; cited_at: number | null }>();
  return results.map((row) => ({ url: row.url, citedAt: row.cited_at ?? undefined }));
}

/** The update is the claim: of two callers who saw the monitor idle, one starts a check. */
async function openCheck(env: Env, monitor: Monitor, subject: Subject, now: number): Promise<void> {
  const { DB: db } = env;
  const id = newCheckId();
  const isRun = subject.kind !== "urls";
  const replacesLast = subject.kind === monitor.kind;
  const [claim] = await db.batch([
    db
      .prepare(
        `UPDATE monitors SET check_id = ?2, check_started_at = ?3, taken_to = '', pause = NULL,
           wake_at = ?3 + ${LOOK_AGAIN_MS}, last_check_id = iif(?4, ?2, last_check_id)
         WHERE id = ?1 AND check_id IS NULL AND is_deleted = 0 AND last_check_id IS ?5`,
      )
      .bind(monitor.id, id, now, Number(replacesLast), monitor.lastCheckId),
    ...(isRun ? [noteRun(db, monitor, now, id)] : []),
  ]);
  if (!claim?.meta.changes) return;
  if (replacesLast) await expireCheck(db, monitor.lastCheckId).run();
  const terms = { ...DEFAULT_TERMS, ...monitor.terms, monitorId: monitor.id };
  await startCheck(env, { id, accountId: monitor.accountId, subject, terms, keepMs: KEEP_RUN_MS });
}
