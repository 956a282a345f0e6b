// The operator's hand on the list.

import { and, eq, sql } from "drizzle-orm";
import { Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { log } from "../platform/log.ts";
import { orm, type Statement } from "../platform/sql.ts";
import { domainOf } from "../rules/address/address.ts";
import { type Entry, listedBy } from "./coverage.ts";
import { findEntriesOver, insertEntry, type Origin } from "./listings.ts";
import { changeListings } from "./push.ts";
import { listings } from "./tables.ts";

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
export function listWholly(db: D1Database, host: string, origin: Origin): Statement[] {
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
  const { host, spared, reportId, note, createdAt } = listings;
  return orm(db)
    .select({ host, spared, reportId, note, createdAt })
    .from(listings)
    .where(
      and(
        sql`${[host, spared]} > ${[after.host, sql.param(after.spared, spared)]}`,
        near ? eq(listings.domain, domainOf(near)) : undefined,
      ),
    )
    .orderBy(host, spared)
    .limit(limit);
}

function deleteEntries(db: D1Database, host: string): Statement<D1Result> {
  return orm(db).delete(listings).where(eq(listings.host, host));
}
