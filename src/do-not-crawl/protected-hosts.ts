import { eq, gt, sql } from "drizzle-orm";
import { Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { orm } from "../platform/sql.ts";
import { domainOf, hostOf } from "../rules/address/address.ts";
import { protectedHosts } from "./tables.ts";

/** A host that, with its subdomains, no report lists until the operator has seen it. */
export interface ProtectedHost {
  host: string;
  note: string | null;
  createdAt: number;
}

/** The service needs these for archive copies and for links to GitHub. */
const DEPENDENCIES = ["archive.org", "api.github.com"];

const FIELDS = { host: protectedHosts.host, note: protectedHosts.note, createdAt: protectedHosts.createdAt };

export async function protectHost(db: D1Database, host: string, note?: string): Promise<ProtectedHost> {
  return orm(db)
    .insert(protectedHosts)
    .values({ host, domain: domainOf(host), note, createdAt: Date.now() })
    .onConflictDoUpdate({ target: protectedHosts.host, set: { note: note ?? sql`${protectedHosts.note}` } })
    .returning(FIELDS)
    .get();
}

export async function unprotectHost(env: Env, host: string): Promise<void> {
  const { meta } = await orm(env.DB).delete(protectedHosts).where(eq(protectedHosts.host, host));
  if (meta.changes > 0) return;
  throw listDependencies(env).includes(host)
    ? new Problem("conflict", `${host} is always protected, since the service depends on it. To list it, add an entry.`)
    : new Problem("not-found", `${host} is not among the protected hosts.`);
}

/** Those that the operator has added. */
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

export async function protectedScopesWithin(env: Env, domain: string): Promise<string[]> {
  const added = await orm(env.DB).select(FIELDS).from(protectedHosts).where(eq(protectedHosts.domain, domain));
  const needed = listDependencies(env).filter((host) => domainOf(host) === domain);
  return [...added.map(({ host }) => host), ...needed].map((host) => `.${host}`);
}

/** The hosts that are protected without the operator's doing. */
function listDependencies(env: Env): string[] {
  return [...DEPENDENCIES, hostOf(env.DNS_URL)];
}
