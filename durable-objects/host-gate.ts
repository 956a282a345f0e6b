import { DurableObject } from "cloudflare:workers";
import { type Env, nameOf } from "../src/platform/env.ts";
import { countsTowardsLimit, DailyAllowances } from "../src/probe/daily-limit.ts";
import { resolveHost } from "../src/probe/dns.ts";
import { CallerLine } from "../src/probe/gate/caller-line.ts";
import { DomainSlots } from "../src/probe/gate/domain-slots.ts";
import { HostRecord } from "../src/probe/gate/host-record.ts";
import { HostScheduler } from "../src/probe/gate/host-scheduler.ts";
import { OwnMachine } from "../src/probe/gate/own-machine.ts";
import type { Waiter } from "../src/probe/gate/waiting-list.ts";
import { type Caller, type Gate, gateOf, type Order } from "../src/probe/gate.ts";
import { domainOf } from "../src/rules/address/address.ts";
import { findAddressFault, isOwnMachine } from "../src/rules/address/guard.ts";
import { isListed, type Listings } from "../src/rules/address/scopes.ts";
import { SECOND_MS } from "../src/rules/limits.ts";
import { type Outcome, refusal } from "../src/rules/verdict/answer.ts";

/** An object's subrequests count against the newest event that entered it, so a busy gate gives itself new ones. */
const NEW_EVENT_MS = 30 * SECOND_MS;
/** Most busy gates are done by then, and still in memory to take their mark away. */
const FIRST_LOOK_MS = 9 * SECOND_MS;

/** One object a host, named after it. Nothing reaches a site except from its own gate. */
export class HostGate extends DurableObject<Env> implements Gate {
  readonly #host = nameOf(this.ctx);
  readonly #record = new HostRecord(this.ctx.storage);
  readonly #slots = new DomainSlots();
  readonly #allowances = new DailyAllowances();
  readonly #lines = new Map<string, CallerLine>();
  /** The mark of a busy gate is its alarm, which takes one row and later deletes the storage. */
  #isMarked = false;
  #scheduler: HostScheduler | undefined;
  #ownMachine: OwnMachine | undefined;
  #alarmTimer: ReturnType<typeof setInterval> | null = null;

  async accept(caller: Caller, orders: Order[], usedToday: number): Promise<void> {
    this.#allowances.learn(caller, usedToday, Date.now());
    this.#lineOf(caller).take(orders, caller);
  }

  async drop(callerId: string): Promise<void> {
    this.#lines.get(callerId)?.close();
  }

  async setAside(isSetAside: boolean): Promise<void> {
    this.#record.change({ isSetAside });
    if (!this.#isMarked) await this.#record.deleteIfBlank();
  }

  async isUnknownToDns(): Promise<boolean> {
    const resolutions = await Promise.all([this.#host, `www.${this.#host}`].map((name) => resolveHost(this.env, name)));
    return resolutions.every(({ obstacle }) => obstacle?.reason === "no-such-host");
  }

  async lease(host: string, turn: string[], linkedHost = host): Promise<number | null> {
    const isBarred = (): boolean => [host, linkedHost].some((one) => isListed(one, this.#record.current.listings));
    if (isBarred()) return null;
    const lease = await this.#slots.take(turn);
    // A listing may have arrived during the wait.
    if (!isBarred()) return lease;
    this.#slots.giveBack(lease);
    return null;
  }

  async isListed(host: string): Promise<boolean> {
    return isListed(host, this.#record.current.listings);
  }

  async release(lease: number): Promise<void> {
    this.#slots.release(lease);
  }

  async setListings(listings: Listings, listingsVersion: number): Promise<void> {
    if (listingsVersion < this.#record.current.listingsVersion) return;
    this.#record.change({ listings, listingsVersion });
    if (!this.#isMarked) await this.#record.deleteIfBlank();
  }

  override async alarm(): Promise<void> {
    const { lapsesAt } = this.#record;
    if (lapsesAt > Date.now()) return this.ctx.storage.setAlarm(lapsesAt);
    if (this.#scheduler?.isBusy) return this.ctx.storage.setAlarm(Date.now() + NEW_EVENT_MS);
    this.#isMarked = false;
    await this.#record.deleteIfBlank();
  }

  #lineOf(caller: Caller): CallerLine {
    const open = this.#lines.get(caller.id);
    if (open && !open.isClosed) return open;
    const line = new CallerLine({ env: this.env, host: this.#host, submit: (waiter) => this.#submit(waiter) }, caller);
    this.#lines.set(caller.id, line);
    // Set by a timer, so that the many gates which are done within seconds never store an alarm.
    this.#alarmTimer ??= setInterval(() => void this.ctx.storage.setAlarm(Date.now()), NEW_EVENT_MS);
    this.ctx.waitUntil(line.closed.then(() => this.#forget(caller.id)));
    return line;
  }

  #forget(callerId: string): void {
    if (this.#lines.get(callerId)?.isClosed) this.#lines.delete(callerId);
    if (this.#lines.size > 0 || !this.#alarmTimer) return;
    clearInterval(this.#alarmTimer);
    this.#alarmTimer = null;
  }

  #submit(waiter: Waiter): void {
    const { OWN_HOSTS = [], OWN_MACHINE } = this.env;
    const { request, caller } = waiter;
    if (OWN_MACHINE && isOwnMachine(request.url, OWN_HOSTS)) {
      this.#ownMachine ??= new OwnMachine();
      return void this.#ownMachine.add(this.env, OWN_MACHINE, waiter);
    }
    const fault = findAddressFault(request.url, []);
    if (fault) return void waiter.resolve(refusal(fault));
    const resolve = (outcome: Outcome): void => {
      if (countsTowardsLimit(this.#host, caller, outcome)) this.#allowances.use(caller, Date.now());
      waiter.resolve(outcome);
    };
    this.#scheduler ??= this.#openScheduler();
    this.#scheduler.add({ ...waiter, resolve });
  }

  #openScheduler(): HostScheduler {
    const domain = domainOf(this.#host);
    return new HostScheduler({
      env: this.env,
      host: this.#host,
      record: this.#record,
      allowances: this.#allowances,
      domain: () => (domain === this.#host ? this : gateOf(this.env, domain)),
      keepQuiet: (quietUntil) => {
        this.#record.change({ quietUntil });
        return this.ctx.storage.setAlarm(quietUntil);
      },
      restLookUps: (lookUpsRestUntil) => {
        this.#record.change({ lookUpsRestUntil });
        return this.ctx.storage.setAlarm(lookUpsRestUntil);
      },
      wasBusy: async () => (await this.ctx.storage.getAlarm()) !== null,
      markBusy: async () => {
        if (this.#isMarked) return;
        this.#isMarked = true;
        if (this.#record.current.quietUntil <= Date.now()) await this.ctx.storage.setAlarm(Date.now() + FIRST_LOOK_MS);
      },
    });
  }
}
