import type { Check, Terms } from "../checks/check.ts";
import { CUTS, type Cut, timestamp, timestampOrNull } from "../contract/checks.ts";
import { badgeUrl, monitorReportUrl } from "../contract/monitor-addresses.ts";
import type { MonitorCounts, MonitorView, Schedule } from "../contract/monitors.ts";

export type MonitorTerms = Pick<Terms, "depth" | "exclude" | "suggest" | "maxPages">;

export interface Monitor {
  id: string;
  accountId: string;
  name: string;
  kind: Check["kind"];
  target: string | null;
  terms: MonitorTerms;
  schedule: Schedule;
  reportToken: string;
  badgeToken: string;
  counts: MonitorCounts;
  createdAt: number;
  nextRunAt: number;
  lastRunAt: number | null;
  lastCheckId: string | null;
  /** When its page was last asked for, and where the redirects ended. */
  readAt: number | null;
  readUrl: string | null;
  /** The one check that it may have open, and the last URL whose result has been taken from it. */
  open: { checkId: string; startedAt: number; takenTo: string } | null;
  sourceError: string | null;
  cutShort: Cut | null;
  pause: string | null;
}

export type CountsRow = Omit<MonitorCounts, "undecided">;

interface MonitorRow extends CountsRow {
  id: string;
  account_id: string;
  name: string;
  kind: Monitor["kind"];
  target: string | null;
  terms: string;
  schedule: Schedule;
  report_token: string;
  badge_token: string;
  created_at: number;
  next_run_at: number;
  last_run_at: number | null;
  last_check_id: string | null;
  read_at: number | null;
  read_url: string | null;
  check_id: string | null;
  check_started_at: number;
  taken_to: string;
  source_error: string | null;
  cut_short: Cut | null;
  pause: string | null;
}

const SELECT = "SELECT * FROM monitors WHERE is_deleted = 0";

export async function findMonitor(db: D1Database, id: string): Promise<Monitor | null> {
  const row = await db.prepare(`${SELECT} AND id = ?`).bind(id).first<MonitorRow>();
  return row && toMonitor(row);
}

export async function findMonitorByToken(
  db: D1Database,
  of: "report" | "badge",
  token: string,
): Promise<Monitor | null> {
  const row = await db.prepare(`${SELECT} AND ${of}_token = ?`).bind(token).first<MonitorRow>();
  return row && toMonitor(row);
}

/** Oldest first, from just after the monitor with `createdAt` and `id`. It reads one row a monitor. */
export async function listMonitors(
  db: D1Database,
  accountId: string,
  { limit, after = [0, ""] }: { limit: number; after?: [createdAt: number, id: string] },
): Promise<Monitor[]> {
  const { results } = await db
    .prepare(`${SELECT} AND account_id = ? AND (created_at, id) > (?, ?) ORDER BY created_at, id LIMIT ?`)
    .bind(accountId, ...after, limit)
    .all<MonitorRow>();
  return results.map(toMonitor);
}

export function viewMonitor(monitor: Monitor, publicUrl: string): MonitorView {
  const { id, name, kind, target, schedule, terms, counts, lastCheckId, lastRunAt, sourceError, cutShort } = monitor;
  return {
    id,
    name,
    kind,
    target,
    schedule,
    ...terms,
    maxPages: terms.maxPages ?? null,
    counts,
    running: monitor.open !== null,
    lastCheckId,
    lastRunAt: timestampOrNull(lastRunAt),
    nextRunAt: timestamp(monitor.nextRunAt),
    sourceError,
    cutShort: cutShort && { limit: cutShort, message: CUTS[cutShort] },
    pausedBecause: monitor.pause,
    reportUrl: monitorReportUrl(publicUrl, monitor.reportToken),
    badgeUrl: badgeUrl(publicUrl, monitor.badgeToken),
    createdAt: timestamp(monitor.createdAt),
  };
}

export function toCounts({ total, alive, failing, dead, unreachable, dismissed }: CountsRow): MonitorCounts {
  const undecided = total - alive - failing - dead - unreachable - dismissed;
  return { total, alive, failing, dead, unreachable, undecided, dismissed };
}

function toMonitor(row: MonitorRow): Monitor {
  const { id, name, kind, target, schedule, pause } = row;
  return {
    id,
    accountId: row.account_id,
    name,
    kind,
    target,
    terms: JSON.parse(row.terms),
    schedule,
    reportToken: row.report_token,
    badgeToken: row.badge_token,
    counts: toCounts(row),
    createdAt: row.created_at,
    nextRunAt: row.next_run_at,
    lastRunAt: row.last_run_at,
    lastCheckId: row.last_check_id,
    readAt: row.read_at,
    readUrl: row.read_url,
    open:
      row.check_id === null ? null : { checkId: row.check_id, startedAt: row.check_started_at, takenTo: row.taken_to },
    sourceError: row.source_error,
    cutShort: row.cut_short,
    pause,
  };
}
