import { noteCut } from "../checks/add-links.ts";
import { CUTS } from "../contract/checks.ts";
import { type Refusal, refusal } from "../rules/verdict/answer.ts";
import { ARCHIVES, hasGrown, LONGEST_RUN, type Series, type Steps } from "./series.ts";
import { withBlankSession } from "./sessions.ts";

/** Which of a site's pages a crawl reads: no more than its limit, and no endless series. */

/** A link that stands in this many places belongs to the site's frame, and not to the page in hand. */
const COMMON_LINK = 6;

/** `placed` has just taken one of the crawl's places, and `free` needs none, or no second one. */
export type Admission = "placed" | "free" | "max-pages" | "endless-paths";

export function openCrawl(db: D1Database, checkId: string): D1PreparedStatement {
  return db.prepare("INSERT OR IGNORE INTO crawls (check_id) VALUES (?)").bind(checkId);
}

/** Without `maxPages`, as for a stylesheet, only an endless series is turned away. */
export async function admitPage(db: D1Database, checkId: string, url: string, maxPages?: number): Promise<Admission> {
  if (hasGrown(url)) return "endless-paths";
  const page = withBlankSession(url);
  const isEndless = "coalesce(run > ?3 ->> series, 0)";
  const isKnown = "EXISTS (SELECT 1 FROM crawl_outcomes WHERE check_id = ?1 AND request = 'GET ' || ?2)";
  const values = [checkId, page, JSON.stringify(LONGEST_RUN)];
  const [, placed, found] = await db.batch<{ isFree: number; isEndless: number }>([
    db.prepare("INSERT OR IGNORE INTO crawl_pages (check_id, url) VALUES (?, ?)").bind(checkId, page),
    db
      .prepare(
        `UPDATE crawl_pages SET is_admitted = 1
         WHERE check_id = ?1 AND url = ?2 AND NOT (is_admitted OR ${isKnown} OR ${isEndless})
           AND (SELECT pages - given_back FROM crawls WHERE check_id = ?1) < ?4
         RETURNING 1`,
      )
      .bind(...values, maxPages ?? 0),
    db
      .prepare(
        `SELECT is_admitted OR ${isKnown} AS isFree, ${isEndless} AS isEndless
         FROM crawl_pages WHERE check_id = ?1 AND url = ?2`,
      )
      .bind(...values),
  ]);
  const [standing] = found?.results ?? [];
  if (placed?.results.length) return "placed";
  if (standing?.isFree) return "free";
  if (standing?.isEndless) return "endless-paths";
  return maxPages === undefined ? "free" : "max-pages";
}

/** No more places are given back than there are, so a site of endless dead links still ends. */
export async function givePlaceBack(db: D1Database, checkId: string, maxPages: number): Promise<void> {
  await db
    .prepare("UPDATE crawls SET given_back = given_back + 1 WHERE check_id = ? AND given_back < ?")
    .bind(checkId, maxPages)
    .run();
}

export async function turnAway(db: D1Database, checkId: string, cut: "max-pages" | "endless-paths"): Promise<Refusal> {
  await noteCut(db, checkId, cut).run();
  return refusal({ reason: "over-limit", evidence: CUTS[cut] });
}

/** Whether a page has already been turned away for want of a place. */
export async function isCrawlFull(db: D1Database, checkId: string): Promise<boolean> {
  return (
    (await db.prepare("SELECT 1 FROM checks WHERE id = ? AND cut_short = 'max-pages'").bind(checkId).first()) !== null
  );
}

/**
 * Notes that each of `next` is one step further along its series than `page`, unless it was met before. It looks at
 * how common the page's other links are so far, so run it before they are added.
 */
export function extendSeries(
  db: D1Database,
  checkId: string,
  page: string,
  { next, others }: Steps,
): D1PreparedStatement {
  const steps = next.map(({ url, series }): [string, Series] => [withBlankSession(url), series]);
  return db
    .prepare(
      `INSERT OR IGNORE INTO crawl_pages (check_id, url, series, run)
       SELECT ?1, value ->> 0, value ->> 1, 1 + iif(before.series = value ->> 1, before.run, 0)
       FROM json_each(?3) LEFT JOIN (
         SELECT series, run FROM crawl_pages WHERE check_id = ?1 AND url = ?2
           AND NOT (series IN (${ARCHIVES.map((name) => `'${name}'`)}) AND EXISTS (
             SELECT 1 FROM json_each(?4) AS other
             WHERE coalesce((SELECT source_count FROM links WHERE check_id = ?1 AND url = other.value), 0) < ?5))
         LIMIT 1) AS before`,
    )
    .bind(checkId, withBlankSession(page), JSON.stringify(steps), JSON.stringify(others), COMMON_LINK);
}
