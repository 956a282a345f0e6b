/** Sets aside a host that turns us away throughout, and asks it once a month whether that has changed. */

import { findHostsAnsweredSince } from "../checks/status-records.ts";
import type { Env } from "../platform/env.ts";
import { log } from "../platform/log.ts";
import { enqueue } from "../platform/queue.ts";
import { gateOf } from "../probe/gate.ts";
import { isStopped } from "../probe/stop.ts";
import { startTasks, type Task, type TaskContext, type Tasks } from "../probe/tasks.ts";
import { hostOf, parseAddress } from "../rules/address/address.ts";
import { HOUR_MS } from "../rules/limits.ts";
import { toResult } from "../rules/verdict/result.ts";
import type { HealthRecord } from "./health-records.ts";
import { findHostConduct, SET_ASIDE, shouldSetAside } from "./refusals.ts";

declare module "../probe/tasks.ts" {
  interface Tasks {
    trial: { url: string };
  }
}

declare module "../platform/queue.ts" {
  interface Messages {
    /** A task's runner calls no gate, since gates call it. */
    "readmit-hosts": string[];
  }
}

const TRIALS_A_MINUTE = 20;
const LINKS_AS_EVIDENCE = 200;

/** Joins a table that is keyed by URL to the addresses on `host`, with either scheme and any port. */
function onHost(table: "health", host: string): string {
  const starts = ["http", "https"].flatMap((scheme) =>
    ["/", ":"].map((end) => `'${scheme}://' || ${host} || '${end}'`),
  );
  return `json_each(json_array(${starts})) AS starts
          CROSS JOIN ${table} ON ${table}.url >= starts.value AND ${table}.url < starts.value || char(1114111)`;
}

/** Has the refusals count afresh on the hosts that `selectHosts` gives as `host`. */
function restartRefusals(selectHosts: string): string {
  return `WITH hosts AS MATERIALIZED (${selectHosts})
    UPDATE health SET refused_since = NULL WHERE (url, depth, owner) IN (
      SELECT url, depth, owner FROM hosts CROSS JOIN ${onHost("health", "host")} WHERE refused_since)`;
}

/** Draws the conclusions from what the hosts did in these stored tests, in a few queries however many they are. */
export async function judgeHosts(env: Env, tests: HealthRecord[], now: number): Promise<void> {
  const { DB: db } = env;
  const answering = tests.filter(({ url, result }) => findHostConduct(url, result) === "answer");
  const { results: reopened } = await db
    .prepare("SELECT host FROM set_aside_hosts WHERE host IN (SELECT value FROM json_each(?))")
    .bind(JSON.stringify(answering.map(({ url }) => hostOf(url))))
    .all<{ host: string }>();
  await readmit(
    env,
    reopened.map(({ host }) => host),
  );

  const lasting = tests.flatMap(({ url, result, refusedSince: since }) => {
    const isLasting = since !== null && result.checkedAt - since >= SET_ASIDE.afterMs;
    return isLasting && findHostConduct(url, result) === "refuse" ? { host: hostOf(url), since } : [];
  });
  if (lasting.length === 0) return;
  const refusals = await gatherRefusals(db, lasting);
  await setAside(
    env,
    refusals.flatMap(({ host, links }) => (shouldSetAside(JSON.parse(links)) ? host : [])),
    now,
  );
}

/** By host: the refused links, as JSON, that are left after any answer, to anyone, has wiped the slate. */
async function gatherRefusals(
  db: D1Database,
  lasting: { host: string; since: number }[],
): Promise<{ host: string; links: string }[]> {
  const answered = await findHostsAnsweredSince(
    db,
    lasting.map(({ host, since }) => [host, since]),
  );
  const suspects =
    "(SELECT value ->> 'host' AS host, min(value ->> 'since') AS since, max(value ->> 'hasAnswered') AS has_answered FROM json_each(?) GROUP BY 1)";
  const [, gathered] = await db.batch<{ host: string; links: string }>(
    [
      restartRefusals(
        `SELECT host FROM ${suspects}
         WHERE EXISTS (SELECT 1 FROM ${onHost("health", "host")} WHERE has_host_answered AND checked_at >= since)
            OR has_answered`,
      ),
      `SELECT host, (
         SELECT json_group_array(json_object(
           'url', link, 'refusedMs', refused_ms, 'hasWorked', health ->> 'state' = 'alive', 'accountId', (
             SELECT account_id FROM watches CROSS JOIN monitors ON monitors.id = monitor_id WHERE url = link LIMIT 1)))
         FROM (SELECT url AS link, health, checked_at - refused_since AS refused_ms FROM ${onHost("health", "host")}
               WHERE refused_ms >= ${SET_ASIDE.afterMs} LIMIT ${LINKS_AS_EVIDENCE})
       ) AS links FROM ${suspects}`,
    ].map((sql) =>
      db.prepare(sql).bind(JSON.stringify(lasting.map((one) => ({ ...one, hasAnswered: answered.has(one.host) })))),
    ),
  );
  return gathered?.results ?? [];
}

/** D1 first, so that no gate is ever set aside without a trial to come. */
async function setAside(env: Env, hosts: string[], now: number): Promise<void> {
  if (hosts.length === 0) return;
  await env.DB.prepare("INSERT OR IGNORE INTO set_aside_hosts (host, trial_at) SELECT value, ? FROM json_each(?)")
    .bind(now + SET_ASIDE.trialEveryMs, JSON.stringify(hosts))
    .run();
  for (const host of hosts) {
    await gateOf(env, host).setAside(true);
    log("host-set-aside", { host });
  }
}

export async function readmit(env: Env, hosts: string[]): Promise<void> {
  if (hosts.length === 0) return;
  const { DB: db } = env;
  for (const host of hosts) {
    await gateOf(env, host).setAside(false);
    log("host-readmitted", { host });
  }
  const selectHosts = "SELECT value AS host FROM json_each(?)";
  await db.batch(
    [restartRefusals(selectHosts), `DELETE FROM set_aside_hosts WHERE host IN (${selectHosts})`].map((sql) =>
      db.prepare(sql).bind(JSON.stringify(hosts)),
    ),
  );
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
  const trials: Task<"trial">[] = [];
  for (const { host } of due) {
    const url = parseAddress((await findTrialLink(db, host)) ?? "")?.href;
    if (url === undefined) await readmit(env, [host]);
    else trials.push({ type: "trial", key: host, account: null, proven: [], input: { url } });
  }
  await startTasks(env, trials);
}

/** A link that used to work is the best witness, and then the shortest, which is likely the home page. */
function findTrialLink(db: D1Database, host: string): Promise<string | null> {
  return db
    .prepare(
      `SELECT url FROM (SELECT url, health FROM ${onHost("health", "?1")} LIMIT ${LINKS_AS_EVIDENCE})
       ORDER BY health ->> 'state' IS NOT 'alive', length(url) LIMIT 1`,
    )
    .bind(host)
    .first<string>("url");
}

/** One request, with no retry and no redirect followed. */
export async function tryHost({ url }: Tasks["trial"], { env, ask }: TaskContext): Promise<void> {
  const outcome = await ask({ url, method: "GET", read: "signs", isTrial: true });
  const now = Date.now();
  const result = toResult(url, { redirects: [], finalUrl: url, outcome }, null, now);
  if (findHostConduct(url, result) === "answer") return enqueue(env, "readmit-hosts", [[hostOf(url)]]);
  await env.DB.prepare("UPDATE set_aside_hosts SET trial_at = ? WHERE host = ?")
    .bind(now + SET_ASIDE.trialEveryMs, hostOf(url))
    .run();
}
