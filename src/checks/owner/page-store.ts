import { countDistinct, eq, gt, max, sql } from "drizzle-orm";
import { chunks } from "../../platform/chunks.ts";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { QUERY_LIMIT } from "../../platform/sql.ts";
import type { Source } from "../../rules/extraction/found-link.ts";
import { LIMITS } from "../../rules/limits.ts";
import type { ReadPage } from "../check.ts";
import type { PagePart } from "../owner.ts";
import type { LinkStore } from "./link-store.ts";
import { type PageLink, pages } from "./schema.ts";

/** The position of the last page whose places are in their links' rows. */
const MERGED_TO = "places merged to";
/** A menu's links are written once for this many pages, or places. */
const MERGE_AFTER = { pages: 250, places: 50_000 };
const CHARACTERS_A_LIST = 4_000_000;
const LEAST_A_PLACE = 40;

/** The pages that a check has read, with every place of every link. A link's row learns of further places in bulk. */
export class PageStore {
  readonly #storage: DurableObjectStorage;
  readonly #db: ObjectDb;
  readonly #links: LinkStore;
  /** By link: its places on the pages since the last merge. */
  readonly #unmerged = new Map<string, { count: number; sources: Source[] }>();
  #held = { pages: 0, places: 0 };

  constructor(storage: DurableObjectStorage, db: ObjectDb, links: LinkStore) {
    this.#storage = storage;
    this.#db = db;
    this.#links = links;
    const unmerged = db
      .select()
      .from(pages)
      .where(gt(pages.position, storage.kv.get<number>(MERGED_TO) ?? 0));
    for (const row of unmerged.all()) this.#hold(row.url, row.links);
  }

  get count(): number {
    return (
      this.#db
        .select({ n: countDistinct(pages.url) })
        .from(pages)
        .get()?.n ?? 0
    );
  }

  has(url: string): boolean {
    return this.#db.select({ url: pages.url }).from(pages).where(eq(pages.url, url)).limit(1).get() !== undefined;
  }

  /** `isFirst` tells the links whose rows were made with their places on this page. */
  add({ url, isWhole, links, version }: ReadPage, isFirst: (url: string) => boolean): void {
    const entries = links.map(({ url, sourceCount = 0, sources = [] }): PageLink => {
      return [url, sourceCount, sources.map(({ page: _, ...place }) => place), isFirst(url)];
    });
    const [first = [], ...rest] = chunks(entries, QUERY_LIMIT);
    this.#db.insert(pages).values({ url, isWhole, links: first, version }).run();
    for (const part of rest) this.#db.insert(pages).values({ url, isWhole, links: part }).run();
    this.#hold(url, entries);
    if (this.#held.pages >= MERGE_AFTER.pages || this.#held.places >= MERGE_AFTER.places) this.mergePlaces();
  }

  /** In how many places each of the links stands so far. */
  countPlaces(urls: string[]): number[] {
    const merged = this.#links.countPlaces(urls);
    return urls.map((url) => (merged.get(url) ?? 0) + (this.#unmerged.get(url)?.count ?? 0));
  }

  /** Brings the links' own rows up to date. */
  mergePlaces(): void {
    if (this.#held.pages === 0) return;
    this.#storage.transactionSync(() => {
      for (const [url, more] of this.#unmerged) this.#links.addPlaces(url, more);
      this.#storage.kv.put(
        MERGED_TO,
        this.#db
          .select({ last: max(pages.position) })
          .from(pages)
          .get()?.last ?? 0,
      );
    });
    this.#unmerged.clear();
    this.#held = { pages: 0, places: 0 };
  }

  list({ after = 0, limit }: { after?: number; limit: number }): PagePart[] {
    const isNext = gt(pages.position, after);
    // A reply repeats the page's address at each place, and a stored place is at least `LEAST_A_PLACE` long.
    const size = sql<number>`octet_length(${pages.links}) * (1 + length(${pages.url}) / ${sql.raw(String(LEAST_A_PLACE))})`;
    const sizes = this.#db.select({ size }).from(pages).where(isNext);
    let room = CHARACTERS_A_LIST;
    const fitting = sizes
      .orderBy(pages.position)
      .limit(limit)
      .all()
      .filter(({ size }) => {
        room -= size;
        return room + size > 0;
      });
    const rows = this.#db.select().from(pages).where(isNext).orderBy(pages.position).limit(fitting.length).all();
    return rows.map((row) => ({
      ...row,
      version: row.version ?? undefined,
      links: row.links.map(([url, sourceCount, places]) => ({ url, sourceCount, sources: sourcesOf(row.url, places) })),
    }));
  }

  #hold(page: string, entries: PageLink[]): void {
    this.#held.pages++;
    for (const [url, count, places, isFirst] of entries) {
      if (isFirst) continue;
      const more = this.#unmerged.get(url) ?? { count: 0, sources: [] };
      const kept = places.slice(0, LIMITS.sourcesPerLink - more.sources.length);
      this.#unmerged.set(url, { count: more.count + count, sources: more.sources.concat(sourcesOf(page, kept)) });
      this.#held.places += kept.length;
    }
  }
}

function sourcesOf(page: string, places: PageLink[2]): Source[] {
  return places.map((place) => ({ page, ...place }));
}
