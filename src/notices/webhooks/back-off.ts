/** What an attempt's outcome means for its delivery and its webhook. */

import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../rules/limits.ts";
import type { Outcome } from "../../rules/verdict/answer.ts";
import { describeFailure } from "./failure.ts";

/** From each failed attempt at a delivery to its next: ten attempts in a little over three days. */
const RETRY_DELAYS_MS = [
  ...[1, 5, 30].map((minutes) => minutes * MINUTE_MS),
  ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR_MS),
];
/** A failure pauses the whole webhook, so that a full outbox does not hammer an endpoint that is down. */
const LONGEST_PAUSE_MS = HOUR_MS;
/** Both must hold, so that an outage of our own between two failures disables nothing. */
const DISABLE_AFTER = { ms: 3 * DAY_MS, failures: RETRY_DELAYS_MS.length + 1 };
const PAUSE_WHEN_UNASKED_MS = 10 * MINUTE_MS;

/** How a webhook has fared lately. */
export interface Standing {
  failures: number;
  failingSince: number | null;
  pausedUntil: number;
  disabledReason: string | null;
}

export interface Progress {
  state: "pending" | "delivered" | "failed";
  attempts: number;
  dueAt: number;
  status: number | null;
  error: string | null;
}

export const GOOD_STANDING: Standing = { failures: 0, failingSince: null, pausedUntil: 0, disabledReason: null };

export function afterAttempt(
  before: { standing: Standing; attempts: number },
  outcome: Outcome,
  now: number,
): { standing: Standing; progress: Progress } {
  const facts = { status: outcome.kind === "reply" ? outcome.status : null, error: describeFailure(outcome) };
  if (isNotTheEndpointsDoing(outcome)) {
    const dueAt = now + PAUSE_WHEN_UNASKED_MS;
    return {
      standing: { ...before.standing, pausedUntil: dueAt },
      progress: { ...facts, state: "pending", attempts: before.attempts, dueAt },
    };
  }
  const attempts = before.attempts + 1;
  if (facts.error === null) {
    return { standing: GOOD_STANDING, progress: { ...facts, state: "delivered", attempts, dueAt: now } };
  }
  const delayMs = RETRY_DELAYS_MS[before.attempts];
  return {
    standing: afterFailure(before.standing, facts.status, now),
    progress: { ...facts, state: delayMs === undefined ? "failed" : "pending", attempts, dueAt: now + (delayMs ?? 0) },
  };
}

function afterFailure(before: Standing, status: number | null, now: number): Standing {
  const failures = before.failures + 1;
  const failingSince = before.failingSince ?? now;
  const pausedUntil = now + Math.min(RETRY_DELAYS_MS[before.failures] ?? LONGEST_PAUSE_MS, LONGEST_PAUSE_MS);
  let disabledReason: string | null = null;
  if (status === 410) disabledReason = "The address answered 410 Gone.";
  else if (failures >= DISABLE_AFTER.failures && now - failingSince >= DISABLE_AFTER.ms) {
    disabledReason = `Every attempt failed for ${DISABLE_AFTER.ms / DAY_MS} days.`;
  }
  return { failures, failingSince, pausedUntil, disabledReason };
}

function isNotTheEndpointsDoing(outcome: Outcome): boolean {
  return outcome.kind !== "reply" && ["checker-error", "over-limit", "rate-limited"].includes(outcome.reason);
}
