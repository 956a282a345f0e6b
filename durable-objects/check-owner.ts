import { DurableObject } from "cloudflare:workers";
import type { Check, NewLink, ReadPage } from "../src/checks/check.ts";
import { importCheck } from "../src/checks/importer.ts";
import { EarlierPages } from "../src/checks/owner/earlier-pages.ts";
import { CheckRun, FAILED_BY_US } from "../src/checks/owner/run.ts";
import { CHECK_SCHEMA } from "../src/checks/owner/schema.ts";
import { StoredCheck } from "../src/checks/owner/stored-check.ts";
import type {
  ArrivalQuery,
  Arrivals,
  Backlog,
  CheckOwnerObject,
  Ending,
  LinkQuery,
  PagePart,
  PlaceQuery,
} from "../src/checks/owner.ts";
import { findSummary } from "../src/checks/summaries.ts";
import type { Counts, LinkView } from "../src/contract/checks.ts";
import { type Env, nameOf } from "../src/platform/env.ts";
import { logError } from "../src/platform/log.ts";
import { openObjectDb } from "../src/platform/object-sql.ts";
import type { CallerObject, Order, Report } from "../src/probe/gate.ts";
import { MINUTE_MS, SECOND_MS } from "../src/rules/limits.ts";
import { CHECK_PLUGINS } from "../workers/checks.ts";

/** A running check that has lost its memory, to a deploy or a fault, carries on after this long at the latest. */
const ALARM_MS = 30 * SECOND_MS;

/** One object a check, named after its id. It calls no other object. */
export class CheckOwner extends DurableObject<Env> implements CheckOwnerObject {
  #run = this.#runOf(StoredCheck.find(this.ctx.storage));
  #importing: Promise<void> | null = null;
  readonly #held: NewLink[][] = [];

  async addEarlierPages(pages: ReadPage[]): Promise<void> {
    const earlier = new EarlierPages(openObjectDb(this.ctx.storage, CHECK_SCHEMA));
    this.ctx.storage.transactionSync(() => earlier.add(pages));
  }

  async holdLinks(links: NewLink[]): Promise<void> {
    this.#held.push(links);
  }

  async start(check: Check, links: NewLink[]): Promise<void> {
    if (this.#run) return;
    this.#run = this.#runOf(StoredCheck.create(this.ctx.storage, check, [...this.#held.splice(0), links].flat()));
    this.#carryOn();
    await this.ctx.storage.setAlarm(Date.now() + ALARM_MS);
  }

  async wake(): Promise<void> {
    const run = (await this.#open()) ?? (await this.#adoptOrphan());
    if (!run) return;
    // Set first, so that a failure below is tried again. Publishing an ended check moves it to the expiry.
    await this.ctx.storage.setAlarm(Date.now() + ALARM_MS);
    this.#carryOn();
    await Promise.all([run.publish(), run.check.state === "running" && run.refreshProofs()]);
  }

  override async alarm(): Promise<void> {
    // An import that broke off has left storage, but no check.
    const expiresAt = this.#run?.check.expiresAt ?? (await findSummary(this.env.DB, nameOf(this.ctx)))?.check.expiresAt;
    if ((expiresAt ?? 0) <= Date.now()) return this.delete();
    await this.wake().catch((error: unknown) => logError("wake-failed", error, { check: nameOf(this.ctx) }));
  }

  async read(): Promise<Check | null> {
    return (await this.#open())?.read() ?? null;
  }

  async waitForEnd(waitMs: number): Promise<Check | null> {
    const deadline = Date.now() + waitMs;
    await this.#open();
    while (Date.now() < deadline && this.#carryOn()) await this.#run?.stored.nextChange(deadline);
    return this.read();
  }

  async listArrivals({ waitMs = 0, ...query }: ArrivalQuery): Promise<Arrivals | null> {
    const deadline = Date.now() + waitMs;
    await this.#open();
    for (let { after } = query; this.#run; ) {
      const { stored } = this.#run;
      const arrivals = stored.listArrivals({ ...query, after });
      if (arrivals.items.length > 0 || arrivals.next === null || Date.now() >= deadline) return arrivals;
      after = arrivals.next;
      this.#carryOn();
      await stored.nextChange(deadline);
    }
    return null;
  }

  async listLinks(query: LinkQuery): Promise<LinkView[] | null> {
    return (await this.#open())?.stored.listLinks(query) ?? null;
  }

  async listPages(range: { after?: number; limit: number }): Promise<PagePart[] | null> {
    return (await this.#open())?.stored.pages.list(range) ?? null;
  }

  async listPlaces(query: PlaceQuery): ReturnType<CheckOwnerObject["listPlaces"]> {
    return (await this.#open())?.stored.listPlaces(query) ?? null;
  }

  async countMatches(text: string): Promise<Counts | null> {
    return (await this.#open())?.stored.countMatches(text) ?? null;
  }

  async readBacklog(): Promise<Backlog | null> {
    const stored = (await this.#open())?.stored;
    stored?.writeResults();
    return stored?.links.readBacklog() ?? null;
  }

  async end(ending: Ending): Promise<void> {
    await (await this.#open())?.end(ending);
  }

  async delete(): Promise<void> {
    await this.#importing?.catch(() => {});
    await this.#run?.end({ state: "cancelled" });
    this.#run = null;
    await this.ctx.storage.deleteAll();
  }

  async takeOrders(hosts: string[]): ReturnType<CallerObject["takeOrders"]> {
    return this.#carryOn()?.dispatcher.takeOrders(hosts) ?? null;
  }

  async report(host: string, report: Report): Promise<Order[] | null> {
    return this.#carryOn()?.dispatcher.report(host, report) ?? null;
  }

  #runOf(stored: StoredCheck | null): CheckRun | null {
    return stored && new CheckRun(this.env, stored);
  }

  /** Sets a running check going, if it is not, and returns it. Null for any other. */
  #carryOn(): CheckRun | null {
    if (this.#run?.check.state !== "running") return null;
    if (!this.#run.isStarted) this.ctx.waitUntil(this.#run.start(CHECK_PLUGINS));
    return this.#run;
  }

  async #open(): Promise<CheckRun | null> {
    if (this.#run) return this.#run;
    this.#importing ??= this.#import().finally(() => {
      this.#importing = null;
    });
    await this.#importing;
    return this.#run;
  }

  async #import(): Promise<void> {
    const summary = await findSummary(this.env.DB, nameOf(this.ctx));
    if (!summary || summary.hasOwner) return;
    const { storage } = this.ctx;
    await storage.setAlarm(summary.check.state === "running" ? Date.now() + ALARM_MS : summary.check.expiresAt);
    this.#run = this.#runOf(await importCheck(this.env.DB, storage, summary.check));
    this.#carryOn();
  }

  /** A summary whose check never arrived here, or was deleted since D1's backup, must not stay `running`. */
  async #adoptOrphan(): Promise<CheckRun | null> {
    const { check } = (await findSummary(this.env.DB, nameOf(this.ctx))) ?? {};
    if (this.#run || check?.state !== "running" || Date.now() - check.createdAt < MINUTE_MS) return this.#run;
    this.#run = this.#runOf(new StoredCheck(this.ctx.storage, { ...check, hasReadTarget: true }));
    await this.#run?.end(FAILED_BY_US);
    return this.#run;
  }
}
