// Sets aside a host that turns us away throughout, and asks it once a month whether that has changed.

import { and, between, eq, gte, inArray, isNotNull, lte, or, type SQL, sql } from "drizzle-orm";
import { findHostsAnsweredSince } from "../checks/status-records.ts";
import type { Env } from "../platform/env.ts";
import { log } from "../platform/log.ts";
import { enqueue } from "../platform/queue.ts";
import { listOf, orm, type Statement, transact } from "../platform/sql.ts";
import { gateOf } from "../probe/gate.ts";
import { isStopped } from "../probe/stop.ts";
import { startTasks, type Task, type TaskContext } from "../probe/tasks.ts";
import { hostOf, parseAddress } from "../rules/address/address.ts";
import { HOUR_MS } from "../rules/limits.ts";
import { toResult } from "../rules/verdict/result.ts";
import type { HealthRecord } from "./rules/counting.ts";
import { findHostConduct, type RefusedLink, SET_ASIDE, shouldSetAside } from "./rules/refusals.ts";
import { healthRecords, monitors, setAsideHosts, watches } from "./tables.ts";

const TRIALS_A_MINUTE = 20;
const LINKS_AS_EVIDENCE = 200;
/** Each takes a few queries. The others have their turn with their next refusal. */
const HOSTS_AT_ONCE = 100;

declare module "../probe/tasks.ts" {
  interface Tasks {
    trial: { url: string };
  }
}

declare module "../platform/queue.ts" {
  interface Messages {
    /** A task's runner calls no gate, since gates call it. */
    "readmit-host": string;
  }
}

/** Draws the conclusions from what the hosts did in these stored tests. */
export async function judgeHosts(env: Env, tests: HealthRecord[], now: number): Promise<void> {
  const { DB: db } = env;
  const answering = tests.flatMap(({ url, result }) => (findHostConduct(url, result) === "answer" ? hostOf(url) : []));
  if (answering.length > 0) {
    const reopened = await orm(db)
      .select()
      .from(setAsideHosts)
      .where(inArray(setAsideHosts.host, listOf(answering)));
    for (const { host } of reopened) await readmit(env, host);
  }

  const refusing = new Map<string, number>();
  for (const { url, result, refusedSince: since } of tests) {
    const isLasting = since !== null && result.checkedAt - since >= SET_ASIDE.afterMs;
    if (!isLasting || findHostConduct(url, result) !== "refuse") continue;
    refusing.set(hostOf(url), Math.min(since, refusing.get(hostOf(url)) ?? since));
  }
  if (refusing.size === 0) return;
  const suspects = [...refusing].slice(0, HOSTS_AT_ONCE);
  const answered = await findHostsAnsweredSince(db, suspects);
  for (const [host, since] of suspects) {
    // Any answer, to anyone, has the refusals count afresh.
    if (answered.has(host) || (await hasAnsweredMonitor(db, host, since))) await restartRefusals(db, host);
    else if (shouldSetAside(await listRefused(db, host))) await setAside(env, host, now);
  }
}

/** A trial asks for a link that somebody watches. A host that has none left is forgotten. */
export async function startTrials(env: Env, now: number): Promise<void> {
  const { DB: db } = env;
  if (await isStopped(db)) return;
  // A trial that is lost is sent again in an hour.
  const due = await orm(db)
    .update(setAsideHosts)
    .set({ trialAt: now + HOUR_MS })
    .where(lte(setAsideHosts.trialAt, now))
    .limit(TRIALS_A_MINUTE)
    .returning();
  const trials: Task<"trial">[] = [];
  for (const { host } of due) {
    const url = await findTrialLink(db, host);
    if (url === undefined) await readmit(env, host);
    else trials.push({ type: "trial", key: host, input: { url }, account: null, proven: [] });
  }
  await startTasks(env, trials);
}

/** One request, with no retry and no redirect followed. */
export async function tryHost({ url }: Task<"trial">["input"], { env, ask }: TaskContext): Promise<void> {
  const outcome = await ask({ url, method: "GET", read: "signs", isTrial: true });
  const now = Date.now();
  const result = toResult(url, { redirects: [], finalUrl: url, outcome }, null, now);
  if (findHostConduct(url, result) === "answer") return enqueue(env, "readmit-host", [hostOf(url)]);
  await orm(env.DB)
    .update(setAsideHosts)
    .set({ trialAt: now + SET_ASIDE.trialEveryMs })
    .where(eq(setAsideHosts.host, hostOf(url)));
}

/** The health records of the addresses on a host, with either scheme and any port. */
function isOnHost(host: string): SQL | undefined {
  const starts = ["http", "https"].flatMap((scheme) => ["/", ":"].map((end) => `${scheme}://${host}${end}`));
  return or(...starts.map((start) => between(healthRecords.url, start, `${start}\u{10FFFF}`)));
}

async function hasAnsweredMonitor(db: D1Database, host: string, since: number): Promise<boolean> {
  const [answer] = await orm(db)
    .select({ url: healthRecords.url })
    .from(healthRecords)
    .where(and(isOnHost(host), eq(healthRecords.hasHostAnswered, true), gte(healthRecords.checkedAt, since)))
    .limit(1);
  return answer !== undefined;
}

function restartRefusals(db: D1Database, host: string): Statement {
  return orm(db)
    .update(healthRecords)
    .set({ refusedSince: null })
    .where(and(isOnHost(host), isNotNull(healthRecords.refusedSince)));
}

async function listRefused(db: D1Database, host: string): Promise<RefusedLink[]> {
  const refusedMs = sql<number>`${healthRecords.checkedAt} - ${healthRecords.refusedSince}`;
  const watcher = orm(db)
    .select({ accountId: monitors.accountId })
    .from(watches)
    .crossJoin(monitors)
    .where(and(eq(watches.url, healthRecords.url), eq(monitors.id, watches.monitorId)))
    .limit(1);
  const rows = await orm(db)
    .select({ url: healthRecords.url, health: healthRecords.health, refusedMs, accountId: sql<string>`${watcher}` })
    .from(healthRecords)
    .where(and(isOnHost(host), gte(refusedMs, SET_ASIDE.afterMs)))
    .limit(LINKS_AS_EVIDENCE);
  return rows.map(({ health, ...link }) => ({ ...link, hasWorked: health.state === "alive" }));
}

/** D1 first, so that no gate is ever set aside without a trial to come. */
async function setAside(env: Env, host: string, now: number): Promise<void> {
  await orm(env.DB)
    .insert(setAsideHosts)
    .values({ host, trialAt: now + SET_ASIDE.trialEveryMs })
    .onConflictDoNothing();
  await gateOf(env, host).setAside(true);
  log("host-set-aside", { host });
}

export async function readmit(env: Env, host: string): Promise<void> {
  await gateOf(env, host).setAside(false);
  log("host-readmitted", { host });
  await transact(env.DB, [
    restartRefusals(env.DB, host),
    orm(env.DB).delete(setAsideHosts).where(eq(setAsideHosts.host, host)),
  ]);
}

/** A link that used to work is the best one to ask, and then the shortest, which is likely the home page. */
async function findTrialLink(db: D1Database, host: string): Promise<string | undefined> {
  const links = await orm(db)
    .select({ url: healthRecords.url, health: healthRecords.health })
    .from(healthRecords)
    .where(isOnHost(host))
    .limit(LINKS_AS_EVIDENCE);
  const rankOf = ({ health }: (typeof links)[number]): number => Number(health.state !== "alive");
  const [best] = links.sort((a, b) => rankOf(a) - rankOf(b) || a.url.length - b.url.length);
  return parseAddress(best?.url ?? "")?.href;
}
