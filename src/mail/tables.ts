import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The outbox. A row outlives its mail, emptied, so that the same key is not sent again. */
export const mails = sqliteTable("mails", {
  key: text().primaryKey(),
  recipient: text(),
  subject: text(),
  text: text(),
  unsubscribeUrl: text(),
  createdAt: integer().notNull(),
  attempts: integer().notNull().default(0),
  /** When to try next. Null once the mail is sent or given up. */
  dueAt: integer(),
  sentAt: integer(),
});
