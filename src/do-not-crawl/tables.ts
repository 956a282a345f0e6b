import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ReportState } from "../contract/admin.ts";

/** The do-not-crawl list. A host is listed when any one entry covers it and does not spare it. */
export const listings = sqliteTable("listings", {
  /** The entry covers this host and its subdomains. */
  host: text().notNull(),
  /** The scopes that it leaves open, sorted. */
  spared: text({ mode: "json" }).$type<string[]>().notNull().default([]),
  /** The registrable domain, whose gate holds the entry. */
  domain: text().notNull(),
  /** Null for the operator's own entry. */
  reportId: text(),
  note: text(),
  createdAt: integer().notNull(),
});

/** Each domain whose entries have ever changed, and whether its gate has them as they are now. */
export const listingDomains = sqliteTable("listing_domains", {
  domain: text().primaryKey(),
  version: integer().notNull(),
  isPushed: integer({ mode: "boolean" }).notNull().default(false),
});

export const protectedHosts = sqliteTable("protected_hosts", {
  host: text().primaryKey(),
  domain: text().notNull(),
  note: text(),
  createdAt: integer().notNull(),
});

export const reports = sqliteTable("reports", {
  id: text().primaryKey(),
  host: text().notNull(),
  state: text().$type<ReportState>().notNull(),
  /** The scopes that were held back for review. */
  held: text({ mode: "json" }).$type<string[]>().notNull(),
  /** Both are erased some time after `handledAt`. */
  email: text(),
  message: text(),
  createdAt: integer().notNull(),
  handledAt: integer(),
  digestedAt: integer(),
});
