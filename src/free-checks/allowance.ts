import { and, eq, gte, inArray, isNull, lt, ne, not, notExists, or, type SQL, sql } from "drizzle-orm";
import type { Check } from "../checks/check.ts";
import { checks } from "../checks/tables.ts";
import { insertSelect, orm, transact } from "../platform/sql.ts";
import { parseAddress, withoutWww } from "../rules/address/address.ts";
import { dayOf } from "../rules/days.ts";
import { type Refusal, refusal } from "../rules/verdict/answer.ts";
import { freeCheckHosts, freeChecks } from "./tables.ts";

export const FREE = {
  links: 60,
  /** A check that checks no link gives the visitor's day back, but it has made requests, so it can't be had without end. */
  dailyTriesPerVisitor: 10,
  dailyChecksPerHost: 20,
} as const;

export type FreeLimit = "visitor" | "tries" | "host" | "service";

export interface Claim {
  checkId: string;
  visitor: string;
  page: string;
  /** For all visitors together. */
  dailyChecks: number;
  now: number;
}

const TABLES = [freeChecks, freeCheckHosts];

/** The name that a page is counted under, however its host is spelt. */
export function countedHost(url: string): string {
  return withoutWww(parseAddress(url)?.host ?? "");
}

/** Counts a check under every limit, or names the limit that is reached. One transaction, so no race can exceed one. */
export async function claimFreeCheck(db: D1Database, claim: Claim): Promise<FreeLimit | null> {
  const { checkId, visitor } = claim;
  const day = dayOf(claim.now);
  const host = countedHost(claim.page);
  const isToday = eq(freeChecks.day, day);
  const isVisitors = and(isToday, eq(freeChecks.visitor, visitor));
  // Going by the check's own state gives the day back in the very moment of the failure.
  const unspent = orm(db)
    .select({ id: checks.id })
    .from(checks)
    .where(
      and(
        eq(checks.id, freeChecks.checkId),
        or(eq(checks.state, "failed"), and(ne(checks.state, "running"), eq(checks.total, 0))),
      ),
    );
  const reached = sql<FreeLimit | null>`CASE
    WHEN ${gte(orm(db).$count(freeChecks, and(isVisitors, notExists(unspent))), 1)} THEN 'visitor'
    WHEN ${gte(orm(db).$count(freeChecks, isVisitors), FREE.dailyTriesPerVisitor)} THEN 'tries'
    WHEN ${isHostFull(db, day, host)} THEN 'host'
    WHEN ${gte(orm(db).$count(freeChecks, isToday), claim.dailyChecks)} THEN 'service'
  END`;
  const [[before]] = await orm(db).batch([
    orm(db).select({ reached }).from(sql`(SELECT 1)`),
    insertSelect(db, freeChecks, { day, visitor, checkId }, { where: isNull(reached) }),
    insertSelect(db, freeCheckHosts, { day, host, checkId }, { where: sql`changes() > 0` }),
  ]);
  return before?.reached ?? null;
}

/** Whether a check has ended without using up its visitor's day. */
export function isUnspent({ state, counts }: Check): boolean {
  return state === "failed" || (state !== "running" && counts.total === 0);
}

export async function hasTriesLeft(db: D1Database, { id }: Check): Promise<boolean> {
  const { day, visitor, checkId } = freeChecks;
  const isToday = eq(day, dayOf(Date.now()));
  const its = orm(db)
    .select({ visitor })
    .from(freeChecks)
    .where(and(isToday, eq(checkId, id)));
  return (await orm(db).$count(freeChecks, and(isToday, inArray(visitor, its)))) < FREE.dailyTriesPerVisitor;
}

export async function listTodaysChecks(db: D1Database, { visitor, now }: Claim): Promise<string[]> {
  const rows = await orm(db)
    .select({ id: freeChecks.checkId })
    .from(freeChecks)
    .where(and(eq(freeChecks.day, dayOf(now)), eq(freeChecks.visitor, visitor)));
  return rows.map((row) => row.id);
}

/** For a check that could not be started after all. */
export async function releaseFreeCheck(db: D1Database, { checkId, now }: Claim): Promise<void> {
  await transact(
    db,
    TABLES.map((table) =>
      orm(db)
        .delete(table)
        .where(and(eq(table.day, dayOf(now)), eq(table.checkId, checkId))),
    ),
  );
}

/** Counts a free check against each host on the way to its page, once, and refuses a host that has had its share. */
export async function admitHop(db: D1Database, checkId: string, url: string): Promise<Refusal | null> {
  const host = countedHost(url);
  // No request can be made of it, and its own verdict says why.
  if (host === "") return null;
  const day = dayOf(Date.now());
  const [, counted] = await orm(db).batch([
    insertSelect(
      db,
      freeCheckHosts,
      { day, host, checkId },
      { where: not(isHostFull(db, day, host)) },
    ).onConflictDoNothing(),
    orm(db)
      .select()
      .from(freeCheckHosts)
      .where(and(isAtHost(day, host), eq(freeCheckHosts.checkId, checkId))),
  ]);
  if (counted.length > 0) return null;
  return refusal({ reason: "over-limit", evidence: describeLimit("host", host) });
}

export function describeLimit(limit: FreeLimit, host: string): string {
  const causes: Record<FreeLimit, string> = {
    visitor: "There is one free check a day for each visitor, and today's has been used from your network.",
    tries: `Your network has tried ${FREE.dailyTriesPerVisitor} pages today that could not be read or had no links, which is the limit.`,
    host: `${host} has had the ${FREE.dailyChecksPerHost} free checks that one host can have in a day.`,
    service: "All of today's free checks have been taken.",
  };
  return `${causes[limit]} The limit lifts at midnight UTC.`;
}

export async function expireFreeChecks(db: D1Database, now: number): Promise<void> {
  await transact(
    db,
    TABLES.map((table) =>
      orm(db)
        .delete(table)
        .where(lt(table.day, dayOf(now))),
    ),
  );
}

function isHostFull(db: D1Database, day: number, host: string): SQL {
  return gte(orm(db).$count(freeCheckHosts, isAtHost(day, host)), FREE.dailyChecksPerHost);
}

function isAtHost(day: number, host: string): SQL | undefined {
  return and(eq(freeCheckHosts.day, day), eq(freeCheckHosts.host, host));
}
