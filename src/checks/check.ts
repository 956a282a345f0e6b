import {
  type CheckView,
  type Counts,
  CUTS,
  type Cut,
  type SUGGESTED_ON_REQUEST,
  timestamp,
  timestampOrNull,
} from "../contract/checks.ts";
import type { Caller } from "../probe/gate.ts";
import { DAY_MS, SECOND_MS } from "../rules/limits.ts";
import type { Depth } from "../rules/verdict/result.ts";
import { estimateSecondsLeft } from "./time-left.ts";

/** How a check is to be made. */
export interface Terms {
  depth: Depth;
  /** Seconds for which an earlier ok answer will do. */
  maxAge: number;
  exclude: string[];
  suggest: (typeof SUGGESTED_ON_REQUEST)[number][];
  /** For a crawl. */
  maxPages?: number;
  /** For a free check. */
  maxLinks?: number;
  /** For a monitor's run or batch of tests. */
  monitorId?: string;
}

export const DEFAULT_TERMS: Terms = { depth: "status", maxAge: DAY_MS / SECOND_MS, exclude: [], suggest: [] };

export interface Check {
  id: string;
  accountId: string | null;
  kind: CheckView["kind"];
  target: string | null;
  finalUrl: string | null;
  terms: Terms;
  state: CheckView["state"];
  error: string | null;
  cutShort: Cut | null;
  leftOut: number;
  counts: Counts;
  createdAt: number;
  dueAt: number;
  endedAt: number | null;
  expiresAt: number;
}

interface CheckRow extends Counts {
  id: string;
  account_id: string | null;
  kind: Check["kind"];
  target: string | null;
  final_url: string | null;
  terms: string;
  state: Check["state"];
  error: string | null;
  cut_short: Cut | null;
  left_out: number;
  created_at: number;
  due_at: number;
  ended_at: number | null;
  expires_at: number;
}

/** An expired check is gone, even before cron has deleted it. */
export async function findCheck(db: D1Database, id: string): Promise<Check | null> {
  const row = await db
    .prepare("SELECT * FROM checks WHERE id = ? AND expires_at > ?")
    .bind(id, Date.now())
    .first<CheckRow>();
  return row && toCheck(row);
}

export async function findRunningCheck(db: D1Database, id: string): Promise<Check | null> {
  const check = await findCheck(db, id);
  return check?.state === "running" ? check : null;
}

/** Newest first, from just after the check with `createdAt` and `id`. A monitor's checks are reached through it. */
export async function listChecks(
  db: D1Database,
  accountId: string,
  { limit, after }: { limit: number; after?: [createdAt: number, id: string] },
): Promise<Check[]> {
  const { results } = await db
    .prepare(
      `SELECT * FROM checks WHERE account_id = ? AND (created_at, id) < (?, ?) AND expires_at > ?
         AND terms ->> 'monitorId' IS NULL
       ORDER BY created_at DESC, id DESC LIMIT ?`,
    )
    .bind(accountId, ...(after ?? [Number.MAX_SAFE_INTEGER, ""]), Date.now(), limit)
    .all<CheckRow>();
  return results.map(toCheck);
}

export function callerOf(check: Pick<Check, "id" | "accountId" | "createdAt">, proven: string[]): Caller {
  return { lane: check.id, account: check.accountId, since: check.createdAt, proven };
}

export function viewCheck(check: Check, now: number): CheckView {
  const { id, state, kind, target, counts, error, cutShort, leftOut } = check;
  return {
    id,
    state,
    kind,
    target,
    depth: check.terms.depth,
    counts,
    error,
    cutShort: cutShort && { limit: cutShort, message: CUTS[cutShort] },
    leftOut,
    secondsLeft: state === "running" ? estimateSecondsLeft({ ...check, ...counts }, now) : null,
    createdAt: timestamp(check.createdAt),
    endedAt: timestampOrNull(check.endedAt),
    expiresAt: timestamp(check.expiresAt),
  };
}

function toCheck(row: CheckRow): Check {
  const { id, kind, target, state, error, total, pending, ok, broken, blocked, unknown, skipped } = row;
  return {
    id,
    accountId: row.account_id,
    kind,
    target,
    finalUrl: row.final_url,
    terms: JSON.parse(row.terms),
    state,
    error,
    cutShort: row.cut_short,
    leftOut: row.left_out,
    counts: { total, pending, ok, broken, blocked, unknown, skipped },
    createdAt: row.created_at,
    dueAt: row.due_at,
    endedAt: row.ended_at,
    expiresAt: row.expires_at,
  };
}
