import type { Env } from "../../platform/env.ts";
import { log } from "../../platform/log.ts";
import { MINUTE_MS, POLITENESS } from "../../rules/limits.ts";
import { isOurFault, type Outcome, refusal } from "../../rules/verdict/answer.ts";
import { isTemporary } from "../../rules/verdict/verdict.ts";
import type { Share } from "../admission.ts";
import { type BatchOutcome, sendLookUps } from "../look-up.ts";
import type { SharedLookUp, SharedRequest, Waiter, WaitingList } from "./waiting-list.ts";

/** After an API's failure, as GitHub asks. It doubles with each failure in a row. */
const FIRST_REST_MS = MINUTE_MS;
/** Shares such as a hundred times 0.01 add up to a little over 1. */
const ROUNDING = 1e-9;

/** Its link is then requested in the ordinary way. */
export const NOT_LOOKED_UP = refusal({ reason: "unavailable" });

interface Surroundings {
  env: Env;
  host: string;
  waiting: WaitingList;
  /** Runs `send` when the request may leave. Null if it is to wait for another turn. */
  underLease(asker: Waiter, send: (share: Share) => Promise<Outcome>): Promise<Outcome | null>;
  /** Has the gate turn all look-ups away until then. */
  rest(until: number): Promise<void>;
}

/** Merges the look-ups that wait at an API's gate, from all checks, into few requests. */
export class LookUps {
  readonly #around: Surroundings;
  #failuresInARow = 0;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  /** Makes one request, for the look-up whose turn it is and as many others as fit. */
  async make(first: SharedLookUp): Promise<void> {
    const { env, waiting, underLease } = this.#around;
    const others = this.#gather(first);
    const batch = [first, ...others];
    let sent: BatchOutcome | undefined;
    const outcome = await underLease(askerOf(first), async (share) => {
      sent = await sendLookUps([first.lookUp, ...others.map(({ lookUp }) => lookUp)], env, share);
      return sent.outcome;
    });
    const isToRepeat = outcome === null || (sent && (await this.#judge(sent, batch.length)) === "repeat");
    if (isToRepeat) for (const shared of batch) waiting.putBack(shared);
    else this.#settle(batch, outcome, sent?.confirmations ?? null);
  }

  #gather(first: SharedLookUp): SharedLookUp[] {
    // An API that has just failed may have found the request too large.
    let room = (this.#failuresInARow > 0 ? 0.5 : 1) + ROUNDING - first.lookUp.share;
    const others: SharedLookUp[] = [];
    for (;;) {
      const next = this.#around.waiting.takeLookUp(room);
      if (!next) return others;
      room -= next.lookUp.share;
      others.push(next);
    }
  }

  /** One passing failure is worth a second try, since each link that falls back costs a second. */
  async #judge({ outcome, confirmations, restsUntil }: BatchOutcome, links: number): Promise<"repeat" | "settle"> {
    const { host, rest } = this.#around;
    const now = Date.now();
    const { status = null, retryAfterMs = null } = outcome.kind === "reply" ? outcome : {};
    this.#failuresInARow = confirmations ? 0 : this.#failuresInARow + 1;
    const asksForRest = restsUntil > now || retryAfterMs !== null || status === 429;
    if (this.#failuresInARow === 1 && links > 2 && isTemporary(outcome) && !asksForRest) return "repeat";

    const ownMs = confirmations ? 0 : FIRST_REST_MS * 2 ** (this.#failuresInARow - 1);
    const restMs = Math.min(Math.max(ownMs, restsUntil - now, retryAfterMs ?? 0), POLITENESS.longestQuietMs);
    if (restMs > 0) {
      log("look-ups-paused", { host, status, seconds: Math.ceil(restMs / 1000) });
      await rest(now + restMs);
    }
    return "settle";
  }

  /** The request counts once towards the daily limit of each caller that has links in it. */
  #settle(batch: SharedRequest[], outcome: Outcome, confirmations: BatchOutcome["confirmations"]): void {
    const counted = new Set<string>();
    for (const [index, shared] of batch.entries()) {
      const { size } = counted;
      for (const { caller } of shared.waiters) counted.add(caller.id);
      const isCounted = counted.size > size;
      let own: Outcome = isCounted && !isOurFault(outcome) ? outcome : NOT_LOOKED_UP;
      const confirmation = confirmations?.[index];
      if (confirmation && outcome.kind === "reply") own = { ...outcome, confirmation, isCountedElsewhere: !isCounted };
      this.#around.waiting.settle(shared, askerOf(shared), own, Date.now());
    }
  }
}

function askerOf({ waiters }: SharedRequest): Waiter {
  return waiters[0] as Waiter;
}
