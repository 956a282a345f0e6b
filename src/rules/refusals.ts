/** When a host that turns us away is left in peace. */

import { parseAddress } from "./address.ts";
import { hasSiteAnswered } from "./health.ts";
import { DAY_MS } from "./limits.ts";
import { type Result, verdictOf } from "./result.ts";

export const SET_ASIDE = {
  /** Distinct paths that the host must have refused. */
  paths: 3,
  /** For how long it must have refused everything. A week lets every watched link have its turn. */
  afterMs: 7 * DAY_MS,
  /** The same, when all that is known could be one customer's choice of a site's private corners. */
  afterOneWitnessMs: 28 * DAY_MS,
  trialEveryMs: 30 * DAY_MS,
} as const;

/** What the link's own host did. One that redirects to another host has answered, whatever that one does. */
export function findHostConduct(url: string, result: Result): "answer" | "refuse" | null {
  if (parseAddress(result.finalUrl ?? url)?.host !== parseAddress(url)?.host) return "answer";
  if (!hasSiteAnswered(result)) return null;
  const verdict = verdictOf(result);
  if (verdict === "unknown") return null;
  return verdict === "blocked" ? "refuse" : "answer";
}

export interface RefusedLink {
  url: string;
  /** Whether the link used to work. */
  hasWorked: boolean;
  /** One of the accounts that watch it. */
  accountId: string;
}

/** For a host that has answered nobody for `refusingMs`, and has refused these links in that time. */
export function shouldSetAside(refused: RefusedLink[], refusingMs: number): boolean {
  const paths = new Set(refused.map(({ url }) => new URL(url).pathname));
  const accounts = new Set(refused.map(({ accountId }) => accountId));
  const isTelling = paths.has("/") || accounts.size > 1 || refused.some(({ hasWorked }) => hasWorked);
  return paths.size >= SET_ASIDE.paths && refusingMs >= (isTelling ? SET_ASIDE.afterMs : SET_ASIDE.afterOneWitnessMs);
}
