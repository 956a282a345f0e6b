import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Schema } from "../platform/object-sql.ts";
import type { Outcome, PageFacts } from "../rules/verdict/answer.ts";
import type { Series } from "./series.ts";

/** A crawl's tables, in its check's object. */
export const CRAWL_SCHEMA: Schema = {
  name: "crawl",
  steps: [
    `CREATE TABLE crawl_outcomes (request TEXT PRIMARY KEY, outcome TEXT NOT NULL) STRICT, WITHOUT ROWID;
     CREATE TABLE crawl_series (url TEXT PRIMARY KEY, series TEXT NOT NULL, run INTEGER NOT NULL) STRICT, WITHOUT ROWID;
     CREATE TABLE crawl_sitemaps (
       position INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, listed_in TEXT, nesting INTEGER NOT NULL,
       is_read INTEGER NOT NULL DEFAULT 0
     ) STRICT;`,
  ],
};

/** Anchors are kept as hashes only. */
export type StoredFacts = Pick<PageFacts, "deadSign"> & { anchors: number[] | null };

/** What each request to the site came to, so that none is made twice however many links lead to it. */
export const outcomes = sqliteTable("crawl_outcomes", {
  request: text().primaryKey(),
  outcome: text({ mode: "json" }).$type<Outcome<StoredFacts>>().notNull(),
});

/** The kind of series that a page was first met in, and how many steps of it were counted on the way. */
export const seriesSteps = sqliteTable("crawl_series", {
  url: text().primaryKey(),
  series: text().$type<Series>().notNull(),
  run: integer().notNull(),
});

export const sitemaps = sqliteTable("crawl_sitemaps", {
  position: integer().primaryKey(),
  url: text().notNull(),
  /** Null for /sitemap.xml when nothing lists it, so that its absence is no fault. */
  listedIn: text(),
  nesting: integer().notNull(),
  isRead: integer({ mode: "boolean" }).notNull().default(false),
});
