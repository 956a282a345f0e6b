import { hasQuery } from "../../rules/address/address.ts";
import { type LookUp, planLookUp } from "../../rules/look-ups/apis.ts";
import type { Outcome } from "../../rules/verdict/answer.ts";
import { isTemporary } from "../../rules/verdict/verdict.ts";
import { accountOf, type Caller, type SiteRequest } from "../gate.ts";
import { isSmallReading } from "../readers.ts";
import { Turns } from "./turns.ts";

/** Outcomes that are kept for checks which are only a moment behind. */
const RECENT_OUTCOMES = 64;

/** One order, while it waits at a gate. */
export interface Waiter {
  request: SiteRequest;
  caller: Caller;
  since: number;
  /** Aborted when the caller's work is called off. */
  signal: AbortSignal;
  resolve(outcome: Outcome): void;
}

/** One request to be made, and all who wait for it. */
export interface SharedRequest {
  key: string;
  waiters: Waiter[];
  state: "waiting" | "under-way" | "over";
  lookUp: LookUp | null;
}

/** One link to be looked up. It takes its turn as a request does, and others then go with it. */
export type SharedLookUp = SharedRequest & { lookUp: LookUp };

export function isLookUp(shared: SharedRequest): shared is SharedLookUp {
  return shared.lookUp !== null;
}

interface Recent {
  outcome: Outcome;
  at: number;
  asker: Caller;
}

export function turnOf(caller: Caller): string[] {
  return [accountOf(caller), caller.id];
}

/** A host's waiting requests. Callers who want the same request share it, and accounts take turns. */
export class WaitingList {
  readonly #requests = new Map<string, SharedRequest>();
  readonly #turns = new Turns<SharedRequest>();
  readonly #lookUpTurns = new Turns<SharedLookUp>();
  readonly #recent = new Map<string, Recent>();

  get isEmpty(): boolean {
    return this.#requests.size === 0;
  }

  /** One of those who wait, the longest as a rule. */
  get first(): Waiter | undefined {
    return this.#requests.values().next().value?.waiters[0];
  }

  add(waiter: Waiter): void {
    const key = keyOf(waiter);
    const recent = this.#recent.get(key);
    if (recent && recent.at >= waiter.since && mayShare(recent.outcome, recent.asker, waiter.caller)) {
      waiter.resolve(recent.outcome);
      return;
    }
    const { lookUp } = waiter.request;
    const shared = this.#requests.get(key) ?? {
      key,
      waiters: [],
      state: "waiting",
      lookUp: lookUp ? planLookUp(lookUp) : null,
    };
    this.#requests.set(key, shared);
    shared.waiters.push(waiter);
    this.#turns.add(turnOf(waiter.caller), shared, { first: waiter.request.isFollowUp });
    if (isLookUp(shared)) this.#lookUpTurns.add(turnOf(waiter.caller), shared);
  }

  /** The request whose turn it is, among those that are ready. It stays open to join until it is settled. */
  take(isReady: (request: SiteRequest) => boolean): SharedRequest | null {
    const shared = this.#turns.take(
      ({ state }) => state !== "waiting",
      ({ waiters }) => waiters.some(({ request }) => isReady(request)),
    );
    if (shared) shared.state = "under-way";
    return shared;
  }

  /** The next look-up in turn that fills no more of a request than `room`. */
  takeLookUp(room: number): SharedLookUp | null {
    const shared = this.#lookUpTurns.take(
      ({ state }) => state !== "waiting",
      ({ lookUp }) => lookUp.share <= room,
    );
    if (shared) shared.state = "under-way";
    return shared;
  }

  settle(shared: SharedRequest, asker: Waiter, outcome: Outcome, now: number): void {
    this.#close(shared);
    const isSmall = outcome.kind === "reply" && (outcome.reading === null || isSmallReading(asker.request.read));
    if (isSmall && !isTemporary(outcome)) this.#remember(shared.key, { outcome, at: now, asker: asker.caller });
    for (const waiter of shared.waiters) {
      if (mayShare(outcome, asker.caller, waiter.caller)) waiter.resolve(outcome);
      else this.add(waiter);
    }
  }

  /** For a request that was taken but not made. */
  putBack(shared: SharedRequest): void {
    this.#close(shared);
    for (const waiter of shared.waiters) this.add(waiter);
  }

  /** Drops the waiters whose work is called off, and answers each other one for whom `decide` has an outcome. */
  dismiss(decide: (waiter: Waiter) => Outcome | null): void {
    for (const shared of this.#requests.values()) {
      if (shared.state !== "waiting") continue;
      shared.waiters = shared.waiters.filter((waiter) => {
        if (waiter.signal.aborted) return false;
        const outcome = decide(waiter);
        if (outcome) waiter.resolve(outcome);
        return outcome === null;
      });
      if (shared.waiters.length === 0) this.#close(shared);
    }
  }

  #close(shared: SharedRequest): void {
    shared.state = "over";
    this.#requests.delete(shared.key);
  }

  #remember(key: string, recent: Recent): void {
    this.#recent.delete(key);
    this.#recent.set(key, recent);
    const [oldest] = this.#recent.keys();
    if (this.#recent.size > RECENT_OUTCOMES && oldest !== undefined) this.#recent.delete(oldest);
  }
}

function keyOf({ request, caller }: Waiter): string {
  if (request.lookUp) return `look-up ${request.lookUp}`;
  if (request.method === "POST") return crypto.randomUUID();
  const { method, read, url, validators } = request;
  return [method, read, url, JSON.stringify(validators), hasQuery(url) ? customerOf(caller) : ""].join(" ");
}

/** A redirect to an address with a query may carry a secret that was meant for whoever asked. */
function mayShare(outcome: Outcome, asker: Caller, other: Caller): boolean {
  const isPrivate = outcome.kind === "reply" && [outcome.location, outcome.refresh].some((url) => hasQuery(url ?? ""));
  return !isPrivate || customerOf(asker) === customerOf(other);
}

function customerOf({ account, id }: Caller): string {
  return account ?? id;
}
