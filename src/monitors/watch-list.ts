import type { Account } from "../accounts/accounts.ts";
import type { NewLink } from "../checks/check.ts";
import { Problem } from "../contract/problem.ts";
import { chunks } from "../platform/chunks.ts";
import { QUERY_LIMIT } from "../platform/sql.ts";
import { parseAddress } from "../rules/address/address.ts";
import { noteTrend } from "./trend.ts";
import { AT_ONCE_BELOW } from "./waking.ts";

/** Small enough that D1's one writer is never held for long. */
export const WATCHES_A_DELETE = 5000;

/** How many more links the account of monitor ?1 may watch. */
const ROOM = `(
  SELECT max(0, storage_quota - (SELECT sum(total) FROM monitors WHERE account_id = accounts.id AND is_deleted = 0))
  FROM monitors CROSS JOIN accounts ON accounts.id = account_id WHERE monitors.id = ?1 AND is_deleted = 0)`;

export function hostKeyOf(host: string): string {
  return `${host.split(".").reverse().join(".")}.`;
}

/**
 * Adds the links that are not watched yet, as far as the quota allows. They are due at once, in a random order, so
 * that a batch of tests is spread over many hosts even when the list came sorted.
 */
export function addWatches(db: D1Database, monitorId: string, links: NewLink[], now: number): D1PreparedStatement[] {
  const rows = links.map(({ url, citedAt }) => {
    const host = parseAddress(url)?.host;
    return [url, host === undefined ? null : hostKeyOf(host), citedAt];
  });
  return [...chunks(rows, QUERY_LIMIT)].map((chunk) =>
    db
      .prepare(
        `INSERT OR IGNORE INTO watches (monitor_id, url, host_key, cited_at, watched_at, due_at)
         SELECT ?1, value ->> 0, value ->> 1, value ->> 2, ?3, abs(random() % ${AT_ONCE_BELOW}) FROM json_each(?2)
         WHERE NOT EXISTS (SELECT 1 FROM watches WHERE monitor_id = ?1 AND url = value ->> 0)
         LIMIT coalesce(${ROOM}, 0)`,
      )
      .bind(monitorId, JSON.stringify(chunk), now),
  );
}

/** A reported link that leaves the list has been dealt with, which is an event. */
export function removeWatches(db: D1Database, monitorId: string, urls: string[], now: number): D1PreparedStatement[] {
  const leaving = "FROM watches WHERE monitor_id = ?1 AND url IN (SELECT value FROM json_each(?2))";
  return [...chunks(urls, QUERY_LIMIT)].flatMap((chunk) => [
    db
      .prepare(
        `INSERT OR IGNORE INTO monitor_events (monitor_id, at, url, type)
         SELECT ?1, ?3, url, 'link.removed' ${leaving} AND reported IS NOT NULL AND NOT is_dismissed`,
      )
      .bind(monitorId, JSON.stringify(chunk), now),
    db.prepare(`DELETE ${leaving}`).bind(monitorId, JSON.stringify(chunk)),
  ]);
}

export async function isWatchQuotaFull(db: D1Database, monitorId: string): Promise<boolean> {
  return (await db.prepare(`SELECT ${ROOM} AS room`).bind(monitorId).first("room")) === 0;
}

/** Refuses up front what cannot fit. The quota itself is kept where watches are added. */
export async function requireWatchQuota(db: D1Database, account: Account, links: number): Promise<void> {
  const used = await db
    .prepare("SELECT total(total) AS used FROM monitors WHERE account_id = ? AND is_deleted = 0")
    .bind(account.id)
    .first<number>("used");
  const room = Math.max(0, account.quotas.storedLinks - (used ?? 0));
  if (links <= room) return;
  const detail = `This needs room to watch ${links} more links, and ${room} of ${account.quotas.storedLinks} are free.`;
  throw new Problem("over-limit", detail, { limit: "watched-links" });
}

/** All of it or none. A URL that is in both lists stays, with its history. */
export async function editWatchList(
  db: D1Database,
  account: Account,
  monitorId: string,
  { add, remove }: { add: NewLink[]; remove: string[] },
): Promise<void> {
  const wanted = new Map(add.map((link) => [link.url, link]));
  const leaving = [...new Set(remove)].filter((url) => !wanted.has(url));
  const arriving = wanted.size - (await countWatched(db, monitorId, [...wanted.keys()]));
  await requireWatchQuota(db, account, arriving - (await countWatched(db, monitorId, leaving)));
  const now = Date.now();
  await db.batch([
    ...removeWatches(db, monitorId, leaving, now),
    ...addWatches(db, monitorId, [...wanted.values()], now),
    db.prepare("UPDATE monitors SET wake_at = 0 WHERE id = ?").bind(monitorId),
    noteTrend(db, monitorId, now),
  ]);
}

/** False when the monitor does not watch the URL. */
export async function setDismissed(
  db: D1Database,
  monitorId: string,
  url: string,
  dismissed: boolean,
): Promise<boolean> {
  const [updated] = await db.batch([
    db
      .prepare("UPDATE watches SET is_dismissed = ? WHERE monitor_id = ? AND url = ? RETURNING 1")
      .bind(Number(dismissed), monitorId, url),
    noteTrend(db, monitorId, Date.now()),
  ]);
  return updated?.results.length === 1;
}

async function countWatched(db: D1Database, monitorId: string, urls: string[]): Promise<number> {
  let watched = 0;
  for (const chunk of chunks(urls, QUERY_LIMIT)) {
    const count = await db
      .prepare("SELECT count(*) AS n FROM watches WHERE monitor_id = ? AND url IN (SELECT value FROM json_each(?))")
      .bind(monitorId, JSON.stringify(chunk))
      .first<number>("n");
    watched += count ?? 0;
  }
  return watched;
}
