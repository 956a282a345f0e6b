/** Sets aside a host that turns us away throughout, and asks it once a month whether that has changed. */

import { isStopped } from "../checks/halts.ts";
import { type Env, gateOf } from "../env.ts";
import { type ErrandContext, sendErrands } from "../jobs.ts";
import { log } from "../log.ts";
import type { Errand } from "../probe/gate.ts";
import { hostOf, parseAddress } from "../rules/address.ts";
import { isOwnMachine } from "../rules/address-guard.ts";
import { groupBy } from "../rules/groups.ts";
import { HOUR_MS } from "../rules/limits.ts";
import { findHostConduct, type RefusedLink, SET_ASIDE, shouldSetAside } from "../rules/refusals.ts";
import { toResult } from "../rules/result.ts";
import type { HealthRecord } from "./health-records.ts";

const TRIALS_A_MINUTE = 20;
const LINKS_AS_EVIDENCE = 200;

/** Joins a table that is keyed by URL to the addresses on host ?1, with either scheme and any port. */
function onHost(table: "health" | "answers"): string {
  return `json_each(json_array('http://' || ?1 || '/', 'http://' || ?1 || ':', 'https://' || ?1 || '/', 'https://' || ?1 || ':'))
          CROSS JOIN ${table} ON ${table}.url >= value AND ${table}.url < value || char(1114111)`;
}

/** Takes note of what the hosts did in these tests. */
export async function judgeHosts(env: Env, tests: HealthRecord[], now: number): Promise<void> {
  const { DB: db } = env;
  const telling = tests.flatMap(({ url, result }) => {
    const did = findHostConduct(url, result);
    return did && !isOwnMachine(url, env.OWN_HOSTS ?? []) ? { host: hostOf(url), did, at: result.checkedAt } : [];
  });
  const hosts = [...groupBy(telling, ({ host }) => host)].map(([host, own]) => ({
    host,
    refuses: own.every(({ did }) => did === "refuse"),
    at: Math.min(...own.map(({ at }) => at)),
  }));
  if (hosts.length === 0) return;

  const [, known] = await db.batch<{ host: string; since: number; refuses: number }>(
    [
      `INSERT OR IGNORE INTO refusing_hosts (host, since)
       SELECT value ->> 'host', value ->> 'at' FROM json_each(?) WHERE value ->> 'refuses'`,
      `SELECT host, since, value ->> 'refuses' AS refuses FROM json_each(?)
       CROSS JOIN refusing_hosts ON host = value ->> 'host' AND since <= value ->> 'at'`,
    ].map((sql) => db.prepare(sql).bind(JSON.stringify(hosts))),
  );
  for (const { host, since, refuses } of known?.results ?? []) {
    if (!refuses) await readmit(env, host);
    else if (now - since >= SET_ASIDE.afterMs) await weighRefusals(env, host, since, now);
  }
}

/** Any answer since the refusals began, to a monitor or to a check on demand, starts the time afresh. */
async function weighRefusals(env: Env, host: string, since: number, now: number): Promise<void> {
  const { DB: db } = env;
  const restarted = await db
    .prepare(
      `UPDATE refusing_hosts SET since = ?3 WHERE host = ?1 AND trial_at IS NULL
       AND (EXISTS (SELECT 1 FROM ${onHost("health")} WHERE host_did = 'answer' AND checked_at >= ?2)
         OR EXISTS (SELECT 1 FROM ${onHost("answers")} WHERE checked_at >= ?2))`,
    )
    .bind(host, since, now)
    .run();
  if (restarted.meta.changes > 0) return;

  const { results: refused } = await db
    .prepare(
      `SELECT health.url, health.health ->> 'state' = 'alive' AS hasWorked, account_id AS accountId
       FROM ${onHost("health")} CROSS JOIN watches ON watches.url = health.url
         CROSS JOIN monitors ON monitors.id = monitor_id
       WHERE host_did = 'refuse' AND checked_at >= ?2 GROUP BY health.url LIMIT ${LINKS_AS_EVIDENCE}`,
    )
    .bind(host, since)
    .all<RefusedLink>();
  if (!shouldSetAside(refused, now - since)) return;
  // D1 first, so that no gate is ever set aside without a trial to come.
  await db
    .prepare("UPDATE refusing_hosts SET trial_at = ? WHERE host = ? AND trial_at IS NULL")
    .bind(now + SET_ASIDE.trialEveryMs, host)
    .run();
  await gateOf(env, host).setAside(true);
  log("host-set-aside", { host });
}

async function readmit(env: Env, host: string): Promise<void> {
  await gateOf(env, host).setAside(false);
  await env.DB.prepare("DELETE FROM refusing_hosts WHERE host = ?").bind(host).run();
}

/** A trial asks for a link that somebody watches. A host that has none left is forgotten. */
export async function startTrials(env: Env, now: number): Promise<void> {
  const { DB: db } = env;
  if (await isStopped(db)) return;
  // A trial that is lost is sent again in an hour.
  const { results: due } = await db
    .prepare(
      `UPDATE refusing_hosts SET trial_at = ?1 + ${HOUR_MS}
       WHERE host IN (SELECT host FROM refusing_hosts WHERE trial_at <= ?1 LIMIT ${TRIALS_A_MINUTE}) RETURNING host`,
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
  await env.DB.prepare("UPDATE refusing_hosts SET trial_at = ? WHERE host = ?")
    .bind(now + SET_ASIDE.trialEveryMs, hostOf(url))
    .run();
}
