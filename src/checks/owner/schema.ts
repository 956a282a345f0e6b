import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { RepairKind } from "../../contract/checks.ts";
import type { Repair } from "../../contract/repairs.ts";
import type { Schema } from "../../platform/object-sql.ts";
import type { Source } from "../../rules/extraction/found-link.ts";
import type { Verdict } from "../../rules/verdict/reasons.ts";
import type { Result } from "../../rules/verdict/result.ts";
import type { Input, PageVersion } from "../check.ts";

/** Each index entry is billed as a row, so `links` has no rowid, and only its problems are indexed. */
export const CHECK_SCHEMA: Schema = {
  name: "check",
  steps: [
    `CREATE TABLE links (
       url TEXT PRIMARY KEY, host TEXT NOT NULL, position INTEGER NOT NULL, verdict TEXT, arrival INTEGER,
       cited_at INTEGER, source_count INTEGER NOT NULL, result TEXT, repairs TEXT NOT NULL DEFAULT '{}',
       inputs TEXT NOT NULL, sources TEXT NOT NULL
     ) STRICT, WITHOUT ROWID;
     CREATE INDEX links_with_problems ON links (verdict, url) WHERE verdict <> 'ok';
     CREATE TABLE pages (position INTEGER PRIMARY KEY, url TEXT NOT NULL, is_whole INTEGER NOT NULL, links TEXT NOT NULL) STRICT;
     CREATE INDEX pages_by_url ON pages (url);`,
    `ALTER TABLE pages ADD COLUMN version TEXT;
     CREATE TABLE earlier_pages (url TEXT PRIMARY KEY, version TEXT NOT NULL, links TEXT NOT NULL) STRICT, WITHOUT ROWID;`,
    "CREATE TABLE more_inputs (url TEXT NOT NULL, part INTEGER NOT NULL, inputs TEXT NOT NULL, PRIMARY KEY (url, part)) STRICT, WITHOUT ROWID;",
  ],
};

export const links = sqliteTable("links", {
  url: text().primaryKey(),
  /** Empty where the link is no web address. */
  host: text().notNull(),
  /** The order in which links were found. */
  position: integer().notNull(),
  /** Null, like `arrival` and `result`, while the link is pending. */
  verdict: text().$type<Verdict>(),
  /** The order in which results came, from 1. */
  arrival: integer(),
  citedAt: integer(),
  sourceCount: integer().notNull(),
  result: text({ mode: "json" }).$type<Result>(),
  /** What came of each repair that took a request. */
  repairs: text({ mode: "json" }).$type<Partial<Record<RepairKind, Repair>>>().notNull().default({}),
  inputs: text({ mode: "json" }).$type<Input[]>().notNull(),
  /** The first places where it stands. `pages` has them all. */
  sources: text({ mode: "json" }).$type<Source[]>().notNull(),
});

export const moreInputs = sqliteTable("more_inputs", {
  url: text().notNull(),
  part: integer().notNull(),
  inputs: text({ mode: "json" }).$type<Input[]>().notNull(),
});

/** A link on a page: how often it stands there, where, and whether the link's own row began with these places. */
export type PageLink = [url: string, count: number, places: Omit<Source, "page">[], isFirst: boolean];

/** One row holds all of a page's places, so that a menu costs no row on each page. A huge page takes several. */
export const pages = sqliteTable("pages", {
  position: integer().primaryKey(),
  url: text().notNull(),
  isWhole: integer({ mode: "boolean" }).notNull(),
  links: text({ mode: "json" }).$type<PageLink[]>().notNull(),
  /** In a page's first row. */
  version: text({ mode: "json" }).$type<PageVersion>(),
});

/** What the check's starter knew of the site's pages. */
export const earlierPages = sqliteTable("earlier_pages", {
  url: text().primaryKey(),
  version: text({ mode: "json" }).$type<PageVersion>().notNull(),
  links: text({ mode: "json" }).$type<[url: string, places: PageLink[2]][]>().notNull(),
});
