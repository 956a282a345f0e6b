import { and, eq, gt, lt } from "drizzle-orm";
import { timestampOrNull } from "../contract/checks.ts";
import { Problem } from "../contract/problem.ts";
import type { SiteView } from "../contract/sites.ts";
import { randomId } from "../platform/ids.ts";
import { insertSelect, orm } from "../platform/sql.ts";
import { domainOf } from "../rules/address/address.ts";
import { sites } from "./tables.ts";
import { instructionsFor, TOKEN_PREFIX } from "./tokens.ts";

const MOST_SITES = 1000;

export type Site = typeof sites.$inferSelect;

/** Claiming a host again gives the same site and token, so that a proof in place stays good. */
export async function claimSite(db: D1Database, accountId: string, host: string): Promise<Site> {
  const row = {
    id: randomId("site"),
    accountId,
    host,
    domain: domainOf(host),
    token: randomId(TOKEN_PREFIX),
    createdAt: Date.now(),
  };
  const isOwn = eq(sites.accountId, accountId);
  const [, [site]] = await orm(db).batch([
    insertSelect(db, sites, row, { where: lt(orm(db).$count(sites, isOwn), MOST_SITES) }).onConflictDoNothing(),
    orm(db)
      .select()
      .from(sites)
      .where(and(isOwn, eq(sites.host, host))),
  ]);
  if (!site) throw new Problem("over-limit", `An account has at most ${MOST_SITES} sites.`, { limit: "sites" });
  return site;
}

export async function ownSite(db: D1Database, accountId: string, id: string): Promise<Site> {
  const site = await orm(db)
    .select()
    .from(sites)
    .where(and(eq(sites.id, id), eq(sites.accountId, accountId)))
    .get();
  if (!site) throw noSuchSite();
  return site;
}

export function noSuchSite(): Problem {
  return new Problem("not-found", "You have no site with this id.");
}

/** In the order of their hosts. */
export async function listSites(
  db: D1Database,
  accountId: string,
  { limit = MOST_SITES, after = "" }: { limit?: number; after?: string } = {},
): Promise<Site[]> {
  return orm(db)
    .select()
    .from(sites)
    .where(and(eq(sites.accountId, accountId), gt(sites.host, after)))
    .orderBy(sites.host)
    .limit(limit);
}

export async function deleteSite(db: D1Database, id: string): Promise<void> {
  await orm(db).delete(sites).where(eq(sites.id, id));
}

export function viewSite(site: Site, now: number): SiteView {
  const { id, host, token, method, provenUntil, renewalFailure } = site;
  const state = stateOf(site, now);
  return {
    id,
    host,
    token,
    state,
    method,
    covers: state === "lapsed" ? [] : site.scopes,
    provenUntil: timestampOrNull(provenUntil),
    failure: renewalFailure,
    instructions: instructionsFor(host, token),
  };
}

function stateOf({ provenUntil, renewalFailure }: Site, now: number): SiteView["state"] {
  if (provenUntil === null) return "claimed";
  if (provenUntil <= now) return "lapsed";
  return renewalFailure === null ? "proven" : "lapsing";
}
