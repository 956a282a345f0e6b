import { eq, sql } from "drizzle-orm";
import type { CheckRun } from "../checks/owner/run.ts";
import { CUTS } from "../contract/checks.ts";
import type { ObjectDb } from "../platform/object-sql.ts";
import { rowsOf } from "../platform/sql.ts";
import { CRAWL, LIMITS } from "../rules/limits.ts";
import { type Answer, type PageFacts, type Refusal, refusal } from "../rules/verdict/answer.ts";
import { findOutcome } from "./outcomes.ts";
import { kindOf } from "./page-order.ts";
import { seriesSteps } from "./schema.ts";
import { ARCHIVES, hasGrown, LONGEST_RUN, type Steps } from "./series.ts";
import { withBlankSession } from "./sessions.ts";

const KINDS_NAMED = 3;
const SPENT = "crawl budget";
/** A link that stands in this many places belongs to the site's frame, and not to the page in hand. */
const COMMON_LINK = 6;

interface Visited {
  answer: Answer<PageFacts>;
  isNewPage: boolean;
}

interface Spent {
  pages: number;
  /** Visits that brought no new page. As many as `maxPages` are free, so a site of endless dead links still ends. */
  forgiven: number;
}

/** Which of a site's pages a crawl reads: no more than its limit, and no endless series. */
export class PageBudget {
  readonly maxPages: number;
  readonly #run: CheckRun;
  readonly #db: ObjectDb;
  readonly #spent: Spent;
  /** The pages that have been admitted and are being visited. Each may yet turn out to be none. */
  readonly #underWay = new Set<string>();
  /** By pattern: how many pages were turned away. Each is also listed as skipped, so a restart may lose these. */
  readonly #left = new Map<string, number>();
  #someoneLeft = Promise.withResolvers<void>();

  constructor(run: CheckRun, db: ObjectDb) {
    this.#run = run;
    this.#db = db;
    this.maxPages = run.check.terms.maxPages ?? CRAWL.defaultPages;
    this.#spent = run.stored.storage.kv.get<Spent>(SPENT) ?? { pages: run.stored.pages.count, forgiven: 0 };
  }

  /**
   * Calls `visit` if the page may be read, and otherwise returns why not. A file that is no page, such as a
   * stylesheet, costs nothing.
   */
  async admit(url: string, isPage: boolean, visit: () => Promise<Visited>): Promise<Visited | Refusal> {
    const page = withBlankSession(url);
    if (hasGrown(url)) return this.#turnAway(url, "endless-paths");
    const isKnown = (): boolean => this.#underWay.has(page) || findOutcome(this.#db, { method: "GET", url }) !== null;
    if (!isKnown() && this.#isEndless(page)) return this.#turnAway(url, "endless-paths");

    const isFree = (): boolean => !isPage || isKnown();
    while (!isFree() && this.#spent.pages + this.#underWay.size >= this.maxPages) {
      if (this.#underWay.size === 0) return this.#turnAway(url, "max-pages");
      await this.#someoneLeft.promise;
    }
    return isFree() ? visit() : this.#spendOn(page, visit);
  }

  /**
   * Notes that each of `next` is one step further along its series than `page`, unless it was met before. It looks at
   * how common the page's other links are so far, so call it before they are added.
   */
  extendSeries(page: string, { next, others }: Steps): void {
    if (next.length === 0) return;
    const before = this.#stepOf(withBlankSession(page));
    const hasOwnLink = (): boolean => this.#run.stored.pages.countPlaces(others).some((count) => count < COMMON_LINK);
    const carried = before && !(ARCHIVES.includes(before.series) && hasOwnLink()) ? before : null;
    const steps = next.map(({ url, series }) => [
      withBlankSession(url),
      series,
      1 + (carried?.series === series ? carried.run : 0),
    ]);
    this.#db
      .insert(seriesSteps)
      .select(sql`SELECT value ->> 0, value ->> 1, value ->> 2 FROM ${rowsOf(steps)} WHERE true`)
      .onConflictDoNothing()
      .run();
  }

  /** Says what kinds of page the crawl left unread, the most common first. */
  notePagesLeft(): void {
    const kinds = [...this.#left].sort(([, a], [, b]) => b - a).slice(0, KINDS_NAMED);
    const pagesLeft = kinds.map(([pattern, count]) => ({ like: pattern.slice(0, LIMITS.labelLength), count }));
    if (pagesLeft.length > 0) this.#run.change({ pagesLeft });
  }

  async #spendOn(page: string, visit: () => Promise<Visited>): Promise<Visited> {
    this.#underWay.add(page);
    try {
      const visited = await visit();
      const isForgiven = !visited.isNewPage && this.#spent.forgiven < this.maxPages;
      this.#spent[isForgiven ? "forgiven" : "pages"]++;
      if (this.#run.check.state === "running") this.#run.stored.storage.kv.put(SPENT, this.#spent);
      return visited;
    } finally {
      this.#underWay.delete(page);
      this.#someoneLeft.resolve();
      this.#someoneLeft = Promise.withResolvers();
    }
  }

  #stepOf(page: string): typeof seriesSteps.$inferSelect | undefined {
    return this.#db.select().from(seriesSteps).where(eq(seriesSteps.url, page)).get();
  }

  #isEndless(page: string): boolean {
    const step = this.#stepOf(page);
    return step !== undefined && step.run > LONGEST_RUN[step.series];
  }

  #turnAway(url: string, cut: "max-pages" | "endless-paths"): Refusal {
    const { pattern } = kindOf(url);
    this.#left.set(pattern, (this.#left.get(pattern) ?? 0) + 1);
    this.#run.noteCut(cut);
    return refusal({ reason: "over-limit", evidence: CUTS[cut] });
  }
}
