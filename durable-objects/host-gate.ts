import { DurableObject } from "cloudflare:workers";
import { type Env, gateOf } from "../src/platform/env.ts";
import { logError } from "../src/platform/log.ts";
import type { Caller, Errand, Gate, Report, SiteRequest } from "../src/probe/gate.ts";
import { domainOf } from "../src/rules/address/address.ts";
import { isOwnMachine } from "../src/rules/address/guard.ts";
import { isListed, type Listings } from "../src/rules/address/scopes.ts";
import { SECOND_MS } from "../src/rules/limits.ts";
import type { Outcome } from "../src/rules/verdict/answer.ts";
import { DomainSlots } from "./domain-slots.ts";
import { Doorkeeper, OUR_FAULT } from "./doorkeeper.ts";
import { ErrandDesk } from "./errand-desk.ts";
import { Notes } from "./notes.ts";
import { OwnMachine } from "./own-machine.ts";

/** Most hosts have one link and answer within this time. */
const LISTEN_MS = 900;
/** Cloudflare evicts an object that gets no event for 70 seconds, whatever timers it has. An alarm is an event. */
const HEARTBEAT_MS = 20 * SECOND_MS;

/** One object a host, named after it. Nothing reaches a site except from its own gate. */
export class HostGate extends DurableObject<Env> implements Gate {
  readonly #notes = new Notes(this.ctx.storage);
  readonly #slots = new DomainSlots();
  readonly #desk = new ErrandDesk(this.env, (host, knock, caller) => this.#askAt(host, knock, caller));
  #doorkeeper: Doorkeeper | undefined;
  #ownMachine: OwnMachine | undefined;
  #heartbeat: ReturnType<typeof setInterval> | null = null;

  async accept(errands: Errand[]): Promise<Report[]> {
    const wasIdle = this.#desk.isIdle;
    const runs = errands.map((errand) => this.#desk.run(errand));
    // Set by a timer, so that the many gates which are done within seconds never store an alarm.
    this.#heartbeat ??= setInterval(() => void this.#wakeAt(Date.now()), HEARTBEAT_MS);
    this.ctx.waitUntil(Promise.all(runs).then(() => this.#restIfIdle()));
    return wasIdle ? this.#desk.listen(LISTEN_MS, Promise.race(runs)) : [];
  }

  ask(knock: SiteRequest, caller: Caller): Promise<Outcome | null> {
    const { OWN_HOSTS = [], OWN_MACHINE } = this.env;
    if (OWN_MACHINE && isOwnMachine(knock.url, OWN_HOSTS)) {
      this.#ownMachine ??= new OwnMachine();
      return this.#ownMachine.ask(this.env, OWN_MACHINE, knock, caller);
    }
    this.#doorkeeper ??= new Doorkeeper({
      env: this.env,
      host: this.#host,
      notes: this.#notes,
      domain: () => this.#gateOf(domainOf(this.#host)),
      keepQuiet: (quietUntil) => {
        this.#notes.change({ quietUntil });
        return this.#wakeAt(quietUntil);
      },
    });
    return this.#doorkeeper.ask(knock, caller);
  }

  async setAside(isSetAside: boolean): Promise<void> {
    this.#notes.change({ isSetAside });
    await this.#notes.deleteIfBlank();
  }

  async lease(host: string, lane: string): Promise<number | null> {
    if (isListed(host, this.#notes.current.listings)) return null;
    const lease = await this.#slots.take(lane);
    // A listing may have arrived during the wait.
    if (!isListed(host, this.#notes.current.listings)) return lease;
    this.#slots.giveBack(lease);
    return null;
  }

  async release(lease: number): Promise<void> {
    this.#slots.release(lease);
  }

  async setListings(listings: Listings, listingsVersion: number): Promise<void> {
    if (listingsVersion < this.#notes.current.listingsVersion) return;
    this.#notes.change({ listings, listingsVersion });
    await this.#notes.deleteIfBlank();
  }

  override async alarm(): Promise<void> {
    const { quietUntil } = this.#notes.current;
    if (!this.#desk.isIdle) await this.#desk.reportHolding();
    if (quietUntil > Date.now()) await this.#wakeAt(quietUntil);
    else await this.#notes.deleteIfBlank();
  }

  get #host(): string {
    const { name } = this.ctx.id;
    if (name === undefined) throw new Error("A gate must be reached by its host's name.");
    return name;
  }

  #gateOf(host: string): Gate {
    return host === this.#host ? this : gateOf(this.env, host);
  }

  #askAt(host: string, knock: SiteRequest, caller: Caller): Promise<Outcome | null> {
    return this.#gateOf(host)
      .ask(knock, caller)
      .catch((error: unknown) => {
        logError("gate-unreachable", error, { host });
        return OUR_FAULT;
      });
  }

  #wakeAt(time: number): Promise<void> {
    return this.ctx.storage.setAlarm(time);
  }

  #restIfIdle(): void {
    if (!this.#desk.isIdle) return;
    if (this.#heartbeat) clearInterval(this.#heartbeat);
    this.#heartbeat = null;
  }
}
