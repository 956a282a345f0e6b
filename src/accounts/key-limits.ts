// A key can be limited to a site. It then reaches the checks and monitors whose address is there, and the lists that
// such a key has made.

import { type Column, or, type SQL, sql } from "drizzle-orm";
import { Problem } from "../contract/problem.ts";
import { parseAddress } from "../rules/address/address.ts";

export interface KeyLimits {
  isReadOnly: boolean;
  /** A host without `www.`, or null for all of the account. */
  site: string | null;
}

export const NO_LIMITS: KeyLimits = { isReadOnly: false, site: null };

function hostsOf(site: string): string[] {
  return [site, `www.${site}`];
}

export function reachesHost({ site }: KeyLimits, host: string): boolean {
  return site === null || hostsOf(site).includes(host);
}

/** Refuses an address or a host that is not on the key's site. */
export function requireReach(key: KeyLimits, place: string): void {
  if (reachesHost(key, parseAddress(place)?.host ?? place)) return;
  throw new Problem("forbidden", `This key is limited to ${key.site}, and ${place} is not there.`);
}

/** The terms that keep a new check or monitor within the key's reach. Refuses one of another site. */
export function claimFor(key: KeyLimits, { target }: { kind: string; target?: string }): { keySite?: string } {
  if (target !== undefined) requireReach(key, target);
  return key.site === null ? {} : { keySite: key.site };
}

/** Whether the key may see a check or a monitor of its account. */
export function reaches(
  key: KeyLimits,
  { target, terms }: { target: string | null; terms: { keySite?: string } },
): boolean {
  return terms.keySite === key.site || reachesHost(key, parseAddress(target ?? "")?.host ?? "");
}

/** The same as a condition on a table, for lists. */
export function isReachedBy(
  { site }: KeyLimits,
  { target, terms }: { target: Column; terms: Column },
): SQL | undefined {
  if (site === null) return undefined;
  const starts = hostsOf(site).flatMap((host) =>
    ["http", "https"].flatMap((scheme) => [`${scheme}://${host}/`, `${scheme}://${host}:`]),
  );
  return or(sql`${terms} ->> 'keySite' = ${site}`, ...starts.map((start) => sql`instr(${target}, ${start}) = 1`));
}
