import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** An account's requests to a host that it has not proven. The host `*` counts against every host. */
export const hostSpending = sqliteTable(
  "host_spending",
  { day: integer().notNull(), account: text().notNull(), host: text().notNull(), requests: integer().notNull() },
  (table) => [primaryKey({ columns: [table.day, table.account, table.host] })],
);

/** The emergency stop is on while the row `*` exists. Its names in SQL are those of release 0.1.0. */
export const stops = sqliteTable("halts", { scope: text("lane").primaryKey(), until: integer() });
