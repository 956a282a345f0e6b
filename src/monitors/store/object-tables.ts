// The tables of a monitor's own object. schema.ts makes them.

import { sql } from "drizzle-orm";
import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { PageVersion } from "../../checks/check.ts";
import type { Suggestion } from "../../contract/checks.ts";
import type { List, MonitorEventView, NewsKind, NewsType } from "../../contract/monitors.ts";
import { type Alarm, type Health, type HealthState, NO_HEALTH } from "../../rules/verdict/health.ts";
import type { Reason } from "../../rules/verdict/reasons.ts";
import type { Entry } from "../rules/link-sets.ts";
import type { Condition, HistoryEntry, ShownResult } from "../rules/link-state.ts";
import type { Progress } from "./progress.ts";

const BOOLEAN = { mode: "boolean" } as const;
const JSON_TEXT = { mode: "json" } as const;
/** schema.ts has the expressions. */
const DERIVED = sql`NULL`;

export const progressRow = sqliteTable("progress", {
  id: integer().primaryKey(),
  value: text(JSON_TEXT).$type<Progress>().notNull(),
});

export const links = sqliteTable("links", {
  id: integer().primaryKey(),
  url: text().notNull(),
  /** In lower case: its address as people read it, and its first label. */
  searchText: text().notNull(),
  /** For a link within the crawled site: the page at which it last arrived. */
  leadsTo: text(),
  citedAt: integer(),

  placeCount: integer().notNull().default(0),
  /** On a list monitor's list. */
  isListed: integer(BOOLEAN).notNull().default(false),
  isIgnored: integer(BOOLEAN).notNull().default(false),
  leftAt: integer(),
  /** Has its row in D1's `watches`, which the quota may refuse. */
  isRegistered: integer(BOOLEAN).notNull().default(false),
  isWanted: integer(BOOLEAN).notNull().generatedAlwaysAs(DERIVED),
  isWatched: integer(BOOLEAN).notNull().generatedAlwaysAs(DERIVED),

  watchedAt: integer().notNull(),
  dueAt: integer(),
  /** When the customer asked for a test that is still to come. */
  recheckAt: integer(),
  /** The time of its last result of any kind. */
  lookedAt: integer().notNull().default(0),

  condition: text().$type<Condition>().notNull().default("untested"),
  health: text(JSON_TEXT).$type<Health>().notNull().default(NO_HEALTH),
  result: text(JSON_TEXT).$type<ShownResult>(),
  suggestions: text(JSON_TEXT).$type<Suggestion[]>().notNull().default([]),
  history: text(JSON_TEXT).$type<HistoryEntry[]>().notNull().default([]),
  reported: text().$type<Alarm>(),
  isDismissed: integer(BOOLEAN).notNull().default(false),
  note: text(),
  list: text().$type<List>().notNull().generatedAlwaysAs(DERIVED),
  isProblem: integer(BOOLEAN).notNull().generatedAlwaysAs(DERIVED),

  /** Its last event, which is news for as long as it is true. */
  newsType: text().$type<NewsType>(),
  newsAt: integer(),
  newsKind: text().$type<NewsKind>().generatedAlwaysAs(DERIVED),
});
export type LinkRow = typeof links.$inferSelect;

/** The number of watched links of each list and health. A trigger keeps it. */
export const tallies = sqliteTable("tallies", {
  list: text().$type<List>().notNull(),
  health: text().$type<HealthState | "undecided">().notNull(),
  count: integer().notNull(),
});

export const pages = sqliteTable("pages", {
  id: integer().primaryKey(),
  url: text().notNull(),
  /** Empty for a page that a run read. */
  documentId: text().notNull(),
  title: text(),
  searchText: text().notNull(),
  isSitemap: integer(BOOLEAN).notNull().default(false),
  isPartial: integer(BOOLEAN).notNull().default(false),
  readAt: integer(),
  /** Only while the places found on it are all that it had when it was read. */
  version: text(JSON_TEXT).$type<PageVersion>(),
  setIds: text(JSON_TEXT).$type<number[]>().notNull().default([]),
  linkCount: integer().notNull().default(0),
  problemCount: integer().notNull().default(0),
});
export type PageRow = typeof pages.$inferSelect;

export const linkSets = sqliteTable("link_sets", {
  id: integer().primaryKey(),
  hash: integer().notNull(),
  entries: text(JSON_TEXT).$type<Entry[]>().notNull(),
});

export const setLinks = sqliteTable(
  "set_links",
  { linkId: integer().notNull(), setId: integer().notNull() },
  (table) => [primaryKey({ columns: [table.linkId, table.setId] })],
);

export const pageSets = sqliteTable(
  "page_sets",
  {
    setId: integer().notNull(),
    pageId: integer().notNull(),
    lines: text(JSON_TEXT).$type<number[][]>().notNull(),
    isMissed: integer(BOOLEAN).notNull(),
  },
  (table) => [primaryKey({ columns: [table.setId, table.pageId] })],
);

/** In order of time. */
export const events = sqliteTable("events", {
  id: integer().primaryKey({ autoIncrement: true }),
  type: text().$type<MonitorEventView["type"]>().notNull(),
  at: integer().notNull(),
  url: text().notNull(),
  reason: text().$type<Reason>(),
  status: integer(),
  error: text(),
});
export type EventRow = typeof events.$inferSelect;
