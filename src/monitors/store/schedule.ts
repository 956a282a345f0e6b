// When a monitor's links are due.

import { and, eq, isNotNull, lt, lte, sql } from "drizzle-orm";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { rowsOf } from "../../platform/sql.ts";
import { HOUR_MS } from "../../rules/limits.ts";
import { type LinkRow, links } from "./object-tables.ts";

export const LINKS_A_BATCH = 500;
/** A `dueAt` below this means at once: the link is new, or has changed for another watcher. */
export const AT_ONCE_BELOW = 1_000_000;
/** Links that fall due within this time of each other wait for the last of them, and make one check. */
const GATHER_MS = HOUR_MS;

const HAS_DUE_TIME = sql`${links.isWatched} AND ${links.dueAt} IS NOT NULL`;

/** In a random order, so that a batch of tests is spread over many hosts even when the links came sorted. */
export function dueAtOnce(): number {
  return Math.floor(Math.random() * AT_ONCE_BELOW);
}

export function listDue(db: ObjectDb, by: number, limit: number): LinkRow[] {
  return db
    .select()
    .from(links)
    .where(and(HAS_DUE_TIME, lte(links.dueAt, by)))
    .orderBy(links.dueAt)
    .limit(limit)
    .all();
}

export function listToRecheck(db: ObjectDb, limit: number): LinkRow[] {
  return db
    .select()
    .from(links)
    .where(and(isNotNull(links.recheckAt), eq(links.isWatched, true)))
    .orderBy(links.recheckAt)
    .limit(limit)
    .all();
}

/** When the next batch of tests is due, and its size. */
export function findNextBatch(db: ObjectDb): { dueAt: number; size: number } | null {
  const times = db
    .select({ dueAt: sql<number>`${links.dueAt}` })
    .from(links)
    .where(HAS_DUE_TIME)
    .orderBy(links.dueAt)
    .limit(LINKS_A_BATCH)
    .all()
    .map(({ dueAt }) => dueAt);
  const dueAt = times.findLast((time) => time <= (times[0] ?? 0) + GATHER_MS);
  return dueAt === undefined ? null : { dueAt, size: times.length };
}

/** The tested links that name one of the hosts, and have had no result since the time. */
export function listUntestedSince(db: ObjectDb, time: number, hosts: string[]): Pick<LinkRow, "url" | "result">[] {
  if (hosts.length === 0) return [];
  const namesHost = sql`EXISTS (SELECT 1 FROM ${rowsOf(hosts)} WHERE instr(${links.url}, value))`;
  return db
    .select({ url: links.url, result: links.result })
    .from(links)
    .where(and(eq(links.isWatched, true), isNotNull(links.result), lt(links.lookedAt, time), namesHost))
    .all();
}

/** Some of the links that are alive, and that no crawl is in charge of. */
export function listWorking(db: ObjectDb, limit: number): string[] {
  return db
    .select({ url: links.url })
    .from(links)
    .where(and(HAS_DUE_TIME, eq(sql`${links.health} ->> 'state'`, "alive")))
    .orderBy(links.dueAt)
    .limit(limit)
    .all()
    .map(({ url }) => url);
}
