import type { Env } from "../../platform/env.ts";
import { logError } from "../../platform/log.ts";
import { hostOf } from "../../rules/address/address.ts";
import { isIpAddress } from "../../rules/address/guard.ts";
import { isInScope } from "../../rules/address/scopes.ts";
import { POLITENESS, SECOND_MS } from "../../rules/limits.ts";
import { isOurFault, isSilent, type Outcome, refusal } from "../../rules/verdict/answer.ts";
import { judgeOutcome } from "../../rules/verdict/verdict.ts";
import { Share } from "../admission.ts";
import { type DailyAllowances, OVER_DAILY_LIMIT } from "../daily-limit.ts";
import { waitAtMost } from "../deadline.ts";
import { LOOKUPS_A_HOST, type Resolution, resolveHost } from "../dns.ts";
import { type Gate, OUR_FAULT, type SiteRequest } from "../gate.ts";
import { send } from "../request.ts";
import { mustHoldRequests, STOP_POLL_MS } from "../stop.ts";
import type { HostRecord } from "./host-record.ts";
import { LookUps, NOT_LOOKED_UP } from "./look-ups.ts";
import { Pace } from "./pace.ts";
import { isLookUp, type SharedRequest, turnOf, type Waiter, WaitingList } from "./waiting-list.ts";

/** A check sends a host's links a few at a time, each lot within this long of the last one's dismissal. */
const NEXT_LOT_MS = 2 * SECOND_MS;

type Sending = (share: Share) => Promise<Outcome>;

interface Surroundings {
  env: Env;
  host: string;
  record: HostRecord;
  allowances: DailyAllowances;
  /** The gate of the host's registrable domain, which may be this one. */
  domain(): Pick<Gate, "lease" | "release" | "isListed">;
  /** Stores a quiet time, so that it outlasts the object. */
  keepQuiet(until: number): Promise<void>;
  /** Stores until when the host's API is not to be called. */
  restLookUps(until: number): Promise<void>;
  /** Stores that the host is being asked again and again. */
  markBusy(): Promise<void>;
  /** Whether an earlier life of the gate left that mark. Its last request may have only just left. */
  wasBusy(): Promise<boolean>;
}

/** Makes all requests to one public host, one at a time. It alone decides whether and when a request is made. */
export class HostScheduler {
  readonly #around: Surroundings;
  readonly #waiting = new WaitingList();
  readonly #pace: Pace;
  #lookUps: LookUps | undefined;
  #dns: (Resolution & { at: number }) | null = null;
  #silentLinks = 0;
  #givenUp: { outcome: Outcome; callers: Set<string>; until: number } | null = null;
  #hasAsked = false;
  #isServing = false;
  #onArrival: () => void = () => {};

  constructor(around: Surroundings) {
    this.#around = around;
    this.#pace = new Pace(around.env, around.record.current.quietUntil);
  }

  /** Whether requests wait, or the last one's second is not over. */
  get isBusy(): boolean {
    return this.#isServing || this.#pace.waitMs(Date.now()) > 0;
  }

  add(waiter: Waiter): void {
    if (this.#isResting(waiter.request, Date.now())) return void waiter.resolve(NOT_LOOKED_UP);
    this.#waiting.add(waiter);
    this.#onArrival();
    if (!this.#isServing) void this.#serve();
  }

  async #serve(): Promise<void> {
    this.#isServing = true;
    if (!this.#hasAsked && (await this.#around.wasBusy())) this.#pace.rest(Date.now());
    while (!this.#waiting.isEmpty) {
      try {
        await this.#step();
      } catch (error) {
        logError("gate-failed", error, { host: this.#around.host });
        this.#waiting.dismiss(() => OUR_FAULT);
      }
    }
    this.#isServing = false;
  }

  /** Sends away those who cannot be served, and then either waits a while or makes one request. */
  async #step(): Promise<void> {
    if (await mustHoldRequests(this.#around.env)) {
      this.#waiting.dismiss(() => null);
      return scheduler.wait(STOP_POLL_MS);
    }
    const obstacle = await this.#findDnsObstacle();
    const now = Date.now();
    this.#waiting.dismiss((waiter) => obstacle ?? this.#findDismissal(waiter, now));
    if (this.#waiting.isEmpty) return;

    // Not for the first request: most hosts get no other, and a stored row would cost more than their link.
    if (this.#hasAsked) await this.#around.markBusy();
    const paceMs = this.#pace.waitMs(now);
    if (paceMs > 0) return scheduler.wait(Math.min(paceMs, 2 * SECOND_MS));
    let spacingMs = SECOND_MS;
    const shared = this.#waiting.take((request) => {
      const waitMs = this.#pace.spacingWaitMs(request, now);
      spacingMs = Math.min(spacingMs, waitMs);
      return waitMs === 0;
    });
    if (shared) return isLookUp(shared) ? this.#openLookUps().make(shared) : this.#make(shared);
    const arrival = Promise.withResolvers<void>();
    this.#onArrival = arrival.resolve;
    await waitAtMost(spacingMs, arrival.promise);
  }

  #findDismissal({ request, caller }: Waiter, now: number): Outcome | null {
    const { host, record, allowances } = this.#around;
    const { quietUntil, isSetAside } = record.current;
    if (this.#isResting(request, now)) return NOT_LOOKED_UP;
    if (quietUntil - now > POLITENESS.longestWaitMs + 1) {
      const until = new Date(quietUntil).toISOString();
      return refusal({ reason: "rate-limited", evidence: `It is left in peace until ${until}.` });
    }
    if (this.#givenUp?.callers.has(caller.id) && now < this.#givenUp.until) {
      this.#givenUp.until = now + NEXT_LOT_MS;
      return this.#givenUp.outcome;
    }
    if (isInScope(host, caller.proven)) return null;
    if (isSetAside && !request.isTrial) return refusal({ reason: "set-aside" });
    return allowances.isUsedUp(caller, now) ? OVER_DAILY_LIMIT : null;
  }

  #isResting({ lookUp }: SiteRequest, now: number): boolean {
    return lookUp !== undefined && this.#around.record.current.lookUpsRestUntil > now;
  }

  async #findDnsObstacle(): Promise<Outcome | null> {
    const { env, host } = this.#around;
    if (isIpAddress(host)) return null;
    if (!this.#dns || Date.now() >= this.#dns.at + this.#dns.ttlMs) {
      const { first } = this.#waiting;
      using share = new Share(first ? turnOf(first.caller) : []);
      await share.admit({ isBegun: this.#dns !== null });
      share.noteRequests(LOOKUPS_A_HOST);
      this.#dns = { ...(await resolveHost(env, host)), at: Date.now() };
    }
    const { obstacle } = this.#dns;
    // Links to a listed host are skipped, never broken.
    return obstacle && (await this.#around.domain().isListed(host)) ? refusal({ reason: "do-not-crawl" }) : obstacle;
  }

  async #make(shared: SharedRequest): Promise<void> {
    const [asker] = shared.waiters as [Waiter];
    const outcome = await this.#underLease(asker, (share) => send(asker.request, this.#around.env, globalThis, share));
    if (outcome === null) return this.#waiting.putBack(shared);
    if (outcome.kind === "refusal") this.#waiting.dismiss(() => outcome);
    else this.#watchForSilence(shared, outcome);
    this.#waiting.settle(shared, asker, outcome, Date.now());
  }

  #openLookUps(): LookUps {
    const { env, host, restLookUps: rest } = this.#around;
    this.#lookUps ??= new LookUps({ env, host, rest, waiting: this.#waiting, underLease: this.#underLease });
    return this.#lookUps;
  }

  /** Null when a stop or a cancel came during the wait for the lease. */
  readonly #underLease = (asker: Waiter, sendIt: Sending): Promise<Outcome | null> =>
    this.#sendUnderLease(asker, sendIt).catch((error: unknown) => {
      logError("request-failed", error, { host: this.#around.host });
      return OUR_FAULT;
    });

  async #sendUnderLease({ request, caller, signal }: Waiter, sendIt: Sending): Promise<Outcome | null> {
    const { env, host, domain, keepQuiet } = this.#around;
    using share = new Share(turnOf(caller));
    await share.admit({ isBegun: true });
    const lease = await domain().lease(host, turnOf(caller), request.lookUp && hostOf(request.lookUp));
    if (lease === null) return refusal({ reason: "do-not-crawl" });
    let outcome: Outcome = OUR_FAULT;
    try {
      if ((await mustHoldRequests(env)) || signal.aborted) return null;
      this.#hasAsked = true;
      outcome = await sendIt(share);
      return outcome;
    } finally {
      const quietUntil = this.#pace.noteAnswer(request, outcome, Date.now());
      if (quietUntil !== null) await keepQuiet(quietUntil);
      // A lease that is not released runs out by itself, and the answer is good either way.
      domain()
        .release(lease)
        .catch((error: unknown) => logError("lease-unreleased", error, { host }));
    }
  }

  #watchForSilence({ waiters }: SharedRequest, outcome: Outcome): void {
    if (isOurFault(outcome)) return;
    if (!isSilent(outcome)) this.#silentLinks = 0;
    else if (waiters.some(({ request }) => request.isLastTry)) this.#silentLinks++;
    if (this.#silentLinks < POLITENESS.silentLinks) return;
    this.#silentLinks = 0;
    const evidence = `Not asked: the host gave no answer for ${POLITENESS.silentLinks} links in a row.`;
    const unasked = refusal({ reason: judgeOutcome(outcome).reason, evidence });
    const callers = new Set<string>();
    this.#waiting.dismiss(({ caller }) => {
      callers.add(caller.id);
      return unasked;
    });
    this.#givenUp = { outcome: unasked, callers, until: Date.now() + NEXT_LOT_MS };
  }
}
