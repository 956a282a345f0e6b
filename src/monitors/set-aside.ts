/** Sets aside a host that turns us away throughout, and asks it once a month whether that has changed. */

import { QUERY_LIMIT } from "../checks/add-links.ts";
import { isStopped } from "../checks/halts.ts";
import { type Env, gateOf } from "../env.ts";
import { type ErrandContext, sendErrands } from "../jobs.ts";
import { log } from "../log.ts";
import type { Errand } from "../probe/gate.ts";
import { hostOf, parseAddress } from "../rules/address.ts";
import { chunks } from "../rules/chunks.ts";
import { groupBy } from "../rules/groups.ts";
import { HOUR_MS } from "../rules/limits.ts";
import { findHostConduct, type RefusedLink, SET_ASIDE, shouldSetAside } from "../rules/refusals.ts";
import { toResult } from "../rules/result.ts";
import type { HealthRecord } from "./health-records.ts";

const TRIALS_A_MINUTE = 20;
const LINKS_AS_EVIDENCE = 200;
const HOSTS_A_QUERY = 100;

/** Joins a table that is keyed by URL to the addresses on host ?1, with either scheme and any port. */
function onHost(table: "health" | "answers"): string {
  const starts = ["http", "https"].flatMap((scheme) => [`'${scheme}://' || ?1 || '/'`, `'${scheme}://' || ?1 || ':'`]);
  return `json_each(json_array(${starts}))
          CROSS JOIN ${table} ON ${table}.url >= value AND ${table}.url < value || char(1114111)`;
}

/** Has the refusals of host ?1 count afresh. */
const RESTART_REFUSALS = `UPDATE health SET refused_since = NULL
  WHERE (url, depth, owner) IN (SELECT url, depth, owner FROM ${onHost("health")} WHERE refused_since)`;

/** Draws the conclusions from what the hosts did in these tests, which have been stored. */
export async function judgeHosts(env: Env, tests: HealthRecord[], now: number): Promise<void> {
  const { DB: db } = env;
  const answering = tests.filter(({ url, result }) => findHostConduct(url, result) === "answer");
  const { results: reopened } = await db
    .prepare("SELECT host FROM set_aside_hosts WHERE host IN (SELECT value FROM json_each(?))")
    .bind(JSON.stringify(answering.map(({ url }) => hostOf(url))))
    .all<{ host: string }>();
  for (const { host } of reopened) await readmit(env, host);

  const lasting = tests.flatMap(({ url, result, refusedSince: since }) => {
    const isLasting = since !== null && result.checkedAt - since >= SET_ASIDE.afterMs;
    return isLasting && findHostConduct(url, result) === "refuse" ? { host: hostOf(url), since } : [];
  });
  const suspects = [...groupBy(lasting, ({ host }) => host)].map(([host, own]) => ({
    host,
    since: Math.min(...own.map(({ since }) => since)),
  }));
  for (const chunk of chunks(suspects, { ...QUERY_LIMIT, count: HOSTS_A_QUERY })) {
    const done = await db.batch<RefusedLink>(chunk.flatMap(({ host, since }) => gatherRefusals(db, host, since)));
    for (const [index, { host }] of chunk.entries()) {
      if (shouldSetAside(done[2 * index + 1]?.results ?? [])) await setAside(env, host, now);
    }
  }
}

/** The second statement returns the links that are left after any answer, to anyone, has wiped the slate. */
function gatherRefusals(db: D1Database, host: string, since: number): D1PreparedStatement[] {
  return [
    db
      .prepare(
        `${RESTART_REFUSALS}
         AND (EXISTS (SELECT 1 FROM ${onHost("health")} WHERE has_host_answered AND checked_at >= ?2)
           OR EXISTS (SELECT 1 FROM ${onHost("answers")} WHERE checked_at >= ?2))`,
      )
      .bind(host, since),
    db
      .prepare(
        `SELECT url, checked_at - refused_since AS refusedMs, health ->> 'state' = 'alive' AS hasWorked,
           (SELECT account_id FROM watches CROSS JOIN monitors ON monitors.id = monitor_id
            WHERE watches.url = health.url LIMIT 1) AS accountId
         FROM ${onHost("health")} WHERE refusedMs >= ${SET_ASIDE.afterMs} LIMIT ${LINKS_AS_EVIDENCE}`,
      )
      .bind(host),
  ];
}

/** D1 first, so that no gate is ever set aside without a trial to come. */
async function setAside(env: Env, host: string, now: number): Promise<void> {
  await env.DB.prepare("INSERT OR IGNORE INTO set_aside_hosts (host, trial_at) VALUES (?, ?)")
    .bind(host, now + SET_ASIDE.trialEveryMs)
    .run();
  await gateOf(env, host).setAside(true);
  log("host-set-aside", { host });
}

async function readmit(env: Env, host: string): Promise<void> {
  const { DB: db } = env;
  await gateOf(env, host).setAside(false);
  await db.batch([
    db.prepare(RESTART_REFUSALS).bind(host),
    db.prepare("DELETE FROM set_aside_hosts WHERE host = ?").bind(host),
  ]);
  log("host-readmitted", { host });
}

/** A trial asks for a link that somebody watches. A host that has none left is forgotten. */
export async function startTrials(env: Env, now: number): Promise<void> {
  const { DB: db } = env;
  if (await isStopped(db)) return;
  // A trial that is lost is sent again in an hour.
  const { results: due } = await db
    .prepare(
      `UPDATE set_aside_hosts SET trial_at = ?1 + ${HOUR_MS}
       WHERE host IN (SELECT host FROM set_aside_hosts WHERE trial_at <= ?1 LIMIT ${TRIALS_A_MINUTE}) RETURNING host`,
    )
    .bind(now)
    .all<{ host: string }>();
  const trials: Errand[] = [];
  for (const { host } of due) {
    const url = parseAddress((await findTrialLink(db, host)) ?? "")?.href;
    const caller = { lane: `trial ${host}`, account: null, since: now, proven: [] };
    if (url === undefined) await readmit(env, host);
    else trials.push({ kind: "trial", key: host, url, caller });
  }
  await sendErrands(env, trials);
}

/** A link that used to work is the best witness, and then the shortest, which is likely the home page. */
function findTrialLink(db: D1Database, host: string): Promise<string | null> {
  return db
    .prepare(
      `SELECT url FROM (SELECT url, health FROM ${onHost("health")} LIMIT ${LINKS_AS_EVIDENCE})
       ORDER BY health ->> 'state' IS NOT 'alive', length(url) LIMIT 1`,
    )
    .bind(host)
    .first<string>("url");
}

/** One request, with no retry and no redirect followed. */
export async function tryHost({ url }: Errand, { env, ask }: ErrandContext): Promise<void> {
  const outcome = await ask({ url, method: "GET", read: "signs", isTrial: true });
  const now = Date.now();
  const result = toResult(url, { redirects: [], finalUrl: url, outcome }, null, now);
  if (findHostConduct(url, result) === "answer") return readmit(env, hostOf(url));
  await env.DB.prepare("UPDATE set_aside_hosts SET trial_at = ? WHERE host = ?")
    .bind(now + SET_ASIDE.trialEveryMs, hostOf(url))
    .run();
}
