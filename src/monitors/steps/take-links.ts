import type { Check } from "../../checks/check.ts";
import { listLinks, MOST_LINKS_A_PAGE } from "../../checks/read.ts";
import type { LinkView } from "../../contract/checks.ts";
import { transact } from "../../platform/sql.ts";
import { mayCrawl } from "../../proofs/proven.ts";
import { parseAddress } from "../../rules/address/address.ts";
import { findUnwitnessed, type Witness } from "../../rules/verdict/health.ts";
import type { Reason } from "../../rules/verdict/reasons.ts";
import type { Depth, Result } from "../../rules/verdict/result.ts";
import { findHealthRecords, storeHealthRecords } from "../health-records.ts";
import { countTests, findNewTests, resultOf } from "../rules/counting.ts";
import type { LinkResult } from "../rules/link-state.ts";
import { isPartOfSource } from "../rules/source.ts";
import { judgeHosts } from "../set-aside.ts";
import { findLinks } from "../store/links.ts";
import { takeResults } from "../store/results.ts";
import { wakeWatchers } from "../waking.ts";
import { type Step, sourceOf } from "./step.ts";
import { askWitnesses } from "./witnesses.ts";

/** What only a page's wording shows, which a monitor at depth `status` does not go by. */
const BY_WORDING: readonly Reason[] = ["error-page", "parked"];

/**
 * Takes one page of an ended check's results, first into the shared health and then into the monitor. Either is safe
 * to repeat. `next` is where the page after begins, if there is one.
 */
export async function takeLinks(
  step: Step,
  check: Check,
  { slot, after, recheckedAt }: { slot: "run" | "batch"; after?: string; recheckedAt?: number },
): Promise<{ results: LinkResult[]; next: string | null } | "waiting"> {
  const { env, db, monitor, proven } = step;
  const tester = { accountId: monitor.accountId, depth: monitor.terms.depth };
  const source = sourceOf(step);
  const links = await listLinks(env, check, { limit: MOST_LINKS_A_PAGE, after });
  const found = links.map((link) => ({ ...link, result: resultAt(tester.depth, link) }));
  const urls = links.map(({ url }) => url);
  const watched = findLinks(db, urls).filter((link) => link.isWatched);
  const remembered = new Map(watched.map(({ url, health }) => [url, health]));
  const records = await findHealthRecords(env.DB, tester.accountId, tester.depth, [...remembered.keys()]);
  const tests = findNewTests(
    found.filter(({ url }) => remembered.has(url)),
    records,
  );

  const silent = findUnwitnessed(tests).map(({ url }) => url);
  // A run's own source has answered, or it would have no links.
  const sourceRead: Witness[] = [{ status: check.finalUrl === null ? null : 200, checkedAt: check.createdAt }];
  const witnesses = slot === "run" ? sourceRead : silent.length > 0 ? await askWitnesses(step, slot, silent) : [];
  if (witnesses === "waiting") return witnesses;

  const now = Date.now();
  const counted = countTests(tester, tests, { witnesses, remembered });
  const changed = counted.flatMap(({ url, health }) => {
    const before = records.get(url);
    return before && before.health.state !== health.state ? url : [];
  });
  await transact(env.DB, [...storeHealthRecords(env.DB, counted), ...wakeWatchers(env.DB, changed, monitor.id, now)]);
  for (const record of counted) records.set(record.url, record);

  const results = found.map(({ url, result, suggestions }): LinkResult => {
    const sawFragments = check.terms.depth === "content" || (slot === "run" && isPartOfSource(source, url));
    return { url, result, suggestions, shared: records.get(url), sawFragments };
  });
  const isProven = (url: string): boolean => parseAddress(url) !== null && mayCrawl(env, proven, url);
  db.transaction(() => takeResults(db, results, { source, isRun: slot === "run", isProven, recheckedAt, now }));
  await judgeHosts(env, counted, now);
  return { results, next: links[MOST_LINKS_A_PAGE - 1]?.url ?? null };
}

/** A test that read a page only to find a section must not judge it by its wording. */
function resultAt(depth: Depth, link: LinkView): Result {
  const isOverruled = depth === "status" && link.depth === "content" && BY_WORDING.includes(link.reason);
  return { ...resultOf(link), ...(isOverruled && { reason: "ok", evidence: undefined }) };
}
