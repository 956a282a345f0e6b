// A check's summary in D1 serves lists, quotas and access. While the check runs, its counts are some seconds old.

import { and, desc, eq, gt, type SQL, sql } from "drizzle-orm";
import { isReachedBy, NO_LIMITS } from "../accounts/key-limits.ts";
import { roomForLinks } from "../accounts/quotas.ts";
import { orm, type Statement } from "../platform/sql.ts";
import { scrubbed } from "../rules/address/passwords.ts";
import { LIMITS } from "../rules/limits.ts";
import type { Check } from "./check.ts";
import { checks, type Details } from "./tables.ts";

export interface Idempotency {
  key: string;
  requestHash: string;
}

/** Spelt out, since SQLite uses the partial index on such checks only for a literal. */
export const IS_OPEN: SQL = sql`${checks.isFollowedUp} = 0`;
export const IS_RUNNING: SQL = sql`${IS_OPEN} AND ${checks.state} = 'running'`;
export const HAS_OWNER: SQL = sql`${checks.details} ->> 'hasOwner' IS NOT NULL`;
const IS_NO_MONITORS: SQL = sql`${checks.details} ->> 'monitorId' IS NULL`;

export function toCheck(row: typeof checks.$inferSelect): Check {
  const { hasOwner: _, failure = null, pagesLeft, ...terms } = row.details;
  const { total, pending, ok, broken, blocked, unknown, skipped } = row;
  const { id, accountId, state, cutShort, leftOut } = row;
  const kind = row.kind === "urls" && row.target !== null ? "document" : row.kind;
  // Release 0.1.0 kept passwords. The import writes these back.
  const [target = null, finalUrl = null, error = null] = scrubbed([row.target, row.finalUrl, row.error]);
  const { createdAt, dueAt, endedAt, expiresAt } = row;
  return {
    ...{ id, accountId, kind, target, finalUrl, terms, state, error, failure, cutShort, pagesLeft, leftOut },
    counts: { total, pending, ok, broken, blocked, unknown, skipped },
    ...{ createdAt, dueAt, endedAt, expiresAt },
  };
}

/** An expired check is gone, even before cron has deleted it. */
export async function findSummary(
  db: D1Database,
  id: string,
): Promise<{ check: Check; hasOwner: boolean; isFollowedUp: boolean } | null> {
  const [row] = await orm(db)
    .select()
    .from(checks)
    .where(and(eq(checks.id, id), gt(checks.expiresAt, Date.now())));
  return row ? { check: toCheck(row), hasOwner: row.details.hasOwner ?? false, isFollowedUp: row.isFollowedUp } : null;
}

/** Newest first, from just after the check with `createdAt` and `id`. A monitor's checks are reached through it. */
export async function listChecks(
  db: D1Database,
  accountId: string,
  { limit, after = [Number.MAX_SAFE_INTEGER, ""] }: { limit: number; after?: [createdAt: number, id: string] },
  key = NO_LIMITS,
): Promise<Check[]> {
  const rows = await orm(db)
    .select()
    .from(checks)
    .where(
      and(
        eq(checks.accountId, accountId),
        sql`(${checks.createdAt}, ${checks.id}) < ${after}`,
        gt(checks.expiresAt, Date.now()),
        IS_NO_MONITORS,
        isReachedBy(key, { target: checks.target, terms: checks.details }),
      ),
    )
    .orderBy(desc(checks.createdAt), desc(checks.id))
    .limit(limit);
  return rows.map(toCheck);
}

/** Stores a new check, and charges for all of its first `links` or for none. Names the limit that it is over, if any. */
export async function insertSummary(
  db: D1Database,
  check: Check,
  links: number,
  idempotency?: Idempotency,
): Promise<"running-checks" | "quota" | null> {
  const { id, accountId, target, createdAt, expiresAt } = check;
  const kind = check.kind === "document" ? "urls" : check.kind;
  const hasTurn = isWithinRunningCap(check);
  const [, [charged]] = await orm(db).batch([
    orm(db)
      .insert(checks)
      .values({
        ...{ id, accountId, kind, target, createdAt, expiresAt, movedAt: createdAt, details: detailsOf(check) },
        idempotencyKey: idempotency?.key,
        requestHash: idempotency?.requestHash,
      }),
    orm(db)
      .update(checks)
      .set({ total: sql`iif(${hasTurn} AND ${links} <= ${roomOf(check, links, createdAt)}, ${links}, 0)` })
      .where(eq(checks.id, id))
      .returning({ total: checks.total, hasTurn }),
  ]);
  if (!charged?.hasTurn) return "running-checks";
  return charged.total < links ? "quota" : null;
}

/** For a check that has been stored. Visitors and monitors have limits of their own. */
function isWithinRunningCap({ accountId, terms }: Check): SQL<number> {
  // Not 1: a batch's columns come keyed by their text, and a key that is a number would sort first.
  if (accountId === null || terms.monitorId !== undefined) return sql`true`;
  // The plus keeps SQLite to the index of open checks, which are far fewer than a busy account's.
  const isCounted = and(IS_RUNNING, sql`+${checks.accountId} = ${accountId}`, IS_NO_MONITORS);
  return sql`(SELECT count(*) FROM ${checks} WHERE ${isCounted}) <= ${LIMITS.runningChecks}`;
}

/** Raises a check's links towards `wanted`, as far as the quotas allow. Returns how many it may now hold. */
export async function chargeLinks(db: D1Database, check: Check, wanted: number, now: number): Promise<number> {
  const { total } = checks;
  const [row] = await orm(db)
    .update(checks)
    .set({ total: sql`max(${total}, min(${wanted}, ${total} + ${roomOf(check, wanted, now)}))`, movedAt: now })
    .where(eq(checks.id, check.id))
    .returning({ total });
  return Math.min(wanted, row?.total ?? 0);
}

export function updateSummary(db: D1Database, check: Check, now: number): Statement {
  const { target, finalUrl, state, error, cutShort, leftOut, dueAt, endedAt } = check;
  const { total: _, pending: __, ...verdicts } = check.counts;
  return orm(db)
    .update(checks)
    .set({
      ...{ target, finalUrl, state, error, cutShort, leftOut, dueAt, endedAt, ...verdicts },
      details: detailsOf(check),
      movedAt: now,
    })
    .where(eq(checks.id, check.id));
}

function detailsOf({ terms, failure, pagesLeft }: Check): Details {
  return { ...terms, hasOwner: true, failure, pagesLeft };
}

function roomOf({ accountId }: Check, wanted: number, now: number): SQL | number {
  return accountId === null ? wanted : roomForLinks(accountId, now);
}
