import type { Caller, SiteRequest } from "../src/probe/gate.ts";
import { hasQuery } from "../src/rules/address/address.ts";
import type { Outcome } from "../src/rules/verdict/answer.ts";
import { Turns } from "./turns.ts";

/** Outcomes that are kept for checks which are only a moment behind. */
const RECENT_OUTCOMES = 64;

export interface Waiter {
  knock: SiteRequest;
  caller: Caller;
  /** Null calls the work off. */
  resolve(outcome: Outcome | null): void;
}

/** One request to be made, and all who wait for it. */
export interface Request {
  key: string;
  waiters: Waiter[];
  state: "waiting" | "under-way" | "over";
}

/** A host's waiting requests. Callers who want the same request share it, and lanes take turns. */
export class WaitingList {
  readonly #requests = new Map<string, Request>();
  readonly #turns = new Turns<Request>();
  readonly #recent = new Map<string, { outcome: Outcome; at: number; asker: Caller }>();

  get isEmpty(): boolean {
    return this.#requests.size === 0;
  }

  add(waiter: Waiter): void {
    const key = keyOf(waiter);
    const recent = this.#recent.get(key);
    if (recent && recent.at >= waiter.caller.since && mayShare(recent.outcome, recent.asker, waiter.caller)) {
      waiter.resolve(recent.outcome);
      return;
    }
    const request = this.#requests.get(key) ?? { key, waiters: [], state: "waiting" };
    this.#requests.set(key, request);
    request.waiters.push(waiter);
    this.#turns.add(waiter.caller.lane, request, { first: waiter.knock.isFollowUp });
  }

  /** The request whose turn it is, among those that are ready. It stays open to join until it is settled. */
  take(isReady: (knock: SiteRequest) => boolean): Request | null {
    const request = this.#turns.take(
      ({ state }) => state !== "waiting",
      ({ waiters }) => waiters.some(({ knock }) => isReady(knock)),
    );
    if (request) request.state = "under-way";
    return request;
  }

  settle(request: Request, asker: Caller, outcome: Outcome, now: number): void {
    this.#close(request);
    // A reading can be megabytes, and is let go as soon as its waiters have it.
    if (outcome.kind === "reply" && outcome.reading === null) this.#remember(request.key, { outcome, at: now, asker });
    for (const waiter of request.waiters) {
      if (mayShare(outcome, asker, waiter.caller)) waiter.resolve(outcome);
      else this.add(waiter);
    }
  }

  /** For a request that was taken but not made. */
  putBack(request: Request): void {
    this.#close(request);
    for (const waiter of request.waiters) this.add(waiter);
  }

  /** Sends away each waiter for whom `decide` has an outcome, or null. Undefined lets a waiter stay. */
  dismiss(decide: (waiter: Waiter) => Outcome | null | undefined): void {
    for (const request of this.#requests.values()) {
      if (request.state !== "waiting") continue;
      request.waiters = request.waiters.filter((waiter) => {
        const outcome = decide(waiter);
        if (outcome !== undefined) waiter.resolve(outcome);
        return outcome === undefined;
      });
      if (request.waiters.length === 0) this.#close(request);
    }
  }

  #close(request: Request): void {
    request.state = "over";
    this.#requests.delete(request.key);
  }

  #remember(key: string, entry: { outcome: Outcome; at: number; asker: Caller }): void {
    this.#recent.delete(key);
    this.#recent.set(key, entry);
    const [oldest] = this.#recent.keys();
    if (this.#recent.size > RECENT_OUTCOMES && oldest !== undefined) this.#recent.delete(oldest);
  }
}

function keyOf({ knock, caller }: Waiter): string {
  if (knock.method === "POST") return crypto.randomUUID();
  return [knock.method, knock.read, knock.url, hasQuery(knock.url) ? customerOf(caller) : ""].join(" ");
}

/** A redirect to an address with a query may carry a secret that was meant for whoever asked. */
function mayShare(outcome: Outcome, asker: Caller, other: Caller): boolean {
  const isPrivate = outcome.kind === "reply" && [outcome.location, outcome.refresh].some((url) => hasQuery(url ?? ""));
  return !isPrivate || customerOf(asker) === customerOf(other);
}

function customerOf({ account, lane }: Caller): string {
  return account ?? lane;
}
