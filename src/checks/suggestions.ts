import type { LinkView, RepairKind } from "../contract/checks.ts";
import { OBSTACLES, type Repair, WAYBACK_HOST } from "../contract/repairs.ts";
import { hostOf, isSecure, twinOf, withoutFragment } from "../rules/address/address.ts";
import { isPrivateHost } from "../rules/address/guard.ts";
import { findMove } from "../rules/verdict/moved.ts";
import { type Result, verdictOf } from "../rules/verdict/result.ts";

/** What a link's result already says about a repair: its outcome, that it takes requests, or null for no such need. */
type Triage = Repair | "open" | null;

const TRIAGE: Record<RepairKind, (url: string, result: Result, isDated: boolean) => Triage> = {
  rewritten: (_, result) => (isGone(result) ? "open" : null),

  https(url, result) {
    if (!url.startsWith("http://") || !URL.canParse(url) || isPrivateHost(hostOf(url))) return null;
    if (verdictOf(result) !== "ok") return { obstacle: "link-fails" };
    // Most sites redirect http to https themselves, and then the twin has just been seen to work.
    const [next = "", ...rest] = [...result.redirects.map((hop) => hop.url), result.finalUrl ?? url].slice(1);
    const twin = twinOf(url);
    return withoutFragment(next) === withoutFragment(twin) && rest.every(isSecure) ? { url: twin } : "open";
  },

  archive(url, result, isDated) {
    // A silent site may be back in a minute, so only whoever cites the link with a date gets its copy.
    const isCitedAndSilent = isDated && verdictOf(result) === "unknown" && result.reason !== "checker-error";
    if (verdictOf(result) !== "broken" && !isCitedAndSilent) return null;
    if (!isGone(result) && !isCitedAndSilent)
      return { obstacle: result.reason === "invalid-url" ? "no-address" : "page-exists" };
    const link = new URL(url);
    if (link.username || link.password || isPrivateHost(hostOf(link))) return { obstacle: "kept-private" };
    return hostOf(link) === WAYBACK_HOST ? { obstacle: "is-archived" } : "open";
  },
};

export function takesRequests(kind: RepairKind, url: string, result: Result, isDated: boolean): boolean {
  return TRIAGE[kind](url, result, isDated) === "open";
}

/** Whoever wants any repair wants a page's known new address too, so asking for one kind brings `rewritten` along. */
export function repairsWanted(suggest: readonly RepairKind[]): RepairKind[] {
  return suggest.length === 0 ? [] : [...new Set(["rewritten" as const, ...suggest])];
}

interface Repairing {
  suggest: readonly RepairKind[];
  /** What came of the repairs that took requests. */
  found: Partial<Record<RepairKind, Repair>>;
  isDone: boolean;
  /** Whether the link came with a `citedAt`. */
  isDated?: boolean;
}

/** A link's suggestions, the best first, and why there are not more. */
export function viewRepairs(
  url: string,
  result: Result,
  { suggest, found, isDone, isDated = false }: Repairing,
): Pick<LinkView, "suggestions" | "unsuggested"> {
  const moved = findMove(url, result);
  const suggestions: LinkView["suggestions"] = moved === null ? [] : [{ kind: "moved", url: moved }];
  if (result.nearestFragment)
    suggestions.push({ kind: "fragment", url: withoutFragment(url) + result.nearestFragment });
  const unsuggested: LinkView["unsuggested"] = [];
  for (const kind of repairsWanted(suggest)) {
    // A check ends with a repair still open only when that was given up. Most links have no pattern to try.
    const missing: Repair | null = isDone && kind !== "rewritten" ? { obstacle: "our-fault" } : null;
    const triage = TRIAGE[kind](url, result, isDated);
    const repair = triage === "open" ? (found[kind] ?? missing) : triage;
    if (repair === null) continue;
    if ("url" in repair) suggestions.push({ kind, url: repair.url });
    else unsuggested.push({ kind, reason: repair.obstacle, why: OBSTACLES[repair.obstacle] });
  }
  return { suggestions, unsuggested };
}

/** Whether the link names a page that is no longer there, which is all that another address can mend. */
function isGone(result: Result): boolean {
  return verdictOf(result) === "broken" && result.reason !== "missing-fragment" && result.reason !== "invalid-url";
}
