import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Today's free checks. Cron deletes earlier days', and with them the only tie between a visitor and a check. */
export const freeChecks = sqliteTable("free_checks", {
  day: integer().notNull(),
  /** A keyed hash of the visitor's address and the day. */
  visitor: text().notNull(),
  checkId: text().notNull(),
});

/** The hosts that a free check's page was asked of: the one typed, and each that it redirected to. Without www. */
export const freeCheckHosts = sqliteTable("free_check_hosts", {
  day: integer().notNull(),
  host: text().notNull(),
  checkId: text().notNull(),
});
