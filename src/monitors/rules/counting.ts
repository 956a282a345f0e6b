// Counts a check's results towards the health that all watchers of a link share.

import type { LinkView } from "../../contract/checks.ts";
import { hasQuery } from "../../rules/address/address.ts";
import {
  afterTest,
  findDoubtful,
  type Health,
  isCircumstantial,
  NO_HEALTH,
  nextTestAt,
  type Sign,
  signOf,
  type Test,
  type Witness,
} from "../../rules/verdict/health.ts";
import { addressesOf, type Depth, type Result } from "../../rules/verdict/result.ts";
import type { SharedHealth } from "./link-state.ts";
import { findHostConduct, nextRefusedSince } from "./refusals.ts";

export interface HealthRecord extends SharedHealth {
  url: string;
  depth: Depth;
  /** Empty for everyone. */
  owner: string;
  refusedSince: number | null;
}

/** For whom a test was made. */
export interface Tester {
  accountId: string;
  depth: Depth;
}

export interface NewTest extends Test {
  before: HealthRecord | undefined;
}

export function resultOf({ reason, evidence, status, finalUrl, redirects, checkedAt, cached }: LinkView): Result {
  return {
    reason,
    evidence: evidence ?? undefined,
    status,
    finalUrl: redirects.length > 0 ? finalUrl : undefined,
    redirects,
    checkedAt: Date.parse(checkedAt),
    cached: cached || undefined,
  };
}

/** The results that are tests of their links, and have not been counted yet. A recalled result is its record's own. */
export function findNewTests(results: Pick<Test, "url" | "result">[], records: Map<string, HealthRecord>): NewTest[] {
  return results
    .map(({ url, result }) => ({ url, result, before: records.get(url) }))
    .filter(({ result, before }) => !isCircumstantial(result) && result.checkedAt > (before?.result.checkedAt ?? 0));
}

/** `remembered` has the monitor's own copy of each health, for a link that was away or was watched at another depth. */
export function countTests(
  tester: Tester,
  tests: NewTest[],
  { witnesses, remembered }: { witnesses: Witness[]; remembered: Map<string, Health> },
): HealthRecord[] {
  const doubtful = findDoubtful(tests, witnesses);
  return tests.map((test) => {
    const before = test.before ?? { health: remembered.get(test.url) ?? NO_HEALTH, owner: "", refusedSince: null };
    return recordTest(tester, test, before, doubtful.has(test) ? "nothing" : signOf(test.result));
  });
}

/** The record after one more test. */
export function recordTest(
  { accountId, depth }: Tester,
  { url, result: { cached: _, ...result } }: Pick<Test, "url" | "result">,
  before: Pick<HealthRecord, "health" | "owner" | "refusedSince">,
  sign: Sign,
): HealthRecord {
  const health = afterTest(before.health, sign, result.checkedAt);
  const owner = before.owner || (mayHoldSecret(url, result) ? accountId : "");
  const refusedSince = nextRefusedSince(before.refusedSince, findHostConduct(url, result), result.checkedAt);
  return { url, depth, owner, health, result, dueAt: nextTestAt(health, result), refusedSince };
}

export function mayHoldSecret(url: string, result: Result): boolean {
  return addressesOf(url, result).some(hasQuery);
}
