import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const replies = sqliteTable("form_replies", {
  key: text().primaryKey(),
  /** Encrypted. Null while the first post is being handled. */
  reply: text(),
  createdAt: integer().notNull(),
});
