import { planCrawling } from "../crawls/frontier.ts";
import type { ErrandsWork } from "../jobs.ts";
import { findResting } from "../monitors/resting.ts";
import { type Env, gateOf } from "../platform/env.ts";
import type { Errand, Report } from "../probe/gate.ts";
import { provenScopes } from "../proofs/proven.ts";
import { hostOf, parseAddress } from "../rules/address/address.ts";
import { isExcluded } from "../rules/address/excludes.ts";
import { findAddressFault } from "../rules/address/guard.ts";
import { groupBy } from "../rules/groups.ts";
import type { Finding } from "../rules/verdict/reasons.ts";
import { type Result, unasked } from "../rules/verdict/result.ts";
import { findReusable } from "./answers.ts";
import { type Check, findRunningCheck } from "./check.ts";
import type { LinkBatch } from "./link-batches.ts";
import { linkErrand } from "./link-errand.ts";
import { recordReports, settled } from "./record.ts";

/** Settles the links of a batch that need no request, and hands the others to their gates. */
export async function handOverLinks({ checkId, urls }: LinkBatch, env: Env): Promise<void> {
  const { DB: db } = env;
  const [check, pending] = await Promise.all([findRunningCheck(db, checkId), stillPending(db, checkId, urls)]);
  if (!check) return;
  const proven = await provenScopes(db, check.accountId, Date.now());

  const results = new Map<string, Result>();
  const open = (some: string[]): string[] => some.filter((url) => !results.has(url));
  for (const url of pending) {
    const finding = findWithoutAsking(env, check, url);
    if (finding) results.set(url, unasked(finding, Date.now()));
  }
  const { errands: crawling, outside } = await planCrawling(env, check, proven, open(pending));
  for (const [url, result] of await findResting(env, check, proven, outside)) results.set(url, result);
  for (const [url, result] of await findReusable(db, check, proven, open(outside))) results.set(url, result);

  const byAddress = groupBy(open(outside), (url) => parseAddress(url)?.href ?? url);
  const errands = [...byAddress].map(([address, links]) => linkErrand(check, proven, address, links));
  await Promise.all([
    handOver(env, [...crawling, ...errands]),
    recordReports(
      env,
      [...results].map(([url, result]) => settled(checkId, url, result)),
    ),
  ]);
}

export async function handOverErrands({ errands }: ErrandsWork, env: Env): Promise<void> {
  await handOver(env, errands);
}

/** One gate's failure loses none of the others' reports. It fails the message afterwards, to be tried again. */
async function handOver(env: Env, errands: Errand[]): Promise<void> {
  const byHost = [...groupBy(errands, (errand) => hostOf(errand.url))];
  const calls = await Promise.allSettled(byHost.map(([host, own]) => gateOf(env, host).accept(own)));
  await recordReports(
    env,
    calls.flatMap((call): Report[] => (call.status === "fulfilled" ? call.value : [])),
  );
  const failure = calls.find((call) => call.status === "rejected");
  if (failure) throw failure.reason;
}

function findWithoutAsking(env: Env, check: Check, url: string): Finding | null {
  return isExcluded(url, check.terms.exclude) ? { reason: "excluded" } : findAddressFault(url, env.OWN_HOSTS ?? []);
}

async function stillPending(db: D1Database, checkId: string, urls: string[]): Promise<string[]> {
  const { results } = await db
    .prepare("SELECT url FROM json_each(?2) CROSS JOIN links ON check_id = ?1 AND url = value WHERE verdict IS NULL")
    .bind(checkId, JSON.stringify(urls))
    .all<{ url: string }>();
  return results.map((row) => row.url);
}
