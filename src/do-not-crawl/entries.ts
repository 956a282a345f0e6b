// The operator's hand on the list.

import { Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { log } from "../platform/log.ts";
import { domainOf } from "../rules/address/address.ts";
import { type Entry, listedBy } from "../rules/do-not-crawl.ts";
import { type EntryRow, findEntriesOver, insertEntry, type Origin, toEntry } from "./listings.ts";
import { changeListings } from "./push.ts";

export interface StoredEntry extends Entry {
  reportId: string | null;
  note: string | null;
  createdAt: number;
}

/** Lists a host and all its subdomains, whatever is proven or protected there. */
export async function addEntry(env: Env, host: string, note?: string): Promise<void> {
  await changeListings(env, host, listWholly(env.DB, host, { note }));
  log("entry-added", { host });
}

/** Belongs in a batch that `changeListings` runs. */
export function listWholly(db: D1Database, host: string, origin: Origin): D1PreparedStatement[] {
  return [deleteEntries(db, host), insertEntry(db, { host, spared: [] }, origin)];
}

/** Removes the entries at exactly this host. Returns the hosts above it whose entries still list it. */
export async function liftEntry(env: Env, host: string): Promise<string[]> {
  const [deleted] = await changeListings(env, host, [deleteEntries(env.DB, host)]);
  const listing = (await findEntriesOver(env.DB, [host])).filter((entry) => listedBy([entry])(host));
  const above = [...new Set(listing.map((entry) => entry.host))];
  if (!deleted?.meta.changes) {
    const cause = above.length > 0 ? ` It is listed as a subdomain of ${above.join(" and ")}.` : "";
    throw new Problem("not-found", `There is no entry for ${host}.${cause}`);
  }
  log("entry-lifted", { host });
  return above;
}

/** By host. `near` keeps to the entries in that host's registrable domain. */
export async function listEntries(
  db: D1Database,
  { limit, near, after = { host: "", spared: [] } }: { limit: number; near?: string; after?: Entry },
): Promise<StoredEntry[]> {
  const { results } = await db
    .prepare(
      `SELECT host, spared, report_id AS reportId, note, created_at AS createdAt FROM listings
       WHERE (host, spared) > (?, ?) ${near ? "AND domain = ?" : ""} ORDER BY host, spared LIMIT ?`,
    )
    .bind(after.host, JSON.stringify(after.spared), ...(near ? [domainOf(near)] : []), limit)
    .all<EntryRow & Omit<StoredEntry, keyof Entry>>();
  return results.map((row) => ({ ...row, ...toEntry(row) }));
}

function deleteEntries(db: D1Database, host: string): D1PreparedStatement {
  return db.prepare("DELETE FROM listings WHERE host = ?").bind(host);
}
