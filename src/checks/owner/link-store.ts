import { and, count, desc, eq, gt, inArray, isNotNull, isNull, lte, ne, type SQL, sql } from "drizzle-orm";
import type { Counts, RepairKind } from "../../contract/checks.ts";
import type { Repair } from "../../contract/repairs.ts";
import { chunks } from "../../platform/chunks.ts";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { listOf, QUERY_LIMIT, rowsOf } from "../../platform/sql.ts";
import { parseAddress } from "../../rules/address/address.ts";
import type { Source } from "../../rules/extraction/found-link.ts";
import { LIMITS } from "../../rules/limits.ts";
import { type Result, verdictOf } from "../../rules/verdict/result.ts";
import { type NewLink, NO_COUNTS } from "../check.ts";
import type { ArrivalQuery, Backlog, LinkQuery } from "../owner.ts";
import { storeInputs, withAllInputs } from "./input-store.ts";
import { links } from "./schema.ts";
import { containing } from "./search.ts";

/** A hundred sources fit unless their pages have very long addresses. */
const SOURCES_LIMIT = { count: LIMITS.sourcesPerLink, size: 48_000 };
const HOSTS_IN_BACKLOG = 20;
/** Up to this many links, reading through them all costs less than an index would. */
const MOST_LINKS_SCANNED = 500;

type Row = typeof links.$inferSelect;
export type JudgedLink = Pick<Row, "url" | "citedAt" | "repairs" | "sources" | "sourceCount" | "inputs"> & {
  result: Result;
};

/** A check's links and their results. */
export class LinkStore {
  readonly #db: ObjectDb;
  #counts: Counts | undefined;

  /** An ended check brings its `counts`, which spares counting them. */
  constructor(db: ObjectDb, counts?: Counts) {
    this.#db = db;
    this.#counts = counts;
  }

  get counts(): Counts {
    this.#counts ??= this.#count();
    return this.#counts;
  }

  /** Of the links that have a result and hold the text. */
  countMatches(text: string): Counts {
    return this.#count(and(isNotNull(links.verdict), containing(this.#db, text)));
  }

  /** Those of the links that are not stored yet. */
  findNew(found: NewLink[]): NewLink[] {
    if (this.counts.total === 0) return found;
    const known = new Set(this.countPlaces(found.map((link) => link.url)).keys());
    return found.filter((link) => !known.has(link.url));
  }

  /** By URL, for those that are stored. */
  countPlaces(urls: string[]): Map<string, number> {
    const { url, sourceCount } = links;
    const rows = [...chunks(urls, QUERY_LIMIT)].flatMap((chunk) =>
      this.#db
        .select({ url, sourceCount })
        .from(links)
        .where(inArray(url, listOf(chunk)))
        .all(),
    );
    return new Map(rows.map((row) => [row.url, row.sourceCount]));
  }

  /** By URL, for those that have one of the verdicts, or any. */
  findResults(urls: Iterable<string>, verdicts?: LinkQuery["verdicts"]): Map<string, Result | null> {
    const { url, result, verdict } = links;
    const rows = [...chunks(urls, QUERY_LIMIT)].flatMap((chunk) =>
      this.#db
        .select({ url, result })
        .from(links)
        .where(and(inArray(url, listOf(chunk)), verdicts && inArray(sql`+${verdict}`, [...verdicts])))
        .all(),
    );
    return new Map(rows.map((row) => [row.url, row.result]));
  }

  /** Stores new links as pending. */
  add(added: NewLink[]): void {
    const { counts } = this;
    const rows = added.values().map(({ url, citedAt, sourceCount = 0, inputs = [], sources = [] }, index) => {
      const host = parseAddress(url)?.host ?? "";
      return [
        url,
        host,
        counts.total + index,
        citedAt,
        sourceCount,
        storeInputs(this.#db, url, inputs),
        firstSources(sources),
      ];
    });
    for (const chunk of chunks(rows, QUERY_LIMIT)) {
      this.#db
        .insert(links)
        .select(
          sql`SELECT value ->> 0, value ->> 1, value ->> 2, NULL, NULL, value ->> 3, value ->> 4, NULL, '{}',
                value -> 5, value -> 6 FROM ${rowsOf(chunk)}`,
        )
        .run();
    }
    this.#counts = { ...counts, total: counts.total + added.length, pending: counts.pending + added.length };
  }

  /** A link keeps its first result. */
  settle(results: Iterable<[url: string, result: Result]>): void {
    const counts = { ...this.counts };
    const update = this.#db
      .update(links)
      .set({
        verdict: sql`${sql.placeholder("verdict")}`,
        result: sql`${sql.placeholder("result")}`,
        arrival: sql`${sql.placeholder("arrival")}`,
      })
      .where(and(eq(links.url, sql.placeholder("url")), isNull(links.verdict)))
      .returning({ position: links.position })
      .prepare();
    for (const [url, result] of results) {
      const verdict = verdictOf(result);
      const arrival = counts.total - counts.pending + 1;
      if (!update.get({ url, verdict, arrival, result: JSON.stringify(result) })) continue;
      counts[verdict]++;
      counts.pending--;
    }
    this.#counts = counts;
  }

  addPlaces(url: string, more: { count: number; sources: Source[] }): void {
    const link = this.#db.select({ sources: links.sources }).from(links).where(eq(links.url, url)).get();
    if (!link) return;
    this.#db
      .update(links)
      .set({
        sourceCount: sql`${links.sourceCount} + ${more.count}`,
        sources: firstSources([...link.sources, ...more.sources]),
      })
      .where(eq(links.url, url))
      .run();
  }

  addRepair(url: string, kind: RepairKind, repair: Repair): void {
    this.#db
      .update(links)
      .set({ repairs: sql`json_insert(${links.repairs}, '$.' || ${kind}, json(${JSON.stringify(repair)}))` })
      .where(eq(links.url, url))
      .run();
  }

  /** The first pending links of one host or of each, in the order in which they were found. */
  listPending(mostAHost: number, host?: string): string[] {
    const { url, position } = links;
    const ranked = this.#db
      .select({
        url,
        position,
        rank: sql`row_number() OVER (PARTITION BY ${links.host} ORDER BY ${position})`.as("rank"),
      })
      .from(links)
      .where(and(isNull(links.verdict), host === undefined ? undefined : eq(links.host, host)))
      .as("ranked");
    const rows = this.#db.select({ url: ranked.url }).from(ranked).where(lte(ranked.rank, mostAHost));
    return rows
      .orderBy(ranked.position)
      .all()
      .map((row) => row.url);
  }

  /** Links that have a result, in the order of their URLs. */
  list({ verdicts, text, urls, limit, after = "" }: LinkQuery): JudgedLink[] {
    const wanted = and(
      gt(links.url, after),
      verdicts ? inArray(links.verdict, [...verdicts]) : isNotNull(links.verdict),
      urls && inArray(links.url, listOf(urls)),
      text ? containing(this.#db, text) : undefined,
    );
    // Problems are few and have an index of their own, which spares reading past all that is ok.
    const areProblems = verdicts && !verdicts.includes("ok");
    const column = <Name extends keyof JudgedLink>(name: Name): SQL<JudgedLink[Name]> =>
      sql`${links[name]}`.mapWith(links[name]) as SQL<JudgedLink[Name]>;
    const rows = this.#db
      .select({
        ...{ url: column("url"), result: column("result"), citedAt: column("citedAt"), repairs: column("repairs") },
        ...{ sources: column("sources"), sourceCount: column("sourceCount"), inputs: column("inputs") },
      })
      .from(areProblems ? sql`${links} INDEXED BY links_with_problems` : sql`${links}`)
      .where(and(wanted, areProblems ? sql`${links.verdict} <> 'ok'` : undefined))
      .orderBy(links.url)
      .limit(limit)
      .all();
    return withAllInputs(this.#db, rows);
  }

  /** Links that have a result, in the order in which those came. */
  listArrivals({ verdicts, after = 0, limit }: ArrivalQuery): (JudgedLink & { arrival: number })[] {
    // Each entry is billed as a row, so only a check that somebody follows gets this index.
    if (this.counts.total > MOST_LINKS_SCANNED) {
      this.#db.run(sql`CREATE INDEX IF NOT EXISTS links_by_arrival ON links (arrival) WHERE arrival IS NOT NULL`);
    }
    const rows = this.#db
      .select()
      .from(links)
      .where(and(gt(links.arrival, after), verdicts && inArray(links.verdict, [...verdicts])))
      .orderBy(links.arrival)
      .limit(limit)
      .all();
    const judged = rows.flatMap(({ result, arrival, ...row }) =>
      result && arrival ? { ...row, result, arrival } : [],
    );
    return withAllInputs(this.#db, judged);
  }

  #count(where?: SQL): Counts {
    const counts = { ...NO_COUNTS };
    const rows = this.#db
      .select({ verdict: links.verdict, n: count() })
      .from(links)
      .where(where)
      .groupBy(links.verdict);
    for (const { verdict, n } of rows.all()) {
      counts[verdict ?? "pending"] = n;
      counts.total += n;
    }
    return counts;
  }

  readBacklog(): Backlog {
    const { url, host, position } = links;
    const isPending = isNull(links.verdict);
    const hosts = this.#db
      .select({ host, n: count() })
      .from(links)
      .where(and(isPending, ne(host, "")))
      .groupBy(host)
      .orderBy(desc(count()))
      .limit(HOSTS_IN_BACKLOG)
      .all();
    const oldest = this.#db.select({ url }).from(links).where(isPending).orderBy(position).limit(1).get();
    return {
      hosts: hosts.map((row) => [row.host, row.n]),
      pendingLinks: this.counts.pending,
      oldestUrl: oldest?.url ?? null,
    };
  }
}

function firstSources(sources: Source[]): Source[] {
  if (sources.length <= 1) return sources;
  const [first = []] = chunks(sources, SOURCES_LIMIT);
  return first;
}
