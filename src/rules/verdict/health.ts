/** A link's health: what its tests add up to over time, when it is tested next, and what is worth telling. */

import { domainOf, hostOf } from "../address/address.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../limits.ts";
import { isEdgeFailure } from "./answer.ts";
import { type Result, verdictOf } from "./result.ts";

export const HEALTH_STATES = ["alive", "failing", "dead", "unreachable"] as const;
export type HealthState = (typeof HEALTH_STATES)[number];

export const HEALTH = {
  retestAliveMs: 7 * DAY_MS,
  /** The least time between two failures that both count. */
  failureGapMs: 3 * DAY_MS,
  failuresInARow: 3,
  retestUnreachableMs: 30 * DAY_MS,
  /** After a fault of ours kept a test or a run from being made. */
  retestAfterFaultMs: 6 * HOUR_MS,
  /** Another site's answer this near to a silence shows that our own network was working. */
  witnessMs: 5 * MINUTE_MS,
} as const;

/** What one test says about a link's health. */
export type Sign = "success" | "failure" | "silence" | "nothing";

export interface Health {
  /** Null until a test has counted. */
  state: HealthState | null;
  since: number | null;
  /** The latest counted tests of one kind, since the last success. */
  streak: { of: "failure" | "silence"; length: number; lastAt: number } | null;
}

export const NO_HEALTH: Health = { state: null, since: null, streak: null };

export function signOf(result: Pick<Result, "reason">): Sign {
  if (result.reason === "missing-fragment" || result.reason === "checker-error") return "nothing";
  const signs = {
    ok: "success",
    broken: "failure",
    unknown: "silence",
    blocked: "nothing",
    skipped: "nothing",
  } as const;
  return signs[verdictOf(result)];
}

export function afterTest(health: Health, sign: Sign, at: number): Health {
  const become = (state: HealthState, streak: Health["streak"]): Health => ({
    state,
    since: state === health.state ? health.since : at,
    streak,
  });
  if (sign === "success") return become("alive", null);
  const { state, streak } = health;
  if (sign === "nothing" || state === "dead" || (streak && at - streak.lastAt < HEALTH.failureGapMs)) return health;
  const length = streak?.of === sign ? streak.length + 1 : 1;
  const end = sign === "failure" ? "dead" : "unreachable";
  return become(length < HEALTH.failuresInARow ? "failing" : end, { of: sign, length, lastAt: at });
}

/** Null for a dead link. A site that turns us away is not asked twice a week. */
export function nextTestAt({ state }: Health, last: Pick<Result, "reason" | "checkedAt">): number | null {
  if (state === "dead") return null;
  if (state === "unreachable") return last.checkedAt + HEALTH.retestUnreachableMs;
  const isInDoubt = state === "failing" && signOf(last) !== "nothing";
  return last.checkedAt + (isInDoubt ? HEALTH.failureGapMs : HEALTH.retestAliveMs);
}

/** Whether a result comes from one customer's terms or quota, or from a fault of ours, and not from the link. */
export function isCircumstantial({ reason }: Pick<Result, "reason">): boolean {
  return ["excluded", "over-limit", "robots", "checker-error"].includes(reason);
}

export function hasSiteAnswered({ status }: Pick<Result, "status">): boolean {
  return status !== null && !isEdgeFailure(status);
}

export interface Test {
  url: string;
  result: Result;
  /** The link's health and last result before this test. */
  before?: { health: Health; result: Result };
}

/** A test that got no answer at all, which an outage of our own would look like too. */
export function isSilent(result: Pick<Result, "reason" | "status">): boolean {
  return signOf(result) === "silence" && !hasSiteAnswered(result);
}

export type Witness = Pick<Result, "status" | "checkedAt" | "cached">;

/** The silences near to which neither one of the tests nor one of the witnesses got an answer. */
export function findUnwitnessed(tests: Test[], witnesses: Witness[] = []): Test[] {
  const answers = [...tests.map(({ result }) => result), ...witnesses].filter(
    (one) => hasSiteAnswered(one) && !one.cached,
  );
  const isNear = (at: number): boolean => answers.some(({ checkedAt }) => Math.abs(checkedAt - at) <= HEALTH.witnessMs);
  return tests.filter(({ result }) => isSilent(result) && !isNear(result.checkedAt));
}

/**
 * Among tests that were made together, the silences that an outage of our own may have caused. `witnesses` are other
 * sites that were asked to find out. With none to ask, only our resolver has shown that the network works, and
 * silence is believed when it is no news: from links that were silent last time too, and all on one domain if
 * that has not counted yet.
 */
export function findDoubtful(tests: Test[], witnesses: Witness[] = []): Set<Test> {
  const unwitnessed = findUnwitnessed(tests, witnesses);
  const news = unwitnessed.filter(({ before }) => before?.health.streak?.of !== "silence");
  const domains = new Set(unwitnessed.map(({ url }) => domainOf(hostOf(url))));
  const isNoNews = news.every(({ before }) => domains.size === 1 && before && isSilent(before.result));
  return new Set(witnesses.length === 0 && isNoNews ? [] : unwitnessed);
}

export type Alarm = "link.broken" | "link.dead" | "link.unreachable";

/** What to tell a customer who was last told `reported`. On their own host, the first failure is worth telling. */
export function findNews(
  reported: Alarm | null,
  { state }: Health,
  last: { sign: Sign; isOwnHost: boolean },
): Alarm | "link.recovered" | null {
  if (state === "alive") return reported && "link.recovered";
  if (state === "dead" || state === "unreachable") return reported === `link.${state}` ? null : `link.${state}`;
  return last.isOwnHost && last.sign === "failure" && reported === null ? "link.broken" : null;
}
