import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** An account's requests to a host that it has not proven. The host `*` counts against every host. */
export const hostSpending = sqliteTable(
  "host_spending",
  { day: integer().notNull(), account: text().notNull(), host: text().notNull(), requests: integer().notNull() },
  (table) => [primaryKey({ columns: [table.day, table.account, table.host] })],
);

/** The emergency stop is on while the row `*` exists. */
export const halts = sqliteTable("halts", { lane: text().primaryKey(), until: integer() });
