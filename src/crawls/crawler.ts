import { noteCut } from "../checks/add-links.ts";
import { refuseExcluded } from "../checks/link-errand.ts";
import type { ErrandContext } from "../jobs.ts";
import type { Ask, SiteRequest } from "../probe/gate.ts";
import type { PageReading, ReaderName } from "../probe/readers.ts";
import { type Manner, visit, visitStatus } from "../probe/visit.ts";
import { kindOfFile } from "../rules/address/site.ts";
import { documentKind } from "../rules/extraction/read-document.ts";
import {
  type Answer,
  type Outcome,
  type PageFacts,
  type Refusal,
  readingOf,
  refusal,
} from "../rules/verdict/answer.ts";
import { verdictOf } from "../rules/verdict/result.ts";
import { isTemporary, judge } from "../rules/verdict/verdict.ts";
import { type CrawlErrand, isWithinCrawl } from "./crawl.ts";
import { addFoundLinks } from "./found-links.ts";
import { findOutcome, requestOf, storeOutcome } from "./outcomes.ts";
import { type Admission, admitPage, extendSeries, givePlaceBack, turnAway } from "./pages.ts";
import { Places } from "./places.ts";
import { robotsFor } from "./robots.ts";
import { findSteps } from "./series.ts";

/** Visits a site's own addresses for one errand. Whatever page it reads on the way adds its links to the check. */
export class Crawler {
  readonly #errand: CrawlErrand;
  readonly #context: ErrandContext;
  readonly #checkId: string;
  #hasReadPage = false;

  constructor(errand: CrawlErrand, context: ErrandContext) {
    this.#errand = errand;
    this.#context = context;
    this.#checkId = errand.caller.lane;
  }

  isWithin(url: string): boolean {
    return isWithinCrawl(this.#context.env, this.#errand.start, this.#errand.caller.proven, url);
  }

  /** The site's terms for one hop: its robots.txt, within the site, and the customer's excludes everywhere. */
  async termsFor(url: string): Promise<Refusal | Pick<SiteRequest, "spacingMs"> | null> {
    const excluded = refuseExcluded(this.#errand.terms.exclude)(url);
    if (excluded || !this.isWithin(url)) return excluded;
    const { allows, whyNot, crawlDelayMs } = await robotsFor(this.#context, this.#checkId, url);
    return allows(url) ? { spacingMs: crawlDelayMs } : refusal(whyNot);
  }

  async visit(url: string): Promise<Answer<PageFacts>> {
    const kind = kindOfFile(url);
    const atHop = (hop: string): ReturnType<Crawler["termsFor"]> => this.termsFor(hop);
    if (kind === "leaf" && this.#errand.terms.depth === "status") {
      const answer = await visitStatus(this.#askFor(url), url, { read: "nothing", atHop });
      // An address such as `/tags/node.js` only looks like a file.
      return isLivePage(answer) && this.isWithin(answer.finalUrl) ? this.#visitPage(url, true) : answer;
    }
    const terms = await atHop(url);
    return terms && "kind" in terms ? unasked(url, terms) : this.#visitPage(url, kind === "page");
  }

  /** A page and the redirects that lead to it take one place between them, and keep it only if the page is new. */
  #visitPage(url: string, needsPlace: boolean): Promise<Answer<PageFacts>> {
    const { DB: db } = this.#context.env;
    const { maxPages } = this.#errand.terms;
    const admit = (): Promise<Admission> => admitPage(db, this.#checkId, url, needsPlace ? maxPages : undefined);
    return this.#context.shared(Places).enter(admit, async (admission) => {
      if (admission !== "placed" && admission !== "free")
        return unasked(url, await turnAway(db, this.#checkId, admission));
      const answer = await this.#read(url);
      const isNewPage = readingOf(answer) !== null && (answer.redirects.length === 0 || this.#hasReadPage);
      if (admission === "placed" && !isNewPage) await givePlaceBack(db, this.#checkId, maxPages);
      return answer;
    });
  }

  #read(url: string): Promise<Answer<PageFacts>> {
    // Where a redirect leaves the site, the page is judged like any outside link, and its links are not read.
    const outside: Manner<"anchors" | "nothing"> = {
      read: this.#errand.terms.depth === "content" ? "anchors" : "nothing",
    };
    return visit<"target" | "links" | "anchors" | "nothing">(this.#askFor(url), url, {
      read: url === this.#errand.start ? "target" : "links",
      atHop: async (hop) => (await this.termsFor(hop)) ?? outside,
    });
  }

  #askFor(first: string): Ask {
    return ((knock: SiteRequest, since?: number) => this.#ask(knock, since, first)) as Ask;
  }

  #ask(knock: SiteRequest, since: number | undefined, first: string): Promise<Outcome> {
    const { env, ask, once } = this.#context;
    if (!this.isWithin(knock.url)) return ask(knock, since);
    return once(`${knock.read} ${requestOf(knock)}`, async () => {
      const known = await findOutcome(env.DB, this.#checkId, knock);
      if (known) return known;
      const outcome = (await ask<ReaderName>(knock, since)) as Outcome<PageReading>;
      // An image's address that leads to a page was not read, and that page's own visit must not take this for it.
      const isUnread = knock.method === "GET" && knock.read !== "links" && knock.read !== "target";
      if (!isUnread && (knock.isLastTry || !isTemporary(outcome))) await this.#record(knock, outcome, first);
      return outcome;
    });
  }

  /** The links go in with the outcome, so the check cannot run out of pending links while a page's are missing. */
  async #record(knock: SiteRequest, outcome: Outcome<PageReading>, first: string): Promise<void> {
    const { env } = this.#context;
    const { DB: db } = env;
    const page = outcome.kind === "reply" && outcome.wall === null ? outcome.reading : null;
    const links = page?.links ?? [];
    const steps = findSteps(knock.url, links, (url) => this.isWithin(url));
    this.#hasReadPage ||= page !== null;
    try {
      await addFoundLinks(env, this.#errand, links, [
        storeOutcome(db, this.#checkId, knock, outcome),
        ...(steps.next.length > 0 ? [extendSeries(db, this.#checkId, first, steps)] : []),
        ...(page?.cutShort ? [noteCut(db, this.#checkId, page.cutShort)] : []),
      ]);
    } catch (error) {
      // The gate of the site's `www` twin may have been quicker.
      if (!(await findOutcome(db, this.#checkId, knock))) throw error;
    }
  }
}

function isLivePage(answer: Answer): boolean {
  const { outcome } = answer;
  if (outcome.kind !== "reply" || verdictOf(judge(answer)) !== "ok") return false;
  return Boolean(outcome.contentType) && documentKind(outcome.contentType) === "html";
}

function unasked(url: string, outcome: Refusal): Answer<never> {
  return { redirects: [], finalUrl: url, outcome };
}
