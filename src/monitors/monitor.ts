// A monitor as others see it: its settings, and what its object last published.

import { and, eq, inArray, type SQL, sql } from "drizzle-orm";
import pLimit from "p-limit";
import { isReachedBy, NO_LIMITS } from "../accounts/key-limits.ts";
import { timestamp, timestampOrNull, viewCut } from "../contract/checks.ts";
import { badgeUrl, monitorReportUrl } from "../contract/monitor-addresses.ts";
import type { MonitorSummary, MonitorView } from "../contract/monitors.ts";
import type { Env } from "../platform/env.ts";
import { listOf, orm } from "../platform/sql.ts";
import { monitorOwner } from "./owner.ts";
import { type Coverage, coverageOf, summarise } from "./summary.ts";
import { monitorSummaries, monitors, type Published } from "./tables.ts";

const IMPORTS_AT_ONCE = 10;

export type MonitorRow = typeof monitors.$inferSelect;

export interface Monitor extends MonitorRow, Published {
  metadata: Record<string, string>;
  isPaused: boolean;
  coverage: Coverage;
  summary: MonitorSummary;
}

/** Spelled out, so that SQLite uses the partial indexes. */
export const IS_NOT_DELETED = sql`${monitors.isDeleted} = 0`;

export async function findMonitor(env: Env, id: string): Promise<Monitor | null> {
  return (await selectMonitors(env, eq(monitors.id, id), 1))[0] ?? null;
}

export function findMonitors(env: Env, ids: string[]): Promise<Monitor[]> {
  return selectMonitors(env, inArray(monitors.id, listOf(ids)), ids.length);
}

export async function findMonitorByToken(env: Env, of: "report" | "badge", token: string): Promise<Monitor | null> {
  return (await selectMonitors(env, eq(monitors[`${of}Token`], token), 1))[0] ?? null;
}

/** Oldest first, from just after the monitor with `createdAt` and `id`. It reads two rows a monitor. */
export function listMonitors(
  env: Env,
  accountId: string,
  { limit, after = [0, ""] }: { limit: number; after?: [createdAt: number, id: string] },
  key = NO_LIMITS,
): Promise<Monitor[]> {
  const isAfter = sql`(${monitors.createdAt}, ${monitors.id}) > ${after}`;
  return selectMonitors(env, and(eq(monitors.accountId, accountId), isAfter, isReachedBy(key, monitors)), limit);
}

export function viewMonitor(monitor: Monitor, publicUrl: string): MonitorView {
  const { id, name, kind, target, schedule, terms, metadata, summary, counts, lastCheckId, cutShort } = monitor;
  const { sourceError, missingLinks, unreadPages, awaitsProof } = monitor;
  return {
    id,
    name,
    kind,
    target,
    schedule,
    depth: terms.depth,
    exclude: terms.exclude,
    suggest: terms.suggest,
    maxPages: terms.maxPages ?? null,
    metadata,
    summary,
    counts,
    running: monitor.checkId !== null,
    lastCheckId,
    lastRunAt: timestampOrNull(monitor.lastRunAt),
    nextRunAt: timestamp(monitor.nextRunAt),
    sourceError,
    missingLinks,
    unreadPages,
    cutShort: viewCut(cutShort, monitor.pagesLeft),
    awaitsProof,
    paused: monitor.isPaused,
    pausedBecause: monitor.pause,
    reportUrl: monitorReportUrl(publicUrl, monitor.reportToken),
    badgeUrl: badgeUrl(publicUrl, monitor.badgeToken),
    createdAt: timestamp(monitor.createdAt),
  };
}

async function selectMonitors(env: Env, condition: SQL | undefined, limit: number): Promise<Monitor[]> {
  for (;;) {
    const rows = await orm(env.DB)
      .select()
      .from(monitors)
      .leftJoin(monitorSummaries, eq(monitorSummaries.monitorId, monitors.id))
      .where(and(IS_NOT_DELETED, condition))
      .orderBy(monitors.createdAt, monitors.id)
      .limit(limit);
    const found = rows.flatMap(({ monitors: row, monitor_summaries: more }) => {
      if (!more?.published) return [];
      const facts = { ...row, ...more.published, metadata: more.metadata, isPaused: more.isPaused };
      const coverage = coverageOf(facts);
      return { ...facts, coverage, summary: summarise(facts.lists, coverage) };
    });
    if (found.length === rows.length) return found;
    // Release 0.1.0 stored these, and their objects have yet to take them over.
    const old = rows.filter((row) => !row.monitor_summaries?.published);
    await pLimit(IMPORTS_AT_ONCE).map(old, (row) => monitorOwner(env, row.monitors.id).open());
  }
}
