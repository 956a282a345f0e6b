import type { Env } from "../../platform/env.ts";
import { POLITENESS } from "../../rules/limits.ts";
import type { Outcome } from "../../rules/verdict/answer.ts";
import type { SiteRequest } from "../gate.ts";

let isolateStartedAt: number | undefined;

/**
 * When a host may next be asked. The second is counted from the arrival of the last answer: counted from the
 * last request's start, a delay on the way would put two requests closer together in the site's log.
 */
export class Pace {
  #nextAt: number;
  #lastSpacedAt: number;

  constructor(env: Env, quietUntil: number) {
    // The pace is not stored. An object is evicted only after ten idle seconds, so what can cut a second short is
    // a restart or a deploy, and each of those begins by keeping still for one.
    isolateStartedAt ??= env.RUNNING_SINCE ?? Date.now();
    this.#nextAt = Math.max(isolateStartedAt + POLITENESS.gapMs, quietUntil);
    this.#lastSpacedAt = isolateStartedAt;
  }

  waitMs(now: number): number {
    return Math.max(0, this.#nextAt - now);
  }

  /** Zero unless the request keeps to a slower pace of its own. */
  spacingWaitMs({ spacingMs = 0 }: SiteRequest, now: number): number {
    return Math.max(0, this.#lastSpacedAt + spacingMs - now);
  }

  /** Returns the end of the quiet time, if the site asked for more than the usual second. */
  noteAnswer(request: SiteRequest, outcome: Outcome, now: number): number | null {
    const quietMs = quietMsAfter(request, outcome);
    // The clock counts whole milliseconds, so one more makes sure of a full second.
    this.#nextAt = now + Math.max(POLITENESS.gapMs, quietMs) + 1;
    if (request.spacingMs) this.#lastSpacedAt = now;
    return quietMs > POLITENESS.gapMs ? this.#nextAt : null;
  }
}

function quietMsAfter(request: SiteRequest, outcome: Outcome): number {
  if (outcome.kind !== "reply") return 0;
  if (outcome.status !== 429) return outcome.retryAfterMs ?? 0;
  return Math.max(outcome.retryAfterMs ?? POLITENESS.retryDelayMs, request.backoffMs ?? 0);
}
