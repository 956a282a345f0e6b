import { domainOf } from "../rules/address.ts";
import { isListed } from "../rules/scopes.ts";

/** Those of `hosts` that the record in D1 has on the do-not-crawl list. */
export async function findListedHosts(db: D1Database, hosts: string[]): Promise<Set<string>> {
  const { results } = await db
    .prepare("SELECT name, state FROM listings WHERE domain IN (SELECT value FROM json_each(?))")
    .bind(JSON.stringify(hosts.map(domainOf)))
    .all<{ name: string; state: "listed" | "spared" }>();
  const named = (state: string): string[] => results.filter((row) => row.state === state).map((row) => row.name);
  const listings = { listed: named("listed"), spared: named("spared") };
  return new Set(hosts.filter((host) => isListed(host, listings)));
}
