// A monitor has at most one run and one batch of tests open, so that a long list never floods the gates.

import { type Account, findAccount } from "../../accounts/accounts.ts";
import { DEFAULT_TERMS, type Terms } from "../../checks/check.ts";
import { type NewCheck, newCheckId, type Subject } from "../../checks/start.ts";
import { SCHEDULE_MS } from "../../contract/monitors.ts";
import type { Env } from "../../platform/env.ts";
import { isStopped } from "../../probe/stop.ts";
import { mayCrawl } from "../../proofs/proven.ts";
import { fragmentOf, hostOf, parseAddress } from "../../rules/address/address.ts";
import { DAY_MS, HOUR_MS } from "../../rules/limits.ts";
import type { Monitor } from "../monitor.ts";
import { isPartOfSource } from "../rules/source.ts";
import { listEarlierPages } from "../store/earlier-pages.ts";
import { noteSourceError } from "../store/events.ts";
import { changeLinks } from "../store/links.ts";
import type { LinkRow } from "../store/object-tables.ts";
import { changeProgress, readProgress } from "../store/progress.ts";
import { AT_ONCE_BELOW, LINKS_A_BATCH, listDue, listToRecheck, listUntestedSince } from "../store/schedule.ts";
import { type Step, sourceOf } from "./step.ts";

/** A run's check is replaced by the next one's. This is for when none comes. */
const KEEP_CHECKS_MS = 2 * SCHEDULE_MS.monthly;

export interface Pause {
  why: string;
  until: number;
}

/** A check that the monitor has noted, and that is still to be started. */
interface Opened {
  slot: "run" | "batch";
  check: NewCheck;
}

/** Opens a run or a batch, or both, if they are due and nothing is in the way. */
export async function openChecks(
  step: Step,
  which: "all" | "urgent" | "none",
): Promise<{ opened: Opened[]; pause: Pause | null }> {
  const { env, db, monitor } = step;
  const now = Date.now();
  const [account, stopped] = await Promise.all([findAccount(env.DB, monitor.accountId), isStopped(env.DB)]);
  const obstacle = findObstacle(account, stopped, now);
  const ownPause = monitor.isPaused ? { why: "You have paused this monitor.", until: now + 30 * DAY_MS } : null;
  if (obstacle || !account) {
    // A limit is worth telling of only while it holds something up.
    const isHeldUp = readProgress(db).nextRunAt <= now || listDue(db, now, 1).length + listToRecheck(db, 1).length > 0;
    return { opened: [], pause: ownPause ?? (isHeldUp ? obstacle : null) };
  }
  if (which === "none") return { opened: [], pause: ownPause };

  const { run, batch, nextRunAt } = readProgress(db);
  const opened = !run && !batch && !ownPause && nextRunAt <= now ? openRun(step, now) : [];
  if (!batch) {
    const { today, stored } = roomOf(account);
    const limit = Math.min(LINKS_A_BATCH, today, stored);
    const isUrgentOnly = which === "urgent" || readProgress(db).run !== null;
    // A run that has just been opened tests whatever it finds due.
    const dueBy = ownPause || opened.length > 0 ? -1 : isUrgentOnly ? AT_ONCE_BELOW : now;
    opened.push(...openBatch(step, { limit, dueBy, now }));
  }
  return { opened, pause: ownPause };
}

/** Without proof of control, a page is read weekly at most, also when a proven address redirects to it. */
export function earliestRunAt(
  env: Env,
  { kind, target, readAt, readUrl }: Pick<Monitor, "kind" | "target" | "readAt" | "readUrl">,
  proven: string[],
): number {
  const addresses = kind === "page" ? [target, readUrl] : [target];
  const isForeign = addresses.some((url) => url !== null && !mayCrawl(env, proven, url));
  return isForeign && readAt !== null ? readAt + SCHEDULE_MS.weekly : 0;
}

/** Each run tests the links on the customer's own hosts. This makes due those that it did not come to. */
export function makeOwnLinksDue(step: Step, runAt: number, { withSource }: { withSource: boolean }): void {
  const { env, db, proven } = step;
  const source = sourceOf(step);
  const hosts = [...proven, ...(env.OWN_HOSTS ?? [])].map((scope) => scope.replace(/^\.|:\d+$/g, ""));
  const own = listUntestedSince(db, runAt, hosts).filter(({ url, result }) => {
    if (!parseAddress(url) || !mayCrawl(env, proven, url)) return false;
    return !isPartOfSource(source, url) || (withSource && result?.reason !== "robots");
  });
  const urls = own.map(({ url }) => url);
  changeLinks(db, urls, { dueAt: 0 });
}

export function checkFor({ monitor }: Step, subject: Subject, terms: Partial<Terms> = {}): NewCheck & { id: string } {
  return {
    id: newCheckId(),
    accountId: monitor.accountId,
    subject,
    terms: { ...DEFAULT_TERMS, ...monitor.terms, monitorId: monitor.id, ...terms },
    keepMs: KEEP_CHECKS_MS,
  };
}

/** How many links a check of the account's can hold just now. A tenth of the day's quota is left for checks on demand. */
function roomOf({ quotas, used }: Account): { today: number; stored: number } {
  return {
    today: Math.ceil(quotas.dailyLinks * 0.9) - used.dailyLinks,
    stored: quotas.storedLinks - used.storedLinks,
  };
}

function findObstacle(account: Account | null, stopped: boolean, now: number): Pause | null {
  if (stopped) return { why: "The service's operator has stopped all requests for now.", until: now };
  const pause = (why: string): Pause => ({ why, until: now + HOUR_MS });
  if (!account || account.isSuspended) return pause("The account is suspended.");
  const { today, stored } = roomOf(account);
  if (today <= 0) return pause("The monitors' share of the account's links for today is used up.");
  return stored > 0 ? null : pause("The account's storage is full. Delete old checks.");
}

/** A list has no source to read, and another source may have to wait. */
function openRun(step: Step, now: number): Opened[] {
  const { env, db, monitor, proven } = step;
  const { kind, target } = monitor;
  const progress = readProgress(db);
  const started = { lastRunAt: now, nextRunAt: now + SCHEDULE_MS[monitor.schedule] };
  if (kind === "urls" || target === null) {
    changeProgress(db, started);
    makeOwnLinksDue(step, now, { withSource: false });
    return [];
  }
  const isUnproven = kind === "site" && !mayCrawl(env, proven, target);
  if (isUnproven && !progress.awaitsProof) {
    const error = `You have no current proof for ${hostOf(target)}, so the site is not crawled.`;
    noteSourceError(db, sourceOf(step), error, now);
    changeProgress(db, { nextRunAt: now + DAY_MS });
    return [];
  }
  const earliest = earliestRunAt(env, { ...monitor, ...progress }, proven);
  if (earliest > now) {
    // A site is looked at daily, since its proof may come at any time.
    changeProgress(db, { nextRunAt: isUnproven ? Math.min(earliest, now + DAY_MS) : earliest });
    return [];
  }
  const check = checkFor(step, { kind: isUnproven ? "page" : kind, target });
  const run = { id: check.id, openedAt: now, isStarted: false };
  changeProgress(db, { ...started, readAt: now, lastCheckId: check.id, awaitsProof: isUnproven, run });
  const earlierPages = check.subject.kind === "site" ? listEarlierPages(db, started.nextRunAt) : [];
  return [{ slot: "run", check: { ...check, earlierPages } }];
}

function openBatch(step: Step, { limit, dueBy, now }: { limit: number; dueBy: number; now: number }): Opened[] {
  const { db, monitor } = step;
  const source = sourceOf(step);
  const rechecks = listToRecheck(db, limit);
  const isRecheck = rechecks.length > 0;
  const due = isRecheck ? rechecks : listTestable(step, dueBy, limit);
  // A run sees its own pages' sections at any depth, so a test that stands in for it must read the page too.
  const needsReading = ({ url }: LinkRow): boolean =>
    monitor.terms.depth === "status" && fragmentOf(url) !== "" && isPartOfSource(source, url);
  const [first] = due;
  if (!first) return [];
  const isDeeper = needsReading(first);
  const links = due
    .filter((link) => needsReading(link) === isDeeper)
    .map(({ url, citedAt }) => ({ url, citedAt: citedAt ?? undefined }));
  const terms: Partial<Terms> = isDeeper ? { depth: "content", maxAge: 0 } : isRecheck ? { maxAge: 0 } : {};
  const check = checkFor(step, { kind: "urls", links }, terms);
  const batch = { id: check.id, openedAt: now, isStarted: false, isRecheck };
  changeProgress(db, { batch, ...(monitor.kind === "urls" && { lastCheckId: check.id }) });
  return [{ slot: "batch", check }];
}

/** While a site's proof has lapsed, its own links wait for the next crawl. */
function listTestable(step: Step, dueBy: number, limit: number): LinkRow[] {
  const { env, db, monitor, proven } = step;
  const isOffLimits = ({ url, leadsTo }: LinkRow): boolean =>
    monitor.kind === "site" && leadsTo !== null && !mayCrawl(env, proven, url);
  for (;;) {
    const due = listDue(db, dueBy, limit);
    const waiting = due.filter(isOffLimits).map(({ url }) => url);
    if (waiting.length === 0) return due;
    changeLinks(db, waiting, { dueAt: null });
  }
}
