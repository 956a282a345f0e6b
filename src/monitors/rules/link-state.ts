// What one monitor knows of one link, and how a result changes that.

import type { Suggestion } from "../../contract/checks.ts";
import { type List, MONITOR_LIMITS, PROBLEM_LISTS } from "../../contract/monitors.ts";
import { DAY_MS, HOUR_MS } from "../../rules/limits.ts";
import {
  type Alarm,
  findNews,
  HEALTH,
  type Health,
  type HealthState,
  isCircumstantial,
  signOf,
} from "../../rules/verdict/health.ts";
import type { Reason } from "../../rules/verdict/reasons.ts";
import { type Result, verdictOf } from "../../rules/verdict/result.ts";

/** A link's list, were it not dismissed. */
export type Condition = Exclude<List, "dismissed">;
export type ShownResult = Omit<Result, "redirects" | "cached">;
export type HistoryEntry = [at: number, reason: Reason, status: number | null, health: HealthState | null];

export interface LinkState {
  condition: Condition;
  health: Health;
  result: ShownResult | null;
  suggestions: Suggestion[];
  /** Newest first. */
  history: HistoryEntry[];
  /** The last notice, until the link recovers. */
  reported: Alarm | null;
}

/** The health that all of a link's watchers share. */
export interface SharedHealth {
  health: Health;
  result: Result;
  dueAt: number | null;
}

export interface LinkResult {
  url: string;
  result: Result;
  suggestions: Suggestion[];
  /** With this result counted, or a later one of another monitor's. */
  shared: SharedHealth | undefined;
  /** Whether the test would have noticed a missing section. */
  sawFragments: boolean;
}

export interface Ownership {
  /** On the source's site or a proven host. Its owner can see at once whether it is broken. */
  isOwn: boolean;
  /** Its first failure is worth a notice. */
  isProven: boolean;
}

/** After a test that could not be made for a passing cause. */
const RETRY_MS: Partial<Record<Reason, number>> = { "checker-error": HEALTH.retestAfterFaultMs, "over-limit": DAY_MS };

/** Goes by the last test. Health only says how sure we are. */
export function conditionOf(result: ShownResult | null, { state, streak }: Health, isOwn: boolean): Condition {
  if (!result) return "untested";
  const verdict = verdictOf(result);
  if (verdict === "ok") return "working";
  if (result.reason === "missing-fragment") return "fragment";
  if (signOf(result) === "nothing") return "unverified";
  if (state === "dead") return "dead";
  if (verdict === "broken" || streak?.of === "failure") return isOwn ? "broken" : "unconfirmed";
  // A silence that did not count may have been our own.
  if (state !== "failing" && state !== "unreachable") return "unverified";
  if (isOwn) return "down";
  return state === "unreachable" ? "unreachable" : "unanswered";
}

export function afterResult(
  before: LinkState & { watchedAt: number },
  { result: own, suggestions, shared, sawFragments }: LinkResult,
  { isOwn, isProven }: Ownership,
): { state: LinkState; news: Alarm | "link.recovered" | null } {
  const health = shared?.health ?? before.health;
  const isOvertaken = shared && !isCircumstantial(own) && shared.result.checkedAt > own.checkedAt;
  const { redirects: _, cached: __, ...latest } = isOvertaken ? shared.result : own;
  const missesFragment = before.condition === "fragment" && verdictOf(latest) === "ok" && !sawFragments;
  // Only evidence takes a link off a list of problems.
  const isKept = PROBLEM_LISTS.includes(before.condition) && (missesFragment || isInconclusive(latest, health));
  const isOld = latest.checkedAt < (before.result?.checkedAt ?? 0);
  const result = isKept || isOld ? before.result : latest;
  const condition = conditionOf(result, health, isOwn);

  const { checkedAt, reason, status } = latest;
  const isNewTest = checkedAt >= before.watchedAt && checkedAt > (before.history[0]?.[0] ?? 0);
  const entry: HistoryEntry = [checkedAt, reason, status, health.state];
  const history = isNewTest ? [entry, ...before.history].slice(0, MONITOR_LIMITS.history) : before.history;

  const found = result && findNews(before.reported, health, { sign: signOf(result), isOwnHost: isProven });
  const isTrue = found === "link.recovered" ? condition === "working" : PROBLEM_LISTS.includes(condition);
  const news = isTrue ? found : null;
  return {
    state: {
      condition,
      health,
      result,
      suggestions: result === latest ? (reason === own.reason ? suggestions : []) : before.suggestions,
      history,
      reported: news === "link.recovered" ? null : (news ?? before.reported),
    },
    news,
  };
}

/** When the monitor next looks at a link that no run tests. Null for never. */
export function nextLookAt({ result, shared }: LinkResult, now: number): number | null {
  if (!shared || isCircumstantial(result)) return now + (RETRY_MS[result.reason] ?? HEALTH.retestAliveMs);
  // Another monitor's test came in meanwhile. A further look costs no request, and brings suggestions that fit.
  if (shared.result.reason !== result.reason && shared.result.checkedAt > result.checkedAt) return 0;
  return shared.dueAt !== null && shared.dueAt <= now ? now + HOUR_MS : shared.dueAt;
}

function isInconclusive(result: ShownResult, { streak }: Health): boolean {
  if (result.reason === "excluded") return false;
  if (isCircumstantial(result) || result.reason === "rate-limited" || result.reason === "set-aside") return true;
  return signOf(result) === "silence" && streak?.of !== "silence";
}
