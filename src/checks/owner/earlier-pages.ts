import { eq } from "drizzle-orm";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { QUERY_LIMIT } from "../../platform/sql.ts";
import type { NewLink, PageVersion, ReadPage } from "../check.ts";
import { earlierPages } from "./schema.ts";

/** Pages as an earlier crawl read them. They count only if their site says that they have not changed. */
export class EarlierPages {
  readonly #db: ObjectDb;

  constructor(db: ObjectDb) {
    this.#db = db;
  }

  /** A page too large for a row is left out, and so is read again. */
  add(pages: ReadPage[]): void {
    for (const { url, version, links: found } of pages) {
      const links = found.map(({ url, sources = [] }): (typeof earlierPages.$inferInsert)["links"][number] => [
        url,
        sources.map(({ page: _, ...place }) => place),
      ]);
      if (!version || Buffer.byteLength(JSON.stringify([links, version])) > QUERY_LIMIT.size) continue;
      this.#db.insert(earlierPages).values({ url, version, links }).onConflictDoNothing().run();
    }
  }

  findVersion(url: string): PageVersion | undefined {
    return this.#db.select({ version: earlierPages.version }).from(earlierPages).where(eq(earlierPages.url, url)).get()
      ?.version;
  }

  listLinks(page: string): NewLink[] {
    const { links = [] } = this.#db.select().from(earlierPages).where(eq(earlierPages.url, page)).get() ?? {};
    return links.map(([url, places]) => ({
      url,
      sourceCount: places.length,
      sources: places.map((place) => ({ page, ...place })),
    }));
  }
}
