import { and, eq, gt, gte, sql } from "drizzle-orm";
import type { ReadPage } from "../../checks/check.ts";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { DAY_MS } from "../../rules/limits.ts";
import { readHolding } from "./holdings.ts";
import { pages } from "./object-tables.ts";

/** A site's validators can be wrong, so each page is read afresh this often at least. */
const READ_AFRESH_MS = 30 * DAY_MS;
/** Their links are copied to the crawl before it starts. Further pages are read whole. */
const MOST_PLACES = 2_000_000;
const PAGES_AT_ONCE = 200;

/** The pages that a crawl may ask about with their validators, given when the crawl after it will be. */
export function* listEarlierPages(db: ObjectDb, nextRunAt: number): Generator<ReadPage> {
  const isRecent = gte(sql`${pages.version} ->> 'readAt'`, nextRunAt - READ_AFRESH_MS);
  for (let after = 0, places = 0; places < MOST_PLACES; ) {
    const rows = db
      .select()
      .from(pages)
      .where(and(gt(pages.id, after), eq(pages.documentId, ""), isRecent))
      .orderBy(pages.id)
      .limit(PAGES_AT_ONCE)
      .all();
    if (rows.length === 0) return;
    for (const page of rows) {
      const { found } = readHolding(db, page);
      const links = [...Map.groupBy(found, ({ url }) => url)].map(([url, own]) => {
        const sources = own.map(({ line, element, label }) => ({ page: page.url, line, element, label }));
        return { url, sources, sourceCount: sources.length };
      });
      yield { url: page.url, isWhole: true, links, version: page.version ?? undefined };
      after = page.id;
      places += found.length;
    }
  }
}
