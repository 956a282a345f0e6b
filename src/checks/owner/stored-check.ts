import { type CheckPageView, type Counts, type LinkView, timestamp } from "../../contract/checks.ts";
import { openObjectDb } from "../../platform/object-sql.ts";
import { REASONS } from "../../rules/verdict/reasons.ts";
import { destinationOf, type Result, unasked } from "../../rules/verdict/result.ts";
import type { Check, NewLink } from "../check.ts";
import { placedOn } from "../draft.ts";
import type { ArrivalQuery, Arrivals, LinkQuery, PlaceQuery } from "../owner.ts";
import { viewRepairs } from "../suggestions.ts";
import { EarlierPages } from "./earlier-pages.ts";
import { type JudgedLink, LinkStore } from "./link-store.ts";
import { PageStore } from "./page-store.ts";
import { CHECK_SCHEMA } from "./schema.ts";

/** A search for places stops here, and says where to go on. */
const PAGES_SEARCHED = 1000;
const KEY = "check";
/** Each transaction waits for the disk, so results are gathered for a moment. One that is lost is only asked again. */
const GATHER_MS = 200;

export interface CheckState extends Check {
  /** False while its page, or a crawl's start page and sitemaps, are still to be read. */
  hasReadTarget: boolean;
}

/** All that a check's object stores. */
export class StoredCheck {
  readonly storage: DurableObjectStorage;
  readonly links: LinkStore;
  readonly pages: PageStore;
  readonly earlierPages: EarlierPages;
  #state: CheckState;
  readonly #unwritten = new Map<string, Result>();
  #writing: ReturnType<typeof setTimeout> | null = null;
  readonly #waiters = new Set<() => void>();

  /** Null where the object holds no check, and then it stays without storage. */
  static find(storage: DurableObjectStorage): StoredCheck | null {
    const state = storage.kv.get<CheckState>(KEY);
    return state ? new StoredCheck(storage, state, state.state !== "running") : null;
  }

  /** A new check counts as stored only from its first `change`. */
  constructor(storage: DurableObjectStorage, state: CheckState, hasFinalCounts = false) {
    const db = openObjectDb(storage, CHECK_SCHEMA);
    this.storage = storage;
    this.links = new LinkStore(db, hasFinalCounts ? state.counts : undefined);
    this.pages = new PageStore(storage, db, this.links);
    this.earlierPages = new EarlierPages(db);
    this.#state = state;
  }

  /** Stores a new check with the links that it starts from. A draft counts as the one page that it has read. */
  static create(storage: DurableObjectStorage, check: Check, sent: NewLink[]): StoredCheck {
    const { kind, target, createdAt } = check;
    const links = kind === "document" && target !== null ? placedOn(target, sent) : sent;
    const stored = new StoredCheck(storage, { ...check, hasReadTarget: kind === "urls" || kind === "document" });
    storage.transactionSync(() => {
      stored.links.add(links);
      stored.links.settle(
        links.flatMap(({ url, finding }) => (finding ? [[url, { ...finding, ...unasked(finding, createdAt) }]] : [])),
      );
      if (kind === "document" && target !== null) stored.pages.add({ url: target, isWhole: true, links }, () => true);
      stored.change({});
    });
    return stored;
  }

  /** Its counts are the last that were stored. */
  get state(): Readonly<CheckState> {
    return this.#state;
  }

  read(): Check {
    this.writeResults();
    const { hasReadTarget: _, ...check } = this.#state;
    return { ...check, counts: this.links.counts };
  }

  change(changes: Partial<CheckState>): void {
    this.writeResults();
    this.#state = { ...this.#state, ...changes, counts: this.links.counts };
    this.storage.kv.put(KEY, this.#state);
    this.#wakeWaiters();
  }

  settle(url: string, result: Result): void {
    this.#unwritten.set(url, result);
    this.#writing ??= setTimeout(() => this.writeResults(), GATHER_MS);
  }

  writeResults(): void {
    if (this.#writing) clearTimeout(this.#writing);
    this.#writing = null;
    if (this.#unwritten.size === 0) return;
    this.storage.transactionSync(() => this.links.settle(this.#unwritten));
    this.#unwritten.clear();
    this.#wakeWaiters();
  }

  /** Resolves when results have been written or the state has changed, and at `deadline` at the latest. */
  async nextChange(deadline: number): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, deadline - Date.now());
    this.#waiters.add(resolve);
    await promise;
    this.#waiters.delete(resolve);
    clearTimeout(timer);
  }

  listArrivals(query: ArrivalQuery): Arrivals {
    this.writeResults();
    this.pages.mergePlaces();
    const found = this.links.listArrivals({ ...query, limit: query.limit + 1 });
    const items = found.slice(0, query.limit).map((link) => viewLink(link, this.#state));
    if (found.length > query.limit) return { items, next: found[query.limit - 1]?.arrival ?? null };
    const { total, pending } = this.links.counts;
    return { items, next: this.#state.state === "running" ? total - pending : null };
  }

  countMatches(text: string): Counts {
    this.writeResults();
    this.pages.mergePlaces();
    return this.links.countMatches(text);
  }

  listLinks(query: LinkQuery): LinkView[] {
    this.writeResults();
    this.pages.mergePlaces();
    return this.links.list(query).map((link) => viewLink(link, this.#state));
  }

  listPlaces({ verdicts, url, after, limit }: PlaceQuery): { items: CheckPageView[]; next: number | null } {
    this.writeResults();
    const parts = this.pages.list({ after, limit: PAGES_SEARCHED });
    const urls = url === undefined ? new Set(parts.flatMap((part) => part.links.map((link) => link.url))) : [url];
    const results = this.links.findResults(urls, verdicts);
    const items: CheckPageView[] = [];
    let next: number | null = null;
    for (const part of parts) {
      if (items.length === limit) break;
      const links = part.links.flatMap(({ url, sources = [] }) => {
        const { reason, status = null } = results.get(url) ?? {};
        const places = sources.map(({ line, element, label }) => ({ line, element, label }));
        return reason ? { url, verdict: REASONS[reason].verdict, reason, status, places } : [];
      });
      if (links.length > 0) items.push({ url: part.url, links });
      next = part.position;
    }
    return { items, next: next !== null && this.pages.list({ after: next, limit: 1 }).length > 0 ? next : null };
  }

  #wakeWaiters(): void {
    for (const wake of this.#waiters) wake();
  }
}

function viewLink(link: JudgedLink, { terms, state }: Check): LinkView {
  const { url, inputs, result, sources, sourceCount, citedAt, repairs } = link;
  const { verdict, message, advice } = REASONS[result.reason];
  return {
    url,
    inputs: inputs.map((entry) => ({ input: url, ...entry })),
    verdict,
    reason: result.reason,
    message,
    advice,
    evidence: result.evidence ?? null,
    status: result.status,
    finalUrl: destinationOf(url, result),
    redirects: result.redirects,
    depth: terms.depth,
    checkedAt: timestamp(result.checkedAt),
    cached: result.cached ?? false,
    sources,
    sourceCount,
    ...viewRepairs(url, result, {
      suggest: terms.suggest,
      found: repairs,
      isDone: state === "done",
      isDated: citedAt !== null,
    }),
  };
}
