import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const rewrites = sqliteTable("rewrites", {
  id: text().primaryKey(),
  /** Null for the operator's. */
  accountId: text(),
  /** The old address's host, with its port if it names one. */
  host: text().notNull(),
  from: text("old").notNull(),
  to: text("new").notNull(),
  createdAt: integer().notNull(),
});

/** With its port, if that is not the usual one. */
export const hostsWithoutHttps = sqliteTable("hosts_without_https", {
  host: text().primaryKey(),
  expiresAt: integer().notNull(),
});

/** What the Wayback Machine has said. */
export const archiveCopies = sqliteTable(
  "archive_copies",
  {
    address: text().notNull(),
    /** A Wayback timestamp, or empty when no date was given. */
    cited: text().notNull(),
    /** Empty for everyone. */
    owner: text().notNull(),
    /** Null when there is none. */
    copy: text(),
    expiresAt: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.address, table.cited, table.owner] })],
);
