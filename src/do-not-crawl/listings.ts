import { eq, inArray, type SQL } from "drizzle-orm";
import { listOf, orm, type Statement } from "../platform/sql.ts";
import { domainOf, hostAndParents } from "../rules/address/address.ts";
import { type Entry, listedBy } from "./coverage.ts";
import { listings } from "./tables.ts";

/** Why an entry exists. */
export interface Origin {
  reportId?: string;
  note?: string;
}

/** Those of `hosts` that the record in D1 has on the do-not-crawl list. */
export async function findListedHosts(db: D1Database, hosts: string[]): Promise<Set<string>> {
  return new Set(hosts.filter(listedBy(await findEntriesOver(db, hosts))));
}

/** The entries at or above any of `hosts`. */
export async function findEntriesOver(db: D1Database, hosts: string[]): Promise<Entry[]> {
  return selectEntries(db, inArray(listings.host, listOf([...new Set(hosts.flatMap(hostAndParents))])));
}

export function selectEntriesWithin(db: D1Database, domain: string): Statement<Entry[]> {
  return selectEntries(db, eq(listings.domain, domain));
}

/** Belongs in a batch that `changeListings` runs. */
export function insertEntry(db: D1Database, entry: Entry, origin: Origin): Statement {
  return orm(db)
    .insert(listings)
    .values({ ...entry, ...origin, domain: domainOf(entry.host), createdAt: Date.now() })
    .onConflictDoNothing();
}

function selectEntries(db: D1Database, which: SQL): Statement<Entry[]> {
  return orm(db).select({ host: listings.host, spared: listings.spared }).from(listings).where(which);
}
