import { chunks } from "../platform/chunks.ts";
import type { Env } from "../platform/env.ts";
import { log, logError } from "../platform/log.ts";
import { enqueue, MESSAGE_LIMIT } from "../platform/queue.ts";
import type { Statement } from "../platform/sql.ts";
import { hostOf } from "../rules/address/address.ts";
import { findAddressFault, isOwnMachine } from "../rules/address/guard.ts";
import { MINUTE_MS, SECOND_MS } from "../rules/limits.ts";
import { isOurFault, type Outcome, refusal } from "../rules/verdict/answer.ts";
import { countsTowardsLimit, recordSpending } from "./daily-limit.ts";
import { SIGN_OF_LIFE_MS } from "./gate/caller-line.ts";
import {
  type Ask,
  type Caller,
  type CallerObject,
  Cancelled,
  type Order,
  OUR_FAULT,
  type Report,
  type SiteRequest,
} from "./gate.ts";
import { withPage } from "./readers.ts";

/** Silence for this long means that work is lost: a message that nobody took up, or a gate's waiting list. */
const LOST_AFTER_MS = { message: 5 * SECOND_MS, gate: 2.5 * SIGN_OF_LIFE_MS };
/** The wait doubles with each fruitless resend, this many times. After that, a gate's orders end as our fault. */
const MOST_RESENDS = 5;
/** A message costs more than a stored row, so a caller with many hosts under way gathers further ones this long. */
const LONGEST_GATHER_MS = 100;
/** For how long a request is ordered again after a fault of ours, and how often its site may see it meanwhile. */
const PATIENCE = { ms: MINUTE_MS, longestPauseMs: 8 * SECOND_MS, timesSent: 2 };

interface Open extends Order {
  resolve(outcome: Outcome): void;
  reject(error: Error): void;
}

/** What is outstanding at one host. */
interface HostWork {
  open: Map<string, Open>;
  unsent: Set<string>;
  /** When a message last asked for the unsent orders to be taken. Null when none is on its way. */
  announcedAt: number | null;
  /** When the gate was last given orders or heard from. */
  heardAt: number;
  resends: { message: number; gate: number };
}

/**
 * Gets one caller's requests to their gates and the outcomes back, and alone sends lost ones again. It calls no
 * object: a message has a consumer take the orders, and the reply to a gate's report carries that host's next ones.
 */
export class Dispatcher implements CallerObject {
  caller: Caller;
  readonly #env: Env;
  readonly #since: number;
  readonly #hosts = new Map<string, HostWork>();
  /** A gate may still hold the orders of this object's previous life, and must not take new ones for those. */
  readonly #life = crypto.randomUUID().slice(0, 8);
  #orders = 0;
  #spent = new Map<string, number>();
  readonly #toAnnounce = new Set<string>();
  #announcedAt = 0;
  #announcing: ReturnType<typeof setTimeout> | null = null;
  #watching: ReturnType<typeof setInterval> | null = null;
  #isCancelled = false;

  /** An outcome that reached a gate after `since` is as good as one's own. */
  constructor(env: Env, caller: Caller, since: number) {
    this.#env = env;
    this.caller = caller;
    this.#since = since;
  }

  readonly ask = (async (request: SiteRequest, since = this.#since): Promise<Outcome> => {
    const ownHosts = this.#env.OWN_HOSTS ?? [];
    const fault = findAddressFault(request.url, ownHosts);
    if (fault) return refusal(fault);
    const host = hostOf(request.url);
    const outcome = await this.#orderPatiently(host, request, since);
    if (countsTowardsLimit(host, this.caller, outcome) && !isOwnMachine(request.url, ownHosts)) {
      this.#spent.set(host, (this.#spent.get(host) ?? 0) + 1);
    }
    return outcome.kind === "reply"
      ? { ...outcome, reading: withPage(outcome.reading, request.readAs ?? request.url) }
      : outcome;
  }) as Ask;

  async takeOrders(hosts: string[]): ReturnType<CallerObject["takeOrders"]> {
    if (this.#isCancelled) return null;
    const orders = hosts.map((host) => [host, this.#takeUnsent(host)] as const).filter(([, own]) => own.length > 0);
    return { caller: this.caller, orders: new Map(orders) };
  }

  async report(host: string, report: Report): Promise<Order[] | null> {
    const work = this.#hosts.get(host);
    if (!work) return this.#isCancelled ? null : [];
    // Any orders that follow from these outcomes go back in the reply, and need no message.
    work.announcedAt ??= Date.now();
    work.heardAt = Date.now();
    work.resends.gate = 0;
    for (const [id, outcome] of report) this.#resolve(work, id, outcome);
    await scheduler.wait(0);
    const further = this.#takeUnsent(host);
    this.#forgetIfDone(host);
    return this.#isCancelled ? null : further;
  }

  /** Rejects every open request, and has the gates drop them. */
  async cancel(): Promise<void> {
    this.#isCancelled = true;
    const hosts = [...this.#hosts];
    for (const [host, { open }] of hosts) {
      for (const { reject } of open.values()) reject(new Cancelled());
      open.clear();
      this.#forgetIfDone(host);
    }
    // If this is lost, each gate learns it from the reply to its next report.
    await this.#send(hosts.map(([host]) => host));
  }

  /** Runs `store` with the statements that count the requests made since it last succeeded. */
  async storeSpending(store: (statements: Statement[]) => Promise<void>): Promise<void> {
    const spent = this.#spent;
    this.#spent = new Map();
    try {
      await store(spent.size > 0 ? [recordSpending(this.#env.DB, this.caller, spent, Date.now())] : []);
    } catch (error) {
      for (const [host, count] of spent) this.#spent.set(host, (this.#spent.get(host) ?? 0) + count);
      throw error;
    }
  }

  /** The one place where a check waits out a fault of ours. A task is started again by whoever keeps its record. */
  async #orderPatiently(host: string, request: SiteRequest, since: number): Promise<Outcome> {
    let outcome = await this.#order(host, request, since);
    const endsAt = Date.now() + PATIENCE.ms;
    let timesSent = 0;
    for (let pauseMs = SECOND_MS; isOurFault(outcome); pauseMs = Math.min(2 * pauseMs, PATIENCE.longestPauseMs)) {
      if (outcome.wasSent) timesSent++;
      // A link that is not looked up is requested, which is quicker than waiting.
      if (request.lookUp) break;
      if (this.caller.kind === "task" || Date.now() >= endsAt || timesSent >= PATIENCE.timesSent) break;
      await scheduler.wait(pauseMs);
      outcome = await this.#order(host, request, since);
    }
    return outcome;
  }

  #order(host: string, request: SiteRequest, since: number): Promise<Outcome> {
    if (this.#isCancelled) throw new Cancelled();
    const work = this.#hosts.get(host) ?? newHostWork();
    this.#hosts.set(host, work);
    this.#watching ??= setInterval(() => this.#resendLost(Date.now()), SECOND_MS);
    const id = `${this.#life}-${this.#orders++}`;
    const { promise, resolve, reject } = Promise.withResolvers<Outcome>();
    work.open.set(id, { id, request, since, resolve, reject });
    work.unsent.add(id);
    if (work.announcedAt === null) this.#announce(host, work);
    return promise;
  }

  #resolve(work: HostWork, id: string, outcome: Outcome): void {
    work.open.get(id)?.resolve(outcome);
    work.open.delete(id);
    work.unsent.delete(id);
  }

  #takeUnsent(host: string): Order[] {
    const work = this.#hosts.get(host);
    if (!work) return [];
    const unsent = [...work.unsent].flatMap((id) => work.open.get(id) ?? []);
    if (unsent.length === work.open.size) work.heardAt = Date.now();
    work.unsent.clear();
    work.announcedAt = null;
    work.resends.message = 0;
    return unsent.map(({ id, request, since }) => ({ id, request, since }));
  }

  #forgetIfDone(host: string): void {
    if (this.#hosts.get(host)?.open.size === 0) this.#hosts.delete(host);
    if (this.#hosts.size > 0 || !this.#watching) return;
    clearInterval(this.#watching);
    this.#watching = null;
  }

  #announce(host: string, work: HostWork): void {
    const now = Date.now();
    work.announcedAt = now;
    this.#toAnnounce.add(host);
    const waitMs = this.#announcedAt + Math.min(LONGEST_GATHER_MS, this.#hosts.size) - now;
    this.#announcing ??= setTimeout(
      () => {
        const hosts = [...this.#toAnnounce].filter((one) => this.#hosts.get(one)?.unsent.size);
        this.#toAnnounce.clear();
        this.#announcing = null;
        this.#announcedAt = Date.now();
        void this.#send(hosts);
      },
      Math.max(0, waitMs),
    );
  }

  async #send(hosts: string[]): Promise<void> {
    const { kind, id } = this.caller;
    const batches = [...chunks(hosts, MESSAGE_LIMIT)].map((hosts) => ({ caller: { kind, id }, hosts }));
    await enqueue(this.#env, "link-batch", batches).catch((error: unknown) =>
      logError("batch-unsent", error, { caller: id }),
    );
  }

  #resendLost(now: number): void {
    for (const [host, work] of this.#hosts) {
      const { open, unsent, announcedAt, heardAt, resends } = work;
      const isLost = (what: "message" | "gate", since: number): boolean =>
        now - since > LOST_AFTER_MS[what] * 2 ** Math.min(resends[what], MOST_RESENDS);
      if (unsent.size < open.size && isLost("gate", heardAt)) this.#resendToGate(host, work);
      else if (announcedAt !== null && isLost("message", announcedAt)) {
        resends.message++;
        this.#announce(host, work);
      }
    }
  }

  #resendToGate(host: string, work: HostWork): void {
    const givesUp = work.resends.gate++ >= MOST_RESENDS;
    log(givesUp ? "orders-given-up" : "orders-resent", { caller: this.caller.id, host, orders: work.open.size });
    if (givesUp) {
      for (const id of work.open.keys()) this.#resolve(work, id, OUR_FAULT);
      this.#forgetIfDone(host);
    } else {
      work.unsent = new Set(work.open.keys());
      this.#announce(host, work);
    }
  }
}

function newHostWork(): HostWork {
  return { open: new Map(), unsent: new Set(), announcedAt: null, heardAt: 0, resends: { message: 0, gate: 0 } };
}
