// What monitors keep in D1. A monitor's links, pages and events are in its own object: see store/.

import { sql } from "drizzle-orm";
import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Cut, RepairKind } from "../contract/checks.ts";
import type { MonitorEventView, MonitorView, Schedule } from "../contract/monitors.ts";
import type { Source } from "../rules/extraction/found-link.ts";
import type { Alarm, Health, HealthState } from "../rules/verdict/health.ts";
import type { Reason } from "../rules/verdict/reasons.ts";
import type { Depth, Result } from "../rules/verdict/result.ts";
import type { LinkState, ShownResult } from "./rules/link-state.ts";
import type { Progress } from "./store/progress.ts";
import type { Tally } from "./summary.ts";

export interface MonitorTerms {
  /** The site that the key which made it is limited to. */
  keySite?: string;
  depth: Depth;
  exclude: string[];
  suggest: RepairKind[];
  maxPages?: number;
  /** For a page that was typed with no scheme. */
  mayTryHttp?: true;
}

export type Published = Tally &
  Pick<Progress, "awaitsProof" | "firstRunEndedAt" | "missingLinks" | "unreadPages" | "pagesLeft">;

export const monitors = sqliteTable("monitors", {
  id: text().primaryKey(),
  accountId: text().notNull(),
  name: text().notNull(),
  kind: text().$type<MonitorView["kind"]>().notNull(),
  target: text(),
  terms: text({ mode: "json" }).$type<MonitorTerms>().notNull(),
  schedule: text().$type<Schedule>().notNull(),
  reportToken: text().notNull(),
  badgeToken: text().notNull(),
  createdAt: integer().notNull(),
  /** Hidden, while what it holds is deleted a stretch at a time. */
  isDeleted: integer({ mode: "boolean" }).notNull().default(false),
  /** When cron next has something to do for it. */
  wakeAt: integer().notNull(),
  /** Its rows in `watches`, which is what the quota counts. A trigger keeps it. */
  total: integer().notNull().default(0),

  // Its object publishes the rest.
  nextRunAt: integer().notNull(),
  lastRunAt: integer(),
  lastCheckId: text(),
  readAt: integer(),
  readUrl: text(),
  /** One of its open checks. */
  checkId: text(),
  sourceError: text(),
  cutShort: text().$type<Cut>(),
  /** Why work that is due has to wait. */
  pause: text(),

  // Only release 0.1.0 used these.
  checkStartedAt: integer(),
  takenTo: text().notNull().default(""),
  alive: integer().notNull().default(0),
  failing: integer().notNull().default(0),
  dead: integer().notNull().default(0),
  unreachable: integer().notNull().default(0),
  dismissed: integer().notNull().default(0),
});

export const monitorSummaries = sqliteTable("monitor_summaries", {
  monitorId: text().primaryKey(),
  sourceKey: text(),
  metadata: text({ mode: "json" }).$type<Record<string, string>>().notNull().default({}),
  isPaused: integer({ mode: "boolean" }).notNull().default(false),
  /** Null until its object has taken over the rows of release 0.1.0. */
  published: text({ mode: "json" }).$type<Published>(),
  dueLinks: integer().notNull().default(0),
});

export const monitorTrends = sqliteTable(
  "monitor_trends",
  { monitorId: text().notNull(), day: integer().notNull(), tally: text({ mode: "json" }).$type<Tally>().notNull() },
  (table) => [primaryKey({ columns: [table.monitorId, table.day] })],
);

/** Who watches a URL. A trigger deletes a URL's health with its last row here. */
export const watches = sqliteTable(
  "watches",
  {
    monitorId: text().notNull(),
    url: text().notNull(),
    watchedAt: integer().notNull(),
    /** Set when another's test changes the link's health, until this monitor has taken note. */
    dueAt: integer(),
    isDismissed: integer({ mode: "boolean" }).notNull().default(false),

    // Release 0.1.0 kept all of a watched link here. Only the import reads these.
    hostKey: text(),
    citedAt: integer(),
    health: text().$type<HealthState>(),
    since: integer(),
    verdict: text(),
    reported: text().$type<Alarm>(),
    seen: text({ mode: "json" }).$type<Seen>(),
    sourceCount: integer().notNull().default(0),
    sources: text({ mode: "json" }).$type<Source[]>().notNull().default([]),
    countedAs: text().generatedAlwaysAs(sql`NULL`),
    listedAs: text().generatedAlwaysAs(sql`NULL`),
  },
  (table) => [primaryKey({ columns: [table.monitorId, table.url] })],
);

interface Seen extends Omit<ShownResult, "evidence">, Pick<LinkState, "history" | "suggestions"> {
  evidence: string | null;
}

/** As release 0.1.0 kept them. Only the import reads this. */
export const oldEvents = sqliteTable("monitor_events", {
  monitorId: text().notNull(),
  at: integer().notNull(),
  url: text().notNull(),
  type: text().$type<MonitorEventView["type"]>().notNull(),
  reason: text().$type<Reason>(),
  error: text(),
});

/** What is known of a watched URL, for all who watch it. */
export const healthRecords = sqliteTable(
  "health",
  {
    url: text().notNull(),
    depth: text().$type<Depth>().notNull(),
    /** Empty for everyone. An account whose answer held a query string has a record of its own. */
    owner: text().notNull(),
    health: text({ mode: "json" }).$type<Health>().notNull(),
    /** The last test. */
    result: text({ mode: "json" }).$type<Result>().notNull(),
    checkedAt: integer().notNull(),
    hasHostAnswered: integer({ mode: "boolean" }).notNull(),
    /** Since when its host has refused it, with no answer from that host known meanwhile. */
    refusedSince: integer(),
    /** Null once it is dead. */
    dueAt: integer(),
    /** The check that has claimed the test that is due. */
    tester: text(),
  },
  (table) => [primaryKey({ columns: [table.url, table.depth, table.owner] })],
);

/** The hosts whose gates are set aside, and when each is next asked whether it still turns us away. */
export const setAsideHosts = sqliteTable("set_aside_hosts", {
  host: text().primaryKey(),
  trialAt: integer().notNull(),
});
