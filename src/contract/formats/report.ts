/** What every format is given, and the wording that they share. */

import type { Verdict } from "../../rules/verdict/reasons.ts";
import { figure, plural } from "../../rules/wording.ts";
import type { CheckView, Counts, LinkView, Suggestion } from "../checks.ts";

/** The order of a report: what needs attention comes first. */
export const WORST_FIRST = ["broken", "unknown", "blocked", "skipped", "ok"] as const satisfies Verdict[];

export type Summary = Pick<CheckView, "state" | "target" | "counts" | "error" | "cutShort" | "leftOut">;

export interface Report {
  summary: Summary;
  /** Those with one of `verdicts`, worst first. */
  links: AsyncIterable<LinkView> | Iterable<LinkView>;
  verdicts: readonly Verdict[];
  /** The verdicts that count as a failed test. */
  failOn: readonly Verdict[];
  /** The URLs among `links` that would fail, but are in the user's baseline. */
  excused?: ReadonlySet<string>;
}

export const SUGGESTION_NAMES: Record<Suggestion["kind"], string> = {
  https: "Same page over https",
  moved: "Moved to",
  rewritten: "New address",
  archive: "Archive copy",
};

export function isFailure(link: LinkView, { failOn, excused }: Pick<Report, "failOn" | "excused">): boolean {
  return failOn.includes(link.verdict) && !excused?.has(link.url);
}

/** Such as `12 links: 1 broken, 11 ok`. */
export function describeCounts(counts: Counts): string {
  const parts = [...WORST_FIRST, "pending" as const]
    .filter((name) => counts[name] > 0)
    .map((name) => `${figure(counts[name])} ${name}`);
  return parts.length === 0 ? "No links" : `${plural(counts.total, "link")}: ${parts.join(", ")}`;
}

/** Why the report is not the whole story, or null if it is. */
export function describeShortfall({ state, error, cutShort, leftOut }: Summary): string | null {
  if (error !== null) return error;
  if (state === "running") return "The check is still running.";
  if (state === "cancelled") return "The check was cancelled.";
  if (cutShort) return `Cut short. ${cutShort.message}`;
  return leftOut > 0 ? `${plural(leftOut, "link")} did not fit the check's allowance.` : null;
}

export function describeFinding({ message, evidence }: LinkView): string {
  return evidence ? `${message} ${evidence}` : message;
}

/** Such as `not-found, 404`. */
export function describeReason({ reason, status }: LinkView): string {
  return status === null ? reason : `${reason}, ${status}`;
}

/** The first places where a link stands, and then how many more there are. */
export function describePlaces({ sources, sourceCount }: LinkView, most: number): string[] {
  const places = sources.slice(0, most).map(({ page, line, label }) => `${page}:${line}${label && ` "${label}"`}`);
  const more = sourceCount - places.length;
  return more > 0 ? [...places, `and ${plural(more, "more place")}`] : places;
}
