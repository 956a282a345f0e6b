/** What every format is given, and the wording that they share. */

import type { Verdict } from "../../rules/verdict/reasons.ts";
import { figure, plural } from "../../rules/wording.ts";
import type { CheckView, Counts, LinkView, Suggestion } from "../checks.ts";

/** The order of a report: what needs attention comes first. */
export const WORST_FIRST = ["broken", "unknown", "blocked", "skipped", "ok"] as const satisfies Verdict[];

export type Summary = Pick<CheckView, "state" | "target" | "counts" | "error" | "cutShort" | "leftOut">;

/** Where a link stands. The command knows more of a place in a file than the service does of one on a page. */
export type Place = LinkView["sources"][number] & {
  /** The address as its author wrote it. */
  written?: string;
  /** What to write there instead, if something comes close. */
  didYouMean?: string;
};

export interface ReportedLink extends LinkView {
  sources: Place[];
}

export interface Report {
  summary: Summary;
  /** Those with one of `verdicts`, worst first. */
  links: AsyncIterable<ReportedLink> | Iterable<ReportedLink>;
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
  fragment: "Nearest section",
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

/** As it was written in its first place, where that is known. */
export function addressOf({ url, sources }: ReportedLink): string {
  return sources[0]?.written ?? url;
}

/** What to put in a link's first place. `show` marks each address. */
export function describeSuggestions(link: ReportedLink, show = (address: string): string => address): string[] {
  const guess = link.sources[0]?.didYouMean;
  const found = link.suggestions.map(({ kind, url }) => `${SUGGESTION_NAMES[kind]}: ${show(url)}`);
  return guess === undefined ? found : [`Did you mean: ${show(guess)}`, ...found];
}

/** The first places where a link stands, and then how many more there are. */
export function describePlaces(link: ReportedLink, most: number): string[] {
  const places = link.sources.slice(0, most).map(({ page, line, label, written }) => {
    const spelling = written === undefined || written === addressOf(link) ? "" : `, as ${written}`;
    return `${page}:${line}${label && ` "${label}"`}${spelling}`;
  });
  const more = link.sourceCount - places.length;
  return more > 0 ? [...places, `and ${plural(more, "more place")}`] : places;
}
