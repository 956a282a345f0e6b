import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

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
