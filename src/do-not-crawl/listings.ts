import { domainOf, hostAndParents } from "../rules/address/address.ts";
import { type Entry, listedBy } from "../rules/do-not-crawl.ts";

export interface EntryRow {
  host: string;
  spared: string;
}

/** Why an entry exists. */
export interface Origin {
  reportId?: string;
  note?: string;
}

export function toEntry({ host, spared }: EntryRow): Entry {
  return { host, spared: JSON.parse(spared) };
}

/** Those of `hosts` that the record in D1 has on the do-not-crawl list. */
export async function findListedHosts(db: D1Database, hosts: string[]): Promise<Set<string>> {
  return new Set(hosts.filter(listedBy(await findEntriesOver(db, hosts))));
}

/** The entries at or above any of `hosts`. */
export async function findEntriesOver(db: D1Database, hosts: string[]): Promise<Entry[]> {
  const { results } = await db
    .prepare("SELECT host, spared FROM listings WHERE host IN (SELECT value FROM json_each(?))")
    .bind(JSON.stringify([...new Set(hosts.flatMap(hostAndParents))]))
    .all<EntryRow>();
  return results.map(toEntry);
}

export function selectEntriesWithin(db: D1Database, domain: string): D1PreparedStatement {
  return db.prepare("SELECT host, spared FROM listings WHERE domain = ?").bind(domain);
}

/** Belongs in a batch that `changeListings` runs. */
export function insertEntry(db: D1Database, { host, spared }: Entry, { reportId, note }: Origin): D1PreparedStatement {
  return db
    .prepare(
      "INSERT OR IGNORE INTO listings (host, spared, domain, report_id, note, created_at) VALUES (?, ?, ?, ?, ?, ?)",
    )
    .bind(host, JSON.stringify(spared), domainOf(host), reportId ?? null, note ?? null, Date.now());
}
