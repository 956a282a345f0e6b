import type { PageVersion } from "../checks/check.ts";
import type { CheckRun } from "../checks/owner/run.ts";
import { isLivePage, refuseExcluded } from "../checks/visit-link.ts";
import { type ObjectDb, openObjectDb } from "../platform/object-sql.ts";
import type { Ask, SiteRequest } from "../probe/gate.ts";
import type { PageReading, ReaderName } from "../probe/readers.ts";
import { type Manner, visit, visitStatus } from "../probe/visit.ts";
import { mayCrawl } from "../proofs/proven.ts";
import { isSameSite, kindOfFile } from "../rules/address/site.ts";
import {
  type Answer,
  type Outcome,
  type PageFacts,
  type Refusal,
  readingOf,
  refusal,
} from "../rules/verdict/answer.ts";
import { isTemporary } from "../rules/verdict/verdict.ts";
import { findOutcome, keyOf, storeOutcome } from "./outcomes.ts";
import { PageBudget } from "./page-budget.ts";
import { RobotsCache } from "./robots.ts";
import { CRAWL_SCHEMA } from "./schema.ts";
import { findSteps } from "./series.ts";
import { asBefore, rulesOf, versionOf } from "./unchanged-pages.ts";

/** One link's visit: the address that it began at, and whether it has read a page that the crawl did not know. */
interface Trip {
  first: string;
  hasReadPage: boolean;
}

interface Fetched {
  outcome: Outcome<PageReading>;
  version?: PageVersion;
}

/** Visits a site's own addresses. Whatever page it reads on the way adds its links to the check. */
export class Crawler {
  readonly run: CheckRun;
  readonly start: string;
  readonly db: ObjectDb;
  readonly budget: PageBudget;
  readonly robots: RobotsCache;
  /** Visits that want the same request at the same time share it. */
  readonly #asking = new Map<string, Promise<Outcome>>();

  constructor(run: CheckRun, start: string) {
    this.run = run;
    this.start = start;
    this.db = openObjectDb(run.stored.storage, CRAWL_SCHEMA);
    this.budget = new PageBudget(run, this.db);
    this.robots = new RobotsCache(run.ask, run.env.OWN_HOSTS);
  }

  /** A proof may cover many hosts, and a crawl still keeps to the one that it started on. */
  isWithin(url: string): boolean {
    return isSameSite(url, this.start) && mayCrawl(this.run.env, this.run.proven, url);
  }

  /** The site's terms for one hop: its robots.txt, within the site, and the customer's excludes everywhere. */
  async termsFor(url: string): Promise<Refusal | Pick<SiteRequest, "spacingMs"> | null> {
    const excluded = refuseExcluded(this.run.check.terms.exclude)(url);
    if (excluded || !this.isWithin(url)) return excluded;
    const { allows, whyNot, crawlDelayMs } = await this.robots.of(url);
    return allows(url) ? { spacingMs: crawlDelayMs } : refusal(whyNot);
  }

  async visit(url: string): Promise<Answer<PageFacts>> {
    const kind = kindOfFile(url);
    const trip = { first: url, hasReadPage: false };
    const atHop = (hop: string): ReturnType<Crawler["termsFor"]> => this.termsFor(hop);
    if (kind === "leaf") {
      const answer = await visitStatus(this.#askFor(trip), url, { read: "nothing", atHop });
      // An address such as `/tags/node.js` only looks like a file.
      return isLivePage(answer) && (this.isWithin(answer.finalUrl) || this.run.check.terms.depth === "content")
        ? this.#visitPage(trip, true)
        : answer;
    }
    const terms = await atHop(url);
    return terms && "kind" in terms ? unasked(url, terms) : this.#visitPage(trip, kind === "page");
  }

  /** A page and the redirects that lead to it count once between them, and only if the page is new. */
  async #visitPage(trip: Trip, isPage: boolean): Promise<Answer<PageFacts>> {
    const visited = await this.budget.admit(trip.first, isPage, async () => {
      const answer = await this.#read(trip);
      return { answer, isNewPage: readingOf(answer) !== null && (answer.redirects.length === 0 || trip.hasReadPage) };
    });
    return "answer" in visited ? visited.answer : unasked(trip.first, visited);
  }

  #read(trip: Trip): Promise<Answer<PageFacts>> {
    // Where a redirect leaves the site, the page is judged like any outside link, and its links are not read.
    const outside: Manner<"anchors" | "nothing"> = {
      read: this.run.check.terms.depth === "content" ? "anchors" : "nothing",
    };
    return visit<"target" | "links" | "anchors" | "nothing">(this.#askFor(trip), trip.first, {
      read: trip.first === this.start ? "target" : "links",
      atHop: async (hop) => (await this.termsFor(hop)) ?? outside,
    });
  }

  #askFor(trip: Trip): Ask {
    return ((request: SiteRequest, since?: number) => {
      if (!this.isWithin(request.url)) return this.run.ask(request, since);
      const key = `${readsLinks(request)} ${keyOf(request)}`;
      const asking =
        this.#asking.get(key) ?? this.#askOnce(request, since, trip).finally(() => this.#asking.delete(key));
      this.#asking.set(key, asking);
      return asking;
    }) as Ask;
  }

  async #askOnce(request: SiteRequest, since: number | undefined, trip: Trip): Promise<Outcome> {
    const known = findOutcome(this.db, request);
    if (known) return known;
    const { outcome, version } = await this.#askIfChanged(request, since);
    // An image's address that leads to a page was not read, and that page's own visit must not take this for it.
    const isUnread = request.method === "GET" && !readsLinks(request);
    // A refusal says nothing of the page, and would stand in for its second try after an outage.
    const isLasting = outcome.kind !== "refusal" && !isTemporary(outcome);
    if (!isUnread && isLasting) await this.#record(request, { outcome, version }, trip);
    return outcome;
  }

  async #askIfChanged(request: SiteRequest, since: number | undefined): Promise<Fetched> {
    const { ask, check, stored } = this.run;
    const rules = rulesOf(request, check.terms);
    // Its links are loaded only after a 304, since hundreds of requests wait at once.
    const earlier = readsLinks(request) ? stored.earlierPages.findVersion(request.url) : undefined;
    const validators = earlier?.rules === rules ? earlier.validators : undefined;
    const outcome = (await ask<ReaderName>({ ...request, validators }, since)) as Outcome<PageReading>;
    if (outcome.kind !== "reply" || !readsLinks(request)) return { outcome };
    if (!earlier || !validators || outcome.status !== 304)
      return { outcome, version: versionOf(outcome, rules, Date.now()) };
    return { outcome: asBefore(outcome, stored.earlierPages.listLinks(request.url), earlier), version: earlier };
  }

  /** The links go in with the outcome, so that a restart never finds a page known and its links missing. */
  async #record(request: SiteRequest, { outcome, version }: Fetched, trip: Trip): Promise<void> {
    const page = outcome.kind === "reply" && outcome.wall === null ? outcome.reading : null;
    const store = (): void => storeOutcome(this.db, request, outcome);
    if (page === null) return store();
    const { links, cutShort } = page;
    trip.hasReadPage = true;
    this.run.noteCut(cutShort);
    this.budget.extendSeries(
      trip.first,
      findSteps(request.url, links, (url) => this.isWithin(url)),
    );
    await this.run.addPage({ url: request.url, isWhole: cutShort === null, links, version }, { alongside: store });
  }
}

function readsLinks({ read }: SiteRequest): boolean {
  return read === "links" || read === "target";
}

function unasked(url: string, outcome: Refusal): Answer<never> {
  return { redirects: [], finalUrl: url, outcome };
}
