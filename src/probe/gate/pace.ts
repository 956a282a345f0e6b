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
  #refusalsInARow = 0;

  constructor(env: Env, notBefore: number) {
    // The pace is not stored. An object is evicted only after ten idle seconds, so what can cut a second short is
    // a restart or a deploy, and each of those begins by keeping still for one. `rest` covers a lone reset.
    isolateStartedAt ??= env.RUNNING_SINCE ?? Date.now();
    this.#nextAt = Math.max(isolateStartedAt + POLITENESS.gapMs, notBefore);
    this.#lastSpacedAt = isolateStartedAt;
  }

  /** Keeps still for a second, when the time of the last request is not known. */
  rest(now: number): void {
    this.#nextAt = Math.max(this.#nextAt, now + POLITENESS.gapMs + 1);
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
    const quietMs = this.#quietMsAfter(request, outcome);
    // The clock counts whole milliseconds, so one more makes sure of a full second.
    this.#nextAt = now + Math.max(POLITENESS.gapMs, quietMs) + 1;
    if (request.spacingMs) this.#lastSpacedAt = now;
    return quietMs > POLITENESS.gapMs ? this.#nextAt : null;
  }

  #quietMsAfter(request: SiteRequest, outcome: Outcome): number {
    if (outcome.kind !== "reply") return 0;
    const { status, wall, retryAfterMs } = outcome;
    // A bot wall says 429 to every program, however slowly it asks.
    this.#refusalsInARow = status === 429 && wall === null ? this.#refusalsInARow + 1 : 0;
    if (status !== 429) return retryAfterMs ?? 0;
    const { backoffsMs } = POLITENESS;
    const [ownMs = 0] = backoffsMs.slice(0, Math.max(1, this.#refusalsInARow)).slice(-1);
    // The site's own figure is believed until it has proved too short.
    const isBelieved = retryAfterMs !== null && this.#refusalsInARow <= 1;
    return Math.max(isBelieved ? 0 : ownMs, retryAfterMs ?? 0, request.backoffMs ?? 0);
  }
}
