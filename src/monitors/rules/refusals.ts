/** When a host that turns us away is left in peace. */

import { parseAddress } from "../../rules/address/address.ts";
import { DAY_MS } from "../../rules/limits.ts";
import { hasSiteAnswered } from "../../rules/verdict/health.ts";
import { type Result, verdictOf } from "../../rules/verdict/result.ts";

export const SET_ASIDE = {
  /** Distinct paths that the host must have refused. */
  paths: 3,
  /** For how long it must have refused each of them, and answered nothing. A week lets every watched link have its turn. */
  afterMs: 7 * DAY_MS,
  /** The same, when all that is known could be one customer's choice of a site's private corners. */
  afterOneWitnessMs: 28 * DAY_MS,
  trialEveryMs: 30 * DAY_MS,
} as const;

export type Conduct = "answer" | "refuse";

/** What the link's own host did, if anything. One that redirects to another host has answered, whatever that one does. */
export function findHostConduct(url: string, result: Result): Conduct | null {
  if (parseAddress(result.finalUrl ?? url)?.host !== parseAddress(url)?.host) return "answer";
  if (!hasSiteAnswered(result)) return null;
  const verdict = verdictOf(result);
  if (verdict === "unknown") return null;
  return verdict === "blocked" ? "refuse" : "answer";
}

export function nextRefusedSince(since: number | null, conduct: Conduct | null, at: number): number | null {
  if (conduct === null) return since;
  return conduct === "refuse" ? (since ?? at) : null;
}

export interface RefusedLink {
  url: string;
  /** From its first refusal to its latest. */
  refusedMs: number;
  /** Whether the link used to work. */
  hasWorked: boolean;
  /** One of the accounts that watch it. */
  accountId: string;
}

/** For a host that has answered nobody since it began to refuse these links. */
export function shouldSetAside(refused: RefusedLink[]): boolean {
  const lasting = (ms: number): RefusedLink[] => refused.filter(({ refusedMs }) => refusedMs >= ms);
  const pathsOf = (links: RefusedLink[]): Set<string> => new Set(links.map(({ url }) => new URL(url).pathname));
  const links = lasting(SET_ASIDE.afterMs);
  const accounts = new Set(links.map(({ accountId }) => accountId));
  const isTelling = pathsOf(links).has("/") || accounts.size > 1 || links.some(({ hasWorked }) => hasWorked);
  return pathsOf(isTelling ? links : lasting(SET_ASIDE.afterOneWitnessMs)).size >= SET_ASIDE.paths;
}
