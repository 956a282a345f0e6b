import { noteCut } from "../../checks/add-links.ts";
import { refuseExcluded } from "../../checks/link-errand.ts";
import type { ErrandContext } from "../../jobs.ts";
import type { Ask, Knock } from "../../probe/gate.ts";
import type { PageReading, ReaderName } from "../../probe/readers.ts";
import { type Manner, visit, visitStatus } from "../../probe/visit.ts";
import { parseAddress } from "../../rules/address.ts";
import { type Answer, type Outcome, type PageFacts, type Refusal, refusal } from "../../rules/answer.ts";
import { continuesSeries, kindOfFile } from "../../rules/crawling.ts";
import { isTemporary } from "../../rules/verdict.ts";
import { type CrawlErrand, isWithinCrawl } from "./crawl.ts";
import { addFoundLinks } from "./found-links.ts";
import { findOutcome, requestOf, storeOutcome } from "./outcomes.ts";
import { admitPage, extendSeries } from "./pages.ts";
import { robotsFor } from "./robots.ts";

/** Visits a site's own addresses for one errand. Whatever page it reads on the way adds its links to the check. */
export class Crawler {
  readonly #errand: CrawlErrand;
  readonly #context: ErrandContext;
  readonly #checkId: string;

  constructor(errand: CrawlErrand, context: ErrandContext) {
    this.#errand = errand;
    this.#context = context;
    this.#checkId = errand.caller.lane;
  }

  isWithin(url: string): boolean {
    return isWithinCrawl(this.#context.env, this.#errand.start, this.#errand.caller.proven, url);
  }

  /** The site's terms for one hop: its robots.txt, within the site, and the customer's excludes everywhere. */
  async termsFor(url: string): Promise<Refusal | Pick<Knock, "spacingMs"> | null> {
    const excluded = refuseExcluded(this.#errand.terms.exclude)(url);
    if (excluded || !this.isWithin(url)) return excluded;
    const { allows, fault, crawlDelayMs } = await robotsFor(this.#context, this.#checkId, url);
    return allows(url) ? { spacingMs: crawlDelayMs } : refusal({ reason: "robots", evidence: fault ?? undefined });
  }

  visit(url: string): Promise<Answer<PageFacts>> {
    const { depth } = this.#errand.terms;
    const ask = ((knock: Knock, since?: number) => this.#ask(knock, since, url)) as Ask;
    if (depth === "status" && kindOfFile(url) === "leaf") {
      return visitStatus(ask, url, { read: "nothing", atHop: (hop) => this.termsFor(hop) });
    }
    // Where a redirect leaves the site, the page is judged like any outside link, and its links are not read.
    const outside: Manner<"anchors" | "nothing"> = { read: depth === "content" ? "anchors" : "nothing" };
    return visit<"links" | "anchors" | "nothing">(ask, url, {
      read: "links",
      atHop: async (hop) => (await this.termsFor(hop)) ?? outside,
    });
  }

  #ask(knock: Knock, since: number | undefined, first: string): Promise<Outcome> {
    const { env, ask, once } = this.#context;
    if (!this.isWithin(knock.url)) return ask(knock, since);
    return once(`${knock.read} ${requestOf(knock)}`, async () => {
      const known = await findOutcome(env.DB, this.#checkId, knock);
      if (known) return known;
      // A page and the redirects that lead to it take one place between them.
      const isPage = knock.url === first && kindOfFile(first) === "page";
      const overLimit = isPage && (await admitPage(env.DB, this.#checkId, first, this.#errand.terms.maxPages));
      if (overLimit) return overLimit;
      const outcome = (await ask<ReaderName>(knock, since)) as Outcome<PageReading>;
      // An image's address that leads to a page was not read, and that page's own visit must not take this for it.
      const isUnread = knock.method === "GET" && knock.read !== "links";
      if (!isUnread && (knock.isLastTry || !isTemporary(outcome))) await this.#record(knock, outcome, first);
      return outcome;
    });
  }

  /** The links go in with the outcome, so the check cannot run out of pending links while a page's are missing. */
  async #record(knock: Knock, outcome: Outcome<PageReading>, first: string): Promise<void> {
    const { env } = this.#context;
    const { DB: db } = env;
    const page = outcome.kind === "reply" && outcome.wall === null ? outcome.reading : null;
    const links = page?.links ?? [];
    const series = links
      .flatMap((link) => parseAddress(link.url)?.href ?? [])
      .filter((url) => this.isWithin(url) && continuesSeries(knock.url, url));
    try {
      await addFoundLinks(env, this.#checkId, links, [
        storeOutcome(db, this.#checkId, knock, outcome),
        ...(series.length > 0 ? [extendSeries(db, this.#checkId, first, series)] : []),
        ...(page?.cutShort ? [noteCut(db, this.#checkId, page.cutShort)] : []),
      ]);
    } catch (error) {
      // The gate of the site's `www` twin may have been quicker.
      if (!(await findOutcome(db, this.#checkId, knock))) throw error;
    }
  }
}
