import { timestampOrNull } from "../contract/checks.ts";
import { Problem } from "../contract/problem.ts";
import type { SiteView } from "../contract/sites.ts";
import { randomId } from "../platform/ids.ts";
import { domainOf } from "../rules/address/address.ts";
import { instructionsFor, type ProofMethod, TOKEN_PREFIX } from "../rules/proofs.ts";

const MOST_SITES = 1000;

export interface Site {
  id: string;
  accountId: string;
  host: string;
  token: string;
  method: ProofMethod | null;
  provenUntil: number | null;
  /** As a JSON array. */
  scopes: string;
  renewalFailure: string | null;
}

export const SITE_COLUMNS = `id, account_id AS accountId, host, token, method, proven_until AS provenUntil, scopes,
  renewal_failure AS renewalFailure`;

/** Claiming a host again gives the same site and token, so that a proof in place stays good. */
export async function claimSite(db: D1Database, accountId: string, host: string): Promise<Site> {
  const [, found] = await db.batch<Site>([
    db
      .prepare(
        `INSERT OR IGNORE INTO sites (id, account_id, host, domain, token, created_at)
         SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE (SELECT count(*) FROM sites WHERE account_id = ?2) < ?7`,
      )
      .bind(randomId("site"), accountId, host, domainOf(host), randomId(TOKEN_PREFIX), Date.now(), MOST_SITES),
    db.prepare(`SELECT ${SITE_COLUMNS} FROM sites WHERE account_id = ? AND host = ?`).bind(accountId, host),
  ]);
  const site = found?.results[0];
  if (!site) throw new Problem("over-limit", `An account has at most ${MOST_SITES} sites.`, { limit: "sites" });
  return site;
}

export async function ownSite(db: D1Database, accountId: string, id: string): Promise<Site> {
  const site = await db
    .prepare(`SELECT ${SITE_COLUMNS} FROM sites WHERE id = ? AND account_id = ?`)
    .bind(id, accountId)
    .first<Site>();
  if (!site) throw new Problem("not-found", "You have no site with this id.");
  return site;
}

/** In the order of their hosts. */
export async function listSites(
  db: D1Database,
  accountId: string,
  { limit = MOST_SITES, after = "" }: { limit?: number; after?: string } = {},
): Promise<Site[]> {
  const { results } = await db
    .prepare(`SELECT ${SITE_COLUMNS} FROM sites WHERE account_id = ? AND host > ? ORDER BY host LIMIT ?`)
    .bind(accountId, after, limit)
    .all<Site>();
  return results;
}

export async function deleteSite(db: D1Database, id: string): Promise<void> {
  await db.prepare("DELETE FROM sites WHERE id = ?").bind(id).run();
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
    covers: state === "lapsed" ? [] : JSON.parse(site.scopes),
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
