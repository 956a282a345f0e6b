import { sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Where a job that walks a table a little each minute has got to. */
export const bookmarks = sqliteTable("bookmarks", {
  job: text().primaryKey(),
  position: text().notNull(),
});
