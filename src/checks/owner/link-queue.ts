import { parseAddress } from "../../rules/address/address.ts";
import { LIMITS } from "../../rules/limits.ts";
import { estimateMsLeft, type HostProgress } from "../time-left.ts";
import { LaterTurns } from "./later-turns.ts";

/** Visits under way, which bounds a check's memory and what it puts on a gate's waiting list. */
const VISITS = { inAll: 5000, mostAHost: 200, leastAHost: 2 };
/** A host's visits are topped up when this share of them has ended, so that look-ups come in lots that can be merged. */
const REFILL_SHARE = 1 / 4;
/** Hosts whose first visit has not ended. More are let out in lots, each of which is one message. */
const NEW_HOSTS = { most: 300, lot: 100 };
/** Of one host. Only a large crawl has more, and the rest are read from storage when these are through. */
export const LINKS_HELD = LIMITS.links;

/** Of a later turn, at once. Few, since any of them may lead to pages of an earlier turn. */
const LATER_LOT = { least: 16, shareOfDone: 1 / 4 };

interface HostQueue extends HostProgress {
  /** By address: its links, which differ in their fragments at most. */
  waiting: Map<string, string[]>;
  later: LaterTurns;
  visits: number;

  hasMoreStored: boolean;
}

interface Work {
  /** Must settle the links, and never rejects. */
  visit(address: string, links: string[]): Promise<void>;
  /** An address of a later turn than 0 waits until all of its host's earlier ones are through. */
  turnOf(address: string): number;
  /** Adds the host's pending links again, and never rejects. */
  reload(host: string): Promise<void>;
}

/** Lets a check's links out to their hosts, the busiest host first and no more at once than the gates can use. */
export class LinkQueue {
  readonly #work: Work;
  readonly #hosts = new Map<string, HostQueue>();
  readonly #unstarted = new Set<string>();
  #newHosts = 0;
  #areAllFound = false;
  #hostsDone = { count: 0, since: 0 };
  #onEmpty: () => void = () => {};

  constructor(work: Work) {
    this.#work = work;
  }

  /** `isPartial` tells the hosts that have further pending links in storage. */
  add(urls: string[], isPartial: (host: string) => boolean = () => false): void {
    const touched = new Set<string>();
    for (const url of urls) {
      const { host, href } = parseAddress(url) ?? { host: "", href: url };
      const queue = this.#queueOf(host);
      touched.add(host);
      const links = queue.waiting.get(href) ?? queue.later.linksTo(href);
      if (links) links.push(url);
      else this.#addAddress(queue, href, url);
    }
    for (const host of touched) {
      this.#queueOf(host).hasMoreStored ||= isPartial(host);
      if (!this.#unstarted.has(host)) this.#serve(host);
    }
    this.#startHosts();
  }

  /** Resolves when no link waits or is being visited. Call it once only visits can add more: later turns wait for that. */
  async emptied(): Promise<void> {
    this.#areAllFound = true;
    for (const host of this.#hosts.keys()) if (!this.#unstarted.has(host)) this.#serve(host);
    if (this.#hosts.size === 0) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#onEmpty = resolve;
    await promise;
  }

  clear(): void {
    this.#hosts.clear();
    this.#unstarted.clear();
    this.#onEmpty();
  }

  estimateMsLeft(now: number): number | null {
    return estimateMsLeft([...this.#hosts.values()], { waiting: this.#unstarted.size, ...this.#hostsDone }, now);
  }

  #addAddress(queue: HostQueue, address: string, link: string): void {
    const turn = this.#work.turnOf(address);
    if ((turn > 0 ? queue.later : queue.waiting).size >= LINKS_HELD) {
      queue.hasMoreStored = true;
      return;
    }
    if (turn > 0) queue.later.add(address, link, turn);
    else queue.waiting.set(address, [link]);
    queue.remaining++;
  }

  #queueOf(host: string): HostQueue {
    const known = this.#hosts.get(host);
    if (known) return known;
    const progress = { remaining: 0, done: 0, firstDoneAt: 0, lastDoneAt: 0 };
    const queue = { ...progress, waiting: new Map(), later: new LaterTurns(), visits: 0, hasMoreStored: false };
    this.#hosts.set(host, queue);
    this.#unstarted.add(host);
    return queue;
  }

  #startHosts(): void {
    if (this.#newHosts > NEW_HOSTS.most - NEW_HOSTS.lot) return;
    this.#hostsDone.since ||= Date.now();
    for (const host of this.#unstarted) {
      if (this.#newHosts >= NEW_HOSTS.most) return;
      this.#unstarted.delete(host);
      this.#newHosts++;
      this.#serve(host);
    }
  }

  #serve(host: string): void {
    const queue = this.#queueOf(host);
    const share = Math.floor(VISITS.inAll / this.#hosts.size);
    const most = Math.min(VISITS.mostAHost, Math.max(VISITS.leastAHost, share));
    if (this.#areAllFound && queue.waiting.size === 0 && queue.visits === 0) {
      queue.waiting = new Map(
        queue.later.take(Math.max(LATER_LOT.least, Math.floor(queue.done * LATER_LOT.shareOfDone))),
      );
    }
    if (queue.visits > most * (1 - REFILL_SHARE)) return;
    for (const [address, links] of queue.waiting) {
      if (queue.visits >= most) return;
      queue.waiting.delete(address);
      queue.visits++;
      void this.#work.visit(address, links).then(() => this.#afterVisit(host, queue));
    }
  }

  async #afterVisit(host: string, queue: HostQueue): Promise<void> {
    queue.visits--;
    queue.remaining--;
    queue.lastDoneAt = Date.now();
    if (queue.done++ === 0) {
      queue.firstDoneAt = queue.lastDoneAt;
      this.#newHosts--;
      this.#hostsDone.count++;
      this.#startHosts();
    }
    while (queue.remaining === 0 && queue.hasMoreStored && this.#hosts.has(host)) {
      queue.hasMoreStored = false;
      // Counted, or a visit that ends meanwhile would take the host for finished.
      queue.remaining++;
      await this.#work.reload(host);
      queue.remaining--;
    }
    if (this.#hosts.get(host) !== queue) return;
    if (queue.remaining > 0) return this.#serve(host);
    this.#hosts.delete(host);
    if (this.#hosts.size === 0) this.#onEmpty();
  }
}
