import { sql } from "drizzle-orm";
import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { CheckView, Cut, PagesLeft } from "../contract/checks.ts";
import type { Reason } from "../rules/verdict/reasons.ts";
import type { Depth, Result } from "../rules/verdict/result.ts";
import type { Terms } from "./check.ts";

/** The terms, and what the table has no column for: code that is still running after a deploy needs it unaltered. */
export interface Details extends Terms {
  /** Absent while the check's links are still in D1, as release 0.1.0 stored them. */
  hasOwner?: true;
  failure?: Reason | null;
  pagesLeft?: PagesLeft;
}

/** A check's summary. Raising `total` charges the account's quotas, by a trigger, for the day of `movedAt`. */
export const checks = sqliteTable("checks", {
  id: text().primaryKey(),
  accountId: text(),
  /** A draft is stored as `urls` with a target, since the column takes no further kind. */
  kind: text().$type<Exclude<CheckView["kind"], "document">>().notNull(),
  target: text(),
  finalUrl: text(),
  details: text("terms", { mode: "json" }).$type<Details>().notNull(),
  state: text().$type<CheckView["state"]>().notNull().default("running"),
  error: text(),
  cutShort: text().$type<Cut>(),
  leftOut: integer().notNull().default(0),
  total: integer().notNull().default(0),
  ok: integer().notNull().default(0),
  broken: integer().notNull().default(0),
  blocked: integer().notNull().default(0),
  unknown: integer().notNull().default(0),
  skipped: integer().notNull().default(0),
  pending: integer().notNull().generatedAlwaysAs(sql`total - ok - broken - blocked - unknown - skipped`),
  idempotencyKey: text(),
  requestHash: text(),
  createdAt: integer().notNull(),
  dueAt: integer().notNull().default(0),
  movedAt: integer().notNull(),
  endedAt: integer(),
  isFollowedUp: integer({ mode: "boolean" }).notNull().default(false),
  expiresAt: integer().notNull(),
});

/** The secret in the address at which anyone can read a customer's check. */
export const shares = sqliteTable("shares", { checkId: text().primaryKey(), token: text().notNull() });

export const statusGenerations = sqliteTable("status_generations", {
  slot: integer().primaryKey(),
  number: integer().notNull(),
  firstAt: integer(),
  bytes: integer().notNull().default(0),
});

/** By slot: the answers that were ok, for use by later checks. An empty owner means everyone. */
export const statusRecords = [0, 1, 2, 3].map((slot) =>
  sqliteTable(
    `status_records_${slot}`,
    {
      url: text().notNull(),
      depth: text().$type<Depth>().notNull(),
      owner: text().notNull(),
      checkedAt: integer().notNull(),
      result: text({ mode: "json" }).$type<Result>().notNull(),
    },
    (table) => [primaryKey({ columns: [table.url, table.depth, table.owner] })],
  ),
);
