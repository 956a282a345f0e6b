import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const accounts = sqliteTable("accounts", {
  id: text().primaryKey(),
  name: text().notNull(),
  createdAt: integer().notNull(),
  isSuspended: integer({ mode: "boolean" }).notNull().default(false),
  dailyQuota: integer().notNull(),
  storageQuota: integer().notNull(),
  /** `linksToday` counts for this day alone. */
  day: integer().notNull().default(0),
  linksToday: integer().notNull().default(0),
  linksStored: integer().notNull().default(0),
});

export const apiKeys = sqliteTable("api_keys", {
  id: text().primaryKey(),
  accountId: text().notNull(),
  name: text().notNull(),
  hash: text().notNull(),
  ending: text().notNull(),
  createdAt: integer().notNull(),
});

/** How much of a daily limit has been used. Names hold hashes, never addresses. */
export const dailyCounts = sqliteTable("daily_counts", {
  day: integer().notNull(),
  name: text().notNull(),
  used: integer().notNull(),
});

export const plans = sqliteTable("plans", {
  name: text().primaryKey(),
  dailyLinks: integer().notNull(),
  storedLinks: integer().notNull(),
  monitors: integer().notNull(),
  people: integer().notNull(),
});

export const accountPlans = sqliteTable("account_plans", {
  accountId: text().primaryKey(),
  plan: text().notNull(),
});

export const keyLimits = sqliteTable("key_limits", {
  keyId: text().primaryKey(),
  isReadOnly: integer({ mode: "boolean" }).notNull(),
  site: text(),
});
