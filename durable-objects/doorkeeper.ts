import { spenderOf } from "../src/accounts/host-spending.ts";
import { isHalted } from "../src/checks/halts.ts";
import type { Env } from "../src/platform/env.ts";
import { logError } from "../src/platform/log.ts";
import { waitAtMost } from "../src/probe/deadline.ts";
import { type HostStanding, resolveHost } from "../src/probe/dns.ts";
import type { Caller, Gate, SiteRequest } from "../src/probe/gate.ts";
import { send } from "../src/probe/request.ts";
import { findAddressFault, isIpAddress } from "../src/rules/address/guard.ts";
import { isInScope } from "../src/rules/address/scopes.ts";
import { POLITENESS, SECOND_MS } from "../src/rules/limits.ts";
import { isSilent, type Outcome, refusal } from "../src/rules/verdict/answer.ts";
import { judgeOutcome } from "../src/rules/verdict/verdict.ts";
import type { Notes } from "./notes.ts";
import { Pace } from "./pace.ts";
import { type StandingOrders, standingOrders } from "./standing-orders.ts";
import { type Request, type Waiter, WaitingList } from "./waiting-list.ts";

export const OUR_FAULT: Outcome = { kind: "silence", reason: "checker-error" };

interface Surroundings {
  env: Env;
  host: string;
  notes: Notes;
  /** The gate of the host's registrable domain, which may be this one. */
  domain(): Pick<Gate, "lease" | "release">;
  /** Stores a quiet time, so that it outlasts the object. */
  keepQuiet(until: number): Promise<void>;
}

/** Makes all requests to one public host, one at a time. It alone decides whether and when a request is made. */
export class Doorkeeper {
  readonly #around: Surroundings;
  readonly #waiting = new WaitingList();
  readonly #pace: Pace;
  #dns: (HostStanding & { at: number }) | null = null;
  #silentLinks = 0;
  #isServing = false;
  #onArrival: () => void = () => {};

  constructor(around: Surroundings) {
    this.#around = around;
    this.#pace = new Pace(around.env, around.notes.current.quietUntil);
  }

  /** Null when the caller's lane is halted. */
  ask(knock: SiteRequest, caller: Caller): Promise<Outcome | null> {
    const fault = findAddressFault(knock.url, []);
    if (fault) return Promise.resolve(refusal(fault));
    return new Promise((resolve) => {
      this.#waiting.add({ knock, caller, resolve });
      this.#onArrival();
      if (!this.#isServing) void this.#serve();
    });
  }

  async #serve(): Promise<void> {
    this.#isServing = true;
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
    const [orders, obstacle] = await Promise.all([standingOrders(this.#around.env), this.#findDnsObstacle()]);
    this.#waiting.dismiss((waiter) => this.#findDismissal(waiter, orders, obstacle));
    if (this.#waiting.isEmpty) return;

    const now = Date.now();
    const paceMs = this.#pace.waitMs(now);
    if (paceMs > 0) return scheduler.wait(Math.min(paceMs, 2 * SECOND_MS));
    let spacingMs = SECOND_MS;
    const request = this.#waiting.take((knock) => {
      const waitMs = this.#pace.spacingWaitMs(knock, now);
      spacingMs = Math.min(spacingMs, waitMs);
      return waitMs === 0;
    });
    if (request) return this.#make(request);
    const arrival = new Promise<void>((resolve) => {
      this.#onArrival = resolve;
    });
    await waitAtMost(spacingMs, arrival);
  }

  #findDismissal(
    { knock, caller }: Waiter,
    orders: StandingOrders,
    obstacle: Outcome | null,
  ): Outcome | null | undefined {
    const { host, notes } = this.#around;
    if (isHalted(orders.halted, caller.lane)) return null;
    if (obstacle) return obstacle;
    if (notes.current.quietUntil - Date.now() > POLITENESS.longestWaitMs + 1) {
      const until = new Date(notes.current.quietUntil).toISOString();
      return refusal({ reason: "rate-limited", evidence: `It is left in peace until ${until}.` });
    }
    const isSpent = orders.spent.get(host)?.includes(spenderOf(caller));
    const isSetAside = notes.current.isSetAside && !knock.isTrial;
    if ((!isSpent && !isSetAside) || isInScope(host, caller.proven)) return undefined;
    if (isSetAside) return refusal({ reason: "set-aside" });
    const evidence = `Without proof of control, a host gets at most ${POLITENESS.dailyRequestsPerHost} requests a day.`;
    return refusal({ reason: "over-limit", evidence });
  }

  async #findDnsObstacle(): Promise<Outcome | null> {
    const { env, host } = this.#around;
    if (isIpAddress(host)) return null;
    if (!this.#dns || Date.now() >= this.#dns.at + this.#dns.ttlMs) {
      this.#dns = { ...(await resolveHost(env, host)), at: Date.now() };
    }
    return this.#dns.obstacle;
  }

  async #make(request: Request): Promise<void> {
    const [{ knock, caller }] = request.waiters as [Waiter];
    const outcome = await this.#sendUnderLease(knock, caller).catch((error: unknown) => {
      logError("request-failed", error, { host: this.#around.host });
      return OUR_FAULT;
    });
    if (outcome?.kind === "refusal") this.#waiting.dismiss(() => outcome);
    else if (outcome) this.#watchForSilence(request, outcome);
    if (outcome) this.#waiting.settle(request, caller, outcome, Date.now());
    else this.#waiting.putBack(request);
  }

  /** Null when the lane was halted while it waited for the lease. */
  async #sendUnderLease(knock: SiteRequest, caller: Caller): Promise<Outcome | null> {
    const { env, host, domain, keepQuiet } = this.#around;
    const lease = await domain().lease(host, caller.lane);
    if (lease === null) return refusal({ reason: "do-not-crawl" });
    let outcome = OUR_FAULT;
    try {
      if (isHalted((await standingOrders(env)).halted, caller.lane)) return null;
      outcome = await send(knock, env.PUBLIC_URL, globalThis);
      return outcome;
    } finally {
      const quietUntil = this.#pace.noteAnswer(knock, outcome, Date.now());
      if (quietUntil !== null) await keepQuiet(quietUntil);
      await domain().release(lease);
    }
  }

  #watchForSilence({ waiters }: Request, outcome: Outcome): void {
    if (!isSilent(outcome)) this.#silentLinks = 0;
    else if (waiters.some(({ knock }) => knock.isLastTry)) this.#silentLinks++;
    if (this.#silentLinks < POLITENESS.silentLinks) return;
    this.#silentLinks = 0;
    const { reason } = judgeOutcome(outcome);
    const evidence = `Not asked: the host gave no answer for ${POLITENESS.silentLinks} links in a row.`;
    this.#waiting.dismiss(() => refusal({ reason, evidence }));
  }
}
