import { Problem } from "../contract/problem.ts";
import { domainOf } from "../rules/address/address.ts";

/** A host that, with its subdomains, no report lists until the operator has seen it. */
export interface ProtectedHost {
  host: string;
  note: string | null;
  createdAt: number;
}

export async function protectHost(db: D1Database, host: string, note?: string): Promise<ProtectedHost> {
  const row = await db
    .prepare(
      `INSERT INTO protected_hosts (host, domain, note, created_at) VALUES (?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET note = coalesce(excluded.note, note) RETURNING host, note, created_at AS createdAt`,
    )
    .bind(host, domainOf(host), note ?? null, Date.now())
    .first<ProtectedHost>();
  return row as ProtectedHost;
}

export async function unprotectHost(db: D1Database, host: string): Promise<void> {
  const { meta } = await db.prepare("DELETE FROM protected_hosts WHERE host = ?").bind(host).run();
  if (meta.changes === 0) throw new Problem("not-found", `${host} is not among the protected hosts.`);
}

export async function listProtectedHosts(
  db: D1Database,
  { limit, after = "" }: { limit: number; after?: string },
): Promise<ProtectedHost[]> {
  const { results } = await db
    .prepare("SELECT host, note, created_at AS createdAt FROM protected_hosts WHERE host > ? ORDER BY host LIMIT ?")
    .bind(after, limit)
    .all<ProtectedHost>();
  return results;
}

export async function protectedScopesWithin(db: D1Database, domain: string): Promise<string[]> {
  const { results } = await db
    .prepare("SELECT host FROM protected_hosts WHERE domain = ?")
    .bind(domain)
    .all<{ host: string }>();
  return results.map((row) => `.${row.host}`);
}
