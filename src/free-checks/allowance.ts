import type { Check } from "../checks/check.ts";
import { parseAddress, withoutWww } from "../rules/address/address.ts";
import { dayOf } from "../rules/days.ts";
import { type Refusal, refusal } from "../rules/verdict/answer.ts";

export const FREE = {
  links: 60,
  /** A check that fails gives the visitor's day back, but it has made requests, so it can't be had without end. */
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

const TABLES = ["free_checks", "free_check_hosts"];

// ?1 is the day, ?2 the host, ?3 the check, ?4 the visitor and ?5 the checks that all visitors may make.
const HOST_IS_FULL = `(SELECT count(*) FROM free_check_hosts WHERE day = ?1 AND host = ?2) >= ${FREE.dailyChecksPerHost}`;
// Going by the check's own state gives the day back in the very moment of the failure.
const LIMIT_REACHED = `CASE
  WHEN EXISTS (SELECT 1 FROM free_checks LEFT JOIN checks ON id = check_id
               WHERE day = ?1 AND visitor = ?4 AND state IS NOT 'failed') THEN 'visitor'
  WHEN (SELECT count(*) FROM free_checks WHERE day = ?1 AND visitor = ?4) >= ${FREE.dailyTriesPerVisitor} THEN 'tries'
  WHEN ${HOST_IS_FULL} THEN 'host'
  WHEN (SELECT count(*) FROM free_checks WHERE day = ?1) >= ?5 THEN 'service'
END`;

/** The service's own checks have no account either. */
export function isFreeCheck(check: Check): boolean {
  return check.terms.maxLinks !== undefined;
}

/** The name that a page is counted under, however its host is spelt. */
export function countedHost(url: string): string {
  return withoutWww(parseAddress(url)?.host ?? "");
}

/** Takes a place under every limit, or names the limit that has none. One transaction, so no race can exceed one. */
export async function claimPlace(db: D1Database, claim: Claim): Promise<FreeLimit | null> {
  const values = [dayOf(claim.now), countedHost(claim.page), claim.checkId, claim.visitor, claim.dailyChecks];
  const statements = [
    `SELECT ${LIMIT_REACHED} AS reached`,
    `INSERT INTO free_checks (day, visitor, check_id) SELECT ?1, ?4, ?3 WHERE ${LIMIT_REACHED} IS NULL`,
  ].map((sql) => db.prepare(sql).bind(...values));
  const [standing] = await db.batch<{ reached: FreeLimit | null }>([
    ...statements,
    db
      .prepare("INSERT INTO free_check_hosts (day, host, check_id) SELECT ?1, ?2, ?3 WHERE changes() > 0")
      .bind(...values.slice(0, 3)),
  ]);
  return standing?.results[0]?.reached ?? null;
}

/** For a check that could not be started after all. */
export async function releasePlace(db: D1Database, { checkId, now }: Claim): Promise<void> {
  await db.batch(
    TABLES.map((table) => db.prepare(`DELETE FROM ${table} WHERE day = ? AND check_id = ?`).bind(dayOf(now), checkId)),
  );
}

/** Counts a free check against each host on the way to its page, once, and refuses a host that has had its share. */
export async function admitHop(db: D1Database, checkId: string, url: string): Promise<Refusal | null> {
  const host = countedHost(url);
  // No request can be made of it, and its own verdict says why.
  if (host === "") return null;
  const [, counted] = await db.batch(
    [
      `INSERT OR IGNORE INTO free_check_hosts (day, host, check_id) SELECT ?1, ?2, ?3 WHERE NOT ${HOST_IS_FULL}`,
      "SELECT 1 FROM free_check_hosts WHERE day = ?1 AND host = ?2 AND check_id = ?3",
    ].map((sql) => db.prepare(sql).bind(dayOf(Date.now()), host, checkId)),
  );
  if (counted?.results.length) return null;
  return refusal({ reason: "over-limit", evidence: describeLimit("host", host) });
}

export function describeLimit(limit: FreeLimit, host: string): string {
  const causes: Record<FreeLimit, string> = {
    visitor: "There is one free check a day for each visitor, and today's has been used from your network.",
    tries: `Your network has tried ${FREE.dailyTriesPerVisitor} pages today that could not be read, which is the limit.`,
    host: `${host} has had the ${FREE.dailyChecksPerHost} free checks that one host can have in a day.`,
    service: "All of today's free checks have been taken.",
  };
  return `${causes[limit]} The limit lifts at midnight UTC.`;
}

export async function expirePlaces(db: D1Database, now: number): Promise<void> {
  await db.batch(TABLES.map((table) => db.prepare(`DELETE FROM ${table} WHERE day < ?`).bind(dayOf(now))));
}
