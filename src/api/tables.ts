import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const idempotentRequests = sqliteTable("idempotent_requests", {
  id: text().primaryKey(),
  requestHash: text().notNull(),
  /** Null while the request is under way. */
  reply: text(),
  expiresAt: integer().notNull(),
});
