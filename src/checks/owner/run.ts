import pLimit from "p-limit";
import { isOnStarter } from "../../accounts/plans.ts";
import type { Cut } from "../../contract/checks.ts";
import type { Env } from "../../platform/env.ts";
import { logError } from "../../platform/log.ts";
import { enqueue } from "../../platform/queue.ts";
import { Dispatcher } from "../../probe/dispatcher.ts";
import { type Ask, Cancelled } from "../../probe/gate.ts";
import { provenScopes } from "../../proofs/proven.ts";
import { isOwnMachine } from "../../rules/address/guard.ts";
import { MINUTE_MS, SECOND_MS } from "../../rules/limits.ts";
import type { Result } from "../../rules/verdict/result.ts";
import type { Check, NewLink, ReadPage } from "../check.ts";
import type { Ending } from "../owner.ts";
import { chargeLinks } from "../summaries.ts";
import { LinkChecker } from "./link-checker.ts";
import { CheckFailure, type CheckPlugin } from "./plugin.ts";
import { PublishedSite } from "./published-site.ts";
import { Publisher } from "./publisher.ts";
import type { CheckState, StoredCheck } from "./stored-check.ts";

/** How long a check waits for D1 to come back, before the links that needed it end as our fault. */
const PATIENCE = { ms: 10 * MINUTE_MS, longestPauseMs: 5 * SECOND_MS };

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
  readonly #inTurn = pLimit(1);
  /** Null until the run has started. */
  #checker: LinkChecker | null = null;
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
    return this.#checker !== null;
  }

  /** Resolves when the check has ended. */
  async start(factories: PluginFactory[]): Promise<void> {
    const plugins = factories.flatMap((factory) => factory(this) ?? []);
    this.#checker = new LinkChecker(this, plugins, this.#publisher);
    try {
      await this.#work(plugins);
      await this.end({ state: "done" });
    } catch (error) {
      await this.fail(error);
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
      this.#checker?.stop();
      this.stored.pages.mergePlaces();
      this.stored.change({ ...ending, endedAt: Date.now() });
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
    this.requireRunning();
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

  /** In turn with additions, so that no link is queued twice. */
  loadPending(host?: string): Promise<void> {
    return this.#inTurn(async () => this.#checker?.takePending(host));
  }

  /** Tries a step that needs D1 again for a good while, so that an outage of ours costs time and nothing else. */
  async patiently<Value>(step: () => Promise<Value>): Promise<Value> {
    const startedAt = Date.now();
    for (let pauseMs = 250; ; pauseMs = Math.min(2 * pauseMs, PATIENCE.longestPauseMs)) {
      try {
        const value = await step();
        this.requireRunning();
        return value;
      } catch (error) {
        this.requireRunning();
        if (Date.now() - startedAt > PATIENCE.ms) throw error;
        logError("step-failed", error, { check: this.check.id });
        await scheduler.wait(pauseMs);
      }
    }
  }

  async fail(error: unknown): Promise<void> {
    if (this.check.state !== "running") return;
    if (error instanceof CheckFailure)
      return this.end({ state: "failed", error: error.message, failure: error.reason });
    logError("check-failed", error, { check: this.check.id });
    await this.end(FAILED_BY_US);
  }

  /** Throws `Cancelled` once the check has ended. */
  requireRunning(): void {
    if (this.check.state !== "running") throw new Cancelled();
  }

  async #work(plugins: CheckPlugin[]): Promise<void> {
    await this.patiently(() => this.refreshProofs());
    await this.loadPending();
    if (!this.check.hasReadTarget) {
      await plugins.find((plugin) => plugin.readTarget)?.readTarget?.();
      this.requireRunning();
      this.stored.change({ hasReadTarget: true });
    }
    await this.#checker?.finish();
    this.requireRunning();
    this.stored.writeResults();
    for (const plugin of plugins) await plugin.afterVerdicts?.();
  }

  /** One at a time, since the quota is charged between finding out which links are new and storing them. */
  #add(
    links: NewLink[],
    known: Map<string, Result> | undefined,
    alongside: (added: Set<string>, isAll: boolean) => void,
  ): Promise<void> {
    const { links: store, storage } = this.stored;
    return this.#inTurn(async () => {
      this.requireRunning();
      const fresh = store.findNew(links);
      const { total } = store.counts;
      const charge = (): Promise<number> => chargeLinks(this.env.DB, this.check, total + fresh.length, Date.now());
      const added = fresh.length > 0 ? fresh.slice(0, Math.max(0, (await this.patiently(charge)) - total)) : [];
      const urls = new Set(added.map((link) => link.url));
      storage.transactionSync(() => {
        store.add(added);
        store.settle([...(known ?? [])].filter(([url]) => urls.has(url)));
        alongside(urls, added.length === fresh.length);
        if (added.length < fresh.length) this.noteCut("quota");
      });
      await this.#checker?.takeNew(added.filter(({ url }) => !known?.has(url)));
    });
  }

  #snapshot(): Check {
    const now = Date.now();
    const msLeft = this.#checker?.estimateMsLeft(now) ?? null;
    return { ...this.stored.read(), dueAt: msLeft === null ? 0 : Math.round(now + msLeft) };
  }
}

export const FAILED_BY_US = {
  state: "failed",
  error: "A fault on our side kept the check from finishing.",
  failure: "checker-error",
} as const satisfies Ending;
