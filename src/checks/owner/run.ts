import pLimit from "p-limit";
import { isOnStarter } from "../../accounts/plans.ts";
import type { Cut } from "../../contract/checks.ts";
import { chunks } from "../../platform/chunks.ts";
import type { Env } from "../../platform/env.ts";
import { logError } from "../../platform/log.ts";
import { enqueue } from "../../platform/queue.ts";
import { Dispatcher } from "../../probe/dispatcher.ts";
import { type Ask, Cancelled } from "../../probe/gate.ts";
import { provenScopes } from "../../proofs/proven.ts";
import { parseAddress } from "../../rules/address/address.ts";
import { isExcluded, isFilteredOut, matches } from "../../rules/address/excludes.ts";
import { findAddressFault, isOwnMachine } from "../../rules/address/guard.ts";
import { MINUTE_MS, SECOND_MS } from "../../rules/limits.ts";
import { addressesOf, type Result, unasked } from "../../rules/verdict/result.ts";
import type { Check, NewLink, ReadPage } from "../check.ts";
import type { Ending } from "../owner.ts";
import { findReusable, toStatusRecord } from "../status-records.ts";
import { chargeLinks } from "../summaries.ts";
import { isEmbedded, lookUpLinks, visitLinks } from "../visit-link.ts";
import { LINKS_HELD, LinkQueue } from "./link-queue.ts";
import { CheckFailure, type CheckPlugin } from "./plugin.ts";
import { PublishedSite } from "./published-site.ts";
import { Publisher } from "./publisher.ts";
import { MOST_HELD, type Results, SecondTries } from "./second-tries.ts";
import type { CheckState, StoredCheck } from "./stored-check.ts";

/** How long a check waits for D1 to come back, before the links that needed it end as our fault. */
const PATIENCE = { ms: 10 * MINUTE_MS, longestPauseMs: 5 * SECOND_MS };
const RECALL_LIMIT = { count: 1000, size: 400_000 };

/** Null for a check that is none of the feature's business. */
export type PluginFactory = (run: CheckRun) => CheckPlugin | null;

/** A running check, for as long as its object stays in memory. It starts from whatever is stored. */
export class CheckRun {
  readonly env: Env;
  readonly stored: StoredCheck;
  readonly dispatcher: Dispatcher;
  readonly ask: Ask;
  /** For a check of the user's own server, if they have said where its site is published. */
  readonly published: PublishedSite | null;
  readonly #publisher: Publisher;
  readonly #queue = new LinkQueue({
    visit: (address, links) => this.#visit(address, links),
    turnOf: (address) => this.#visitorOf(address)?.turnOf(address) ?? 0,
    reload: (host) => this.#loadPending(host),
  });
  readonly #secondTries = new SecondTries({
    revisit: (links) => this.#queue.add(links),
    settle: (address, results) => this.#settle(address, results),
  });
  readonly #inTurn = pLimit(1);
  /** Pending links that only load an image or a script. Forgetting one costs a GET in place of a HEAD. */
  readonly #embedded = new Set<string>();
  #plugins: CheckPlugin[] | null = null;
  #ending: Promise<void> | null = null;

  constructor(env: Env, stored: StoredCheck) {
    const { id, accountId, createdAt, target } = stored.state;
    this.env = env;
    this.stored = stored;
    this.dispatcher = new Dispatcher(env, { kind: "check", id, account: accountId, proven: [] }, createdAt);
    const { OWN_BASE_URL: baseUrl, OWN_HOSTS: ownHosts = [] } = env;
    const isOwn = baseUrl && target && isOwnMachine(target, ownHosts);
    this.published = isOwn ? new PublishedSite(baseUrl, target, () => this.check.finalUrl) : null;
    this.ask = this.published?.wrap(this.dispatcher.ask) ?? this.dispatcher.ask;
    this.#publisher = new Publisher(env, this.dispatcher, () => this.#snapshot());
  }

  get check(): Readonly<CheckState> {
    return this.stored.state;
  }

  /** The scopes that the account has proven control of. */
  get proven(): string[] {
    return this.dispatcher.caller.proven;
  }

  get isStarted(): boolean {
    return this.#plugins !== null;
  }

  /** Resolves when the check has ended. */
  async start(factories: PluginFactory[]): Promise<void> {
    this.#plugins = factories.flatMap((factory) => factory(this) ?? []);
    try {
      await this.#work(this.#plugins);
      await this.end({ state: "done" });
    } catch (error) {
      await this.#fail(error);
    }
  }

  /** An ending shows only once D1 has been told, so that whoever has seen it finds quotas and records to match. */
  async read(): Promise<Check> {
    await this.#ending;
    return this.#snapshot();
  }

  /** Results so far are kept. A check that has already ended stays as it is. */
  async end(ending: Ending): Promise<void> {
    if (this.check.state === "running") {
      this.#secondTries.giveUp();
      this.stored.pages.mergePlaces();
      this.stored.change({ ...ending, endedAt: Date.now() });
      this.#queue.clear();
      this.#ending = Promise.all([this.dispatcher.cancel(), this.publish()]).then(() => {});
    }
    await this.#ending;
  }

  /** Brings the summary up to date. Once that of an ended check is, only its expiry is left to wake for. */
  async publish(): Promise<void> {
    const { id: checkId, state, expiresAt } = this.check;
    if (!(await this.#publisher.publish()) || state === "running") return;
    await this.stored.storage.setAlarm(expiresAt);
    // Cron sends it again if it is lost.
    await enqueue(this.env, "check-ended", [{ checkId }]).catch((error: unknown) => logError("end-unannounced", error));
  }

  async refreshProofs(): Promise<void> {
    const { DB: db } = this.env;
    const { accountId } = this.check;
    const [proven, isStarter] = await Promise.all([
      provenScopes(db, accountId, Date.now()),
      isOnStarter(db, accountId),
    ]);
    this.dispatcher.caller = { ...this.dispatcher.caller, proven, isStarter };
  }

  /** The first cut is the one that is reported, unless the quota runs out, which can leave out anything. */
  noteCut(cut: Cut | null): void {
    if (cut && (!this.check.cutShort || cut === "quota")) this.change({ cutShort: cut });
  }

  change(changes: Partial<Pick<Check, "finalUrl" | "leftOut" | "cutShort" | "pagesLeft">>): void {
    this.#requireRunning();
    this.stored.change(changes);
  }

  /** Records a page that was read, unless it is known, and checks its new links. `alongside` is in the same transaction. */
  addPage(
    page: ReadPage,
    { known, alongside }: { known?: Map<string, Result>; alongside?: () => void } = {},
  ): Promise<void> {
    const { pages } = this.stored;
    return this.#add(page.links, known, (added, isAll) => {
      if (!pages.has(page.url)) pages.add({ ...page, isWhole: page.isWhole && isAll }, (url) => added.has(url));
      alongside?.();
    });
  }

  /** Checks links that stand on no page that was read, unless their results are `known`. */
  addLinks(links: NewLink[], known?: Map<string, Result>): Promise<void> {
    return this.#add(links, known, () => {});
  }

  /** Tries a step that needs D1 again for a good while, so that an outage of ours costs time and nothing else. */
  async patiently<Value>(step: () => Promise<Value>): Promise<Value> {
    const startedAt = Date.now();
    for (let pauseMs = 250; ; pauseMs = Math.min(2 * pauseMs, PATIENCE.longestPauseMs)) {
      try {
        const value = await step();
        this.#requireRunning();
        return value;
      } catch (error) {
        this.#requireRunning();
        if (Date.now() - startedAt > PATIENCE.ms) throw error;
        logError("step-failed", error, { check: this.check.id });
        await scheduler.wait(pauseMs);
      }
    }
  }

  async #work(plugins: CheckPlugin[]): Promise<void> {
    await this.patiently(() => this.refreshProofs());
    await this.#loadPending();
    if (!this.check.hasReadTarget) {
      await plugins.find((plugin) => plugin.readTarget)?.readTarget?.();
      this.#requireRunning();
      this.stored.change({ hasReadTarget: true });
    }
    do await this.#queue.emptied();
    while (await this.#secondTries.finish());
    this.#requireRunning();
    this.stored.writeResults();
    for (const plugin of plugins) await plugin.afterVerdicts?.();
  }

  async #fail(error: unknown): Promise<void> {
    if (this.check.state !== "running") return;
    if (error instanceof CheckFailure)
      return this.end({ state: "failed", error: error.message, failure: error.reason });
    logError("check-failed", error, { check: this.check.id });
    await this.end(FAILED_BY_US);
  }

  /** One at a time, since the quota is charged between finding out which links are new and storing them. */
  #add(
    links: NewLink[],
    known: Map<string, Result> | undefined,
    alongside: (added: Set<string>, isAll: boolean) => void,
  ): Promise<void> {
    const { links: store, storage } = this.stored;
    return this.#inTurn(async () => {
      this.#requireRunning();
      const fresh = store.findNew(links);
      const { total } = store.counts;
      const charge = (): Promise<number> => chargeLinks(this.env.DB, this.check, total + fresh.length, Date.now());
      const added = fresh.length > 0 ? fresh.slice(0, Math.max(0, (await this.patiently(charge)) - total)) : [];
      const urls = new Set(added.map((link) => link.url));
      for (const link of added) if (isEmbedded(link)) this.#embedded.add(link.url);
      storage.transactionSync(() => {
        store.add(added);
        store.settle([...(known ?? [])].filter(([url]) => urls.has(url)));
        alongside(urls, added.length === fresh.length);
        if (added.length < fresh.length) this.noteCut("quota");
      });
      await this.#admit([...urls].filter((url) => !known?.has(url)));
    });
  }

  #loadPending(host?: string): Promise<void> {
    return this.#inTurn(async () => {
      this.stored.writeResults();
      const pending = this.stored.links.listPending(LINKS_HELD + MOST_HELD + 1, host);
      await this.#admit(
        pending.filter((url) => !this.#secondTries.isHeld(url)),
        true,
      );
    });
  }

  /** Settles the links that need no request, and queues the others. The busiest host sets the time, so it goes first. */
  async #admit(urls: string[], mayHaveMore = false): Promise<void> {
    const byHost = Map.groupBy(urls, (url) => parseAddress(url)?.host ?? "");
    const isPartial = (host: string): boolean => mayHaveMore && (byHost.get(host)?.length ?? 0) > LINKS_HELD;
    let lot: string[] = [];
    for (const own of [...byHost.values()].sort((a, b) => b.length - a.length)) {
      lot = lot.concat(own);
      // A host's links are queued together, so that those to one page share a visit.
      if (lot.length >= RECALL_LIMIT.count) this.#queue.add(await this.#settleKnown(lot.splice(0)), isPartial);
    }
    this.#queue.add(await this.#settleKnown(lot), isPartial);
  }

  /** Returns the links that are left to visit. */
  async #settleKnown(urls: string[]): Promise<string[]> {
    const { env, check } = this;
    const known = new Map<string, Result>();
    for (const url of urls) {
      const isSkipped =
        isExcluded(url, check.terms.exclude) || isFilteredOut(env.OWN_FILTER ?? {}, (pattern) => matches(pattern, url));
      const finding = isSkipped ? { reason: "excluded" as const } : findAddressFault(url, env.OWN_HOSTS ?? []);
      if (finding) known.set(url, unasked(finding, Date.now()));
    }
    const recalls = [
      ...(this.#plugins ?? []).flatMap((plugin) => plugin.recall ?? []),
      (some: string[]) => findReusable(env.DB, check, this.proven, some),
    ];
    for (const recall of recalls) {
      const open = urls.filter((url) => !known.has(url) && !this.#visitorOf(url));
      for (const chunk of chunks(open, RECALL_LIMIT)) {
        const results = await this.patiently(() => recall(chunk)).catch((error: unknown) =>
          this.#asOurFault(chunk, error),
        );
        for (const [url, result] of results) known.set(url, result);
      }
    }
    this.#requireRunning();
    for (const [url, result] of known) this.stored.settle(url, result);
    if (known.size > 0) this.#publisher.noteResult(null);
    return urls.filter((url) => !known.has(url));
  }

  async #visit(address: string, links: string[]): Promise<void> {
    const visiting = this.#visitorOf(address)?.visit(address, links) ?? this.#checkLinks(address, links);
    const results = await visiting.catch(async (error: unknown) => {
      if (error instanceof CheckFailure) await this.#fail(error);
      return this.#asOurFault(links, error);
    });
    if (this.check.state === "running") this.#secondTries.take(parseAddress(address)?.host ?? "", address, results);
  }

  async #checkLinks(address: string, links: string[]): Promise<Results> {
    const { ask, env } = this;
    const terms = { ...this.check.terms, isEmbedded: links.every((url) => this.#embedded.delete(url)) };
    return (await lookUpLinks(ask, env, address, links, terms)) ?? visitLinks(ask, address, links, terms);
  }

  #settle(address: string, results: Results): void {
    const { accountId, terms } = this.check;
    const visitor = this.#visitorOf(address);
    const isLocal = (url: string): boolean => URL.canParse(url) && isOwnMachine(url, this.env.OWN_HOSTS ?? []);
    for (const [url, result] of results) {
      const isShared = !visitor && !addressesOf(url, result).some(isLocal);
      this.stored.settle(url, result);
      this.#publisher.noteResult(isShared ? toStatusRecord(url, result, terms.depth, accountId) : null);
    }
  }

  #visitorOf(url: string): CheckPlugin["visitor"] {
    return this.#plugins?.find(({ visitor }) => visitor?.takes(url))?.visitor;
  }

  #asOurFault(urls: string[], error: unknown): Map<string, Result> {
    if (this.check.state === "running") logError("links-failed", error, { check: this.check.id });
    return new Map(urls.map((url) => [url, unasked({ reason: "checker-error" }, Date.now())]));
  }

  #snapshot(): Check {
    const now = Date.now();
    const msLeft = this.#queue.estimateMsLeft(now);
    return { ...this.stored.read(), dueAt: msLeft === null ? 0 : Math.round(now + msLeft) };
  }

  #requireRunning(): void {
    if (this.check.state !== "running") throw new Cancelled();
  }
}

export const FAILED_BY_US = {
  state: "failed",
  error: "A fault on our side kept the check from finishing.",
  failure: "checker-error",
} as const satisfies Ending;
