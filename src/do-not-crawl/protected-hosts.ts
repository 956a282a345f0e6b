import { eq, gt, sql } from "drizzle-orm";
import { Problem } from "../contract/problem.ts";
import { orm } from "../platform/sql.ts";
import { domainOf } from "../rules/address/address.ts";
import { protectedHosts } from "./tables.ts";

/** A host that, with its subdomains, no report lists until the operator has seen it. */
export interface ProtectedHost {
  host: string;
  note: string | null;
  createdAt: number;
}

const FIELDS = { host: protectedHosts.host, note: protectedHosts.note, createdAt: protectedHosts.createdAt };

export async function protectHost(db: D1Database, host: string, note?: string): Promise<ProtectedHost> {
  return orm(db)
    .insert(protectedHosts)
    .values({ host, domain: domainOf(host), note, createdAt: Date.now() })
    .onConflictDoUpdate({ target: protectedHosts.host, set: { note: note ?? sql`${protectedHosts.note}` } })
    .returning(FIELDS)
    .get();
}

export async function unprotectHost(db: D1Database, host: string): Promise<void> {
  const { meta } = await orm(db).delete(protectedHosts).where(eq(protectedHosts.host, host));
  if (meta.changes === 0) throw new Problem("not-found", `${host} is not among the protected hosts.`);
}

export async function listProtectedHosts(
  db: D1Database,
  { limit, after = "" }: { limit: number; after?: string },
): Promise<ProtectedHost[]> {
  return orm(db)
    .select(FIELDS)
    .from(protectedHosts)
    .where(gt(protectedHosts.host, after))
    .orderBy(protectedHosts.host)
    .limit(limit);
}

export async function protectedScopesWithin(db: D1Database, domain: string): Promise<string[]> {
  const within = await orm(db).select(FIELDS).from(protectedHosts).where(eq(protectedHosts.domain, domain));
  return within.map(({ host }) => `.${host}`);
}
