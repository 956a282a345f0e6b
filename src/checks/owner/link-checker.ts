import { chunks } from "../../platform/chunks.ts";
import { logError } from "../../platform/log.ts";
import { parseAddress } from "../../rules/address/address.ts";
import { isExcluded, isFilteredOut, matches } from "../../rules/address/excludes.ts";
import { findAddressFault, isOwnMachine } from "../../rules/address/guard.ts";
import { addressesOf, type Result, unasked } from "../../rules/verdict/result.ts";
import type { NewLink } from "../check.ts";
import { findReusable, toStatusRecord } from "../status-records.ts";
import { isEmbedded, lookUpLinks, visitLinks } from "../visit-link.ts";
import { LINKS_HELD, LinkQueue } from "./link-queue.ts";
import { CheckFailure, type CheckPlugin } from "./plugin.ts";
import type { Publisher } from "./publisher.ts";
import type { CheckRun } from "./run.ts";
import { MOST_HELD, type Results, SecondTries } from "./second-tries.ts";

const RECALL_LIMIT = { count: 1000, size: 400_000 };

/** Gets each of a running check's links its result: by a rule, from an earlier result, or by a visit. */
export class LinkChecker {
  readonly #run: CheckRun;
  readonly #plugins: CheckPlugin[];
  readonly #publisher: Publisher;
  readonly #queue = new LinkQueue({
    visit: (address, links) => this.#visit(address, links),
    turnOf: (address) => this.#visitorOf(address)?.turnOf(address) ?? 0,
    reload: (host) => this.#run.loadPending(host).catch((error: unknown) => this.#run.fail(error)),
  });
  readonly #secondTries = new SecondTries({
    revisit: (links) => this.#queue.add(links),
    settle: (address, results) => this.#settle(address, results),
  });
  /** Pending links that only load an image or a script. Forgetting one costs a GET in place of a HEAD. */
  readonly #embedded = new Set<string>();

  constructor(run: CheckRun, plugins: CheckPlugin[], publisher: Publisher) {
    this.#run = run;
    this.#plugins = plugins;
    this.#publisher = publisher;
  }

  /** Takes links that have just been stored. Resolves once each is settled or queued. */
  takeNew(links: NewLink[]): Promise<void> {
    for (const link of links) if (isEmbedded(link)) this.#embedded.add(link.url);
    return this.#admit(links.map((link) => link.url));
  }

  /** Takes the links that storage has as pending, of one host or of all. */
  takePending(host?: string): Promise<void> {
    const { stored } = this.#run;
    stored.writeResults();
    const pending = stored.links.listPending(LINKS_HELD + MOST_HELD + 1, host);
    return this.#admit(
      pending.filter((url) => !this.#secondTries.isHeld(url)),
      true,
    );
  }

  /** Resolves when every link so far has its result. */
  async finish(): Promise<void> {
    do await this.#queue.emptied();
    while (await this.#secondTries.finish());
  }

  /** Lets the results that were held for a second try stand, and starts no further visit. */
  stop(): void {
    this.#secondTries.giveUp();
    this.#queue.clear();
  }

  estimateMsLeft(now: number): number | null {
    return this.#queue.estimateMsLeft(now);
  }

  /** Settles the links that need no request, and queues the others. The busiest host sets the time, so it goes first. */
  async #admit(urls: string[], mayHaveMore = false): Promise<void> {
    const hostOf = (url: string): string => parseAddress(url)?.host ?? "";
    const byHost = Map.groupBy(urls, hostOf);
    const isPartial = (host: string): boolean => mayHaveMore && (byHost.get(host)?.length ?? 0) > LINKS_HELD;
    const enqueue = async (lot: string[]): Promise<void> => {
      const left = await this.#settleKnown(lot);
      this.#queue.add(left, isPartial);
      // A host with nothing to visit has no queue that would ask for the rest of its links.
      const queued = new Set(mayHaveMore ? left.map(hostOf) : []);
      for (const host of new Set(mayHaveMore ? lot.map(hostOf) : []).difference(queued)) {
        if (isPartial(host)) await this.takePending(host);
      }
    };
    let lot: string[] = [];
    for (const own of [...byHost.values()].sort((a, b) => b.length - a.length)) {
      lot = lot.concat(own);
      // A host's links are queued together, so that those to one page share a visit.
      if (lot.length >= RECALL_LIMIT.count) await enqueue(lot.splice(0));
    }
    await enqueue(lot);
  }

  /** Returns the links that are left to visit. */
  async #settleKnown(urls: string[]): Promise<string[]> {
    const { env, check } = this.#run;
    const known = new Map<string, Result>();
    for (const url of urls) {
      const isSkipped =
        isExcluded(url, check.terms.exclude) || isFilteredOut(env.OWN_FILTER ?? {}, (pattern) => matches(pattern, url));
      const finding = isSkipped ? { reason: "excluded" as const } : findAddressFault(url, env.OWN_HOSTS ?? []);
      if (finding) known.set(url, unasked(finding, Date.now()));
    }
    const recalls = [
      ...this.#plugins.flatMap((plugin) => plugin.recall ?? []),
      (some: string[]) => findReusable(env.DB, check, this.#run.proven, some),
    ];
    for (const recall of recalls) {
      const open = urls.filter((url) => !known.has(url) && !this.#visitorOf(url));
      for (const chunk of chunks(open, RECALL_LIMIT)) {
        const results = await this.#run
          .patiently(() => recall(chunk))
          .catch((error: unknown) => this.#asOurFault(chunk, error));
        for (const [url, result] of results) known.set(url, result);
      }
    }
    this.#run.requireRunning();
    for (const [url, result] of known) this.#run.stored.settle(url, result);
    if (known.size > 0) this.#publisher.noteResult(null);
    return urls.filter((url) => !known.has(url));
  }

  async #visit(address: string, links: string[]): Promise<void> {
    const visiting = this.#visitorOf(address)?.visit(address, links) ?? this.#checkLinks(address, links);
    const results = await visiting.catch(async (error: unknown) => {
      if (error instanceof CheckFailure) await this.#run.fail(error);
      return this.#asOurFault(links, error);
    });
    if (this.#run.check.state === "running")
      this.#secondTries.take(parseAddress(address)?.host ?? "", address, results);
  }

  async #checkLinks(address: string, links: string[]): Promise<Results> {
    const { ask, env } = this.#run;
    const terms = { ...this.#run.check.terms, isEmbedded: links.every((url) => this.#embedded.delete(url)) };
    return (await lookUpLinks(ask, env, address, links, terms)) ?? visitLinks(ask, address, links, terms);
  }

  #settle(address: string, results: Results): void {
    const { accountId, terms } = this.#run.check;
    const visitor = this.#visitorOf(address);
    const isLocal = (url: string): boolean => URL.canParse(url) && isOwnMachine(url, this.#run.env.OWN_HOSTS ?? []);
    for (const [url, result] of results) {
      const isShared = !visitor && !addressesOf(url, result).some(isLocal);
      this.#run.stored.settle(url, result);
      this.#publisher.noteResult(isShared ? toStatusRecord(url, result, terms.depth, accountId) : null);
    }
  }

  #visitorOf(url: string): CheckPlugin["visitor"] {
    return this.#plugins.find(({ visitor }) => visitor?.takes(url))?.visitor;
  }

  #asOurFault(urls: string[], error: unknown): Map<string, Result> {
    if (this.#run.check.state === "running") logError("links-failed", error, { check: this.#run.check.id });
    return new Map(urls.map((url) => [url, unasked({ reason: "checker-error" }, Date.now())]));
  }
}
