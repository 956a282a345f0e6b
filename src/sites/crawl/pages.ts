import { noteCut } from "../../checks/add-links.ts";
import { type Refusal, refusal } from "../../rules/answer.ts";
import { longestRunFor } from "../../rules/crawling.ts";
import { CUTS, type Cut } from "../../rules/views.ts";

/** Which of a site's pages a crawl reads: no more than its limit, and no endless series. */

export function openCrawl(db: D1Database, checkId: string): D1PreparedStatement {
  return db.prepare("INSERT OR IGNORE INTO crawls (check_id) VALUES (?)").bind(checkId);
}

/** Gives a page one of the crawl's places, or says why not. Asking again for the same page takes no second one. */
export async function admitPage(
  db: D1Database,
  checkId: string,
  url: string,
  maxPages: number,
): Promise<Refusal | null> {
  const longestRun = longestRunFor(url);
  const [, , found] = await db.batch<{ run: number; is_admitted: number }>([
    db.prepare("INSERT OR IGNORE INTO crawl_pages (check_id, url) VALUES (?, ?)").bind(checkId, url),
    db
      .prepare(
        `UPDATE crawl_pages SET is_admitted = 1 WHERE check_id = ?1 AND url = ?2 AND is_admitted = 0 AND run <= ?3
         AND (SELECT pages FROM crawls WHERE check_id = ?1) < ?4`,
      )
      .bind(checkId, url, longestRun, maxPages),
    db.prepare("SELECT run, is_admitted FROM crawl_pages WHERE check_id = ? AND url = ?").bind(checkId, url),
  ]);
  const page = found?.results[0];
  if (page?.is_admitted) return null;
  const cut: Cut = page && page.run > longestRun ? "endless-paths" : "max-pages";
  await noteCut(db, checkId, cut).run();
  return refusal({ reason: "over-limit", evidence: CUTS[cut] });
}

/** Whether a page has already been turned away for want of a place. */
export async function isCrawlFull(db: D1Database, checkId: string): Promise<boolean> {
  return (
    (await db.prepare("SELECT 1 FROM checks WHERE id = ? AND cut_short = 'max-pages'").bind(checkId).first()) !== null
  );
}

/** Notes that each of `urls` is one step further along a series than `page`, unless it was met before. */
export function extendSeries(db: D1Database, checkId: string, page: string, urls: string[]): D1PreparedStatement {
  return db
    .prepare(
      `INSERT OR IGNORE INTO crawl_pages (check_id, url, run)
       SELECT ?1, value, 1 + coalesce((SELECT run FROM crawl_pages WHERE check_id = ?1 AND url = ?2), 0)
       FROM json_each(?3)`,
    )
    .bind(checkId, page, JSON.stringify(urls));
}
