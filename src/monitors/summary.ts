// The one place that decides what a monitor's state is. The API, the pages, the badge and the mail only show it.

import {
  LISTS,
  LISTS_IN_DOUBT,
  LISTS_TO_FIX,
  type List,
  type ListSizes,
  MONITOR_STATES,
  type MonitorCounts,
  type MonitorState,
  type MonitorSummary,
  PROBLEM_LISTS,
} from "../contract/monitors.ts";
import { figure, plural } from "../rules/wording.ts";
import type { Source } from "./rules/source.ts";
import type { Progress } from "./store/progress.ts";

/** A monitor's links, counted by health and by list. */
export interface Tally {
  counts: MonitorCounts;
  lists: ListSizes;
}

/** What limits how far a monitor's links can be vouched for. */
export interface Coverage {
  /** The source cannot be read or is in doubt, or the monitor is paused. */
  isStale: boolean;
  /** Part of the source was left out, or could not be read again. */
  isPartial: boolean;
  isFirstRun: boolean;
}

export function coverageOf(
  facts: Pick<
    Progress,
    "sourceError" | "missingLinks" | "cutShort" | "unreadPages" | "awaitsProof" | "firstRunEndedAt"
  > & {
    kind: Source["kind"];
    pause: string | null;
  },
): Coverage {
  return {
    isStale: facts.sourceError !== null || facts.missingLinks > 0 || facts.pause !== null,
    isPartial: facts.cutShort !== null || facts.unreadPages > 0 || facts.awaitsProof,
    isFirstRun: facts.kind !== "urls" && facts.firstRunEndedAt === null,
  };
}

export function emptyTally(): Tally {
  return {
    counts: { total: 0, alive: 0, failing: 0, dead: 0, unreachable: 0, undecided: 0, dismissed: 0 },
    lists: Object.fromEntries(LISTS.map((list) => [list, 0])) as ListSizes,
  };
}

export function sizeOf(sizes: ListSizes, lists: readonly List[]): number {
  return lists.reduce((sum, list) => sum + sizes[list], 0);
}

export function summarise(lists: ListSizes, coverage: Coverage): MonitorSummary {
  const [toFix, inDoubt] = [sizeOf(lists, LISTS_TO_FIX), sizeOf(lists, LISTS_IN_DOUBT)];
  const say = (state: MonitorState, label: string, headline: string): MonitorSummary => {
    const needsAttention = state === "broken" || state === "stale" || state === "warning";
    return { state, needsAttention, label, headline, toFix, inDoubt, lists };
  };
  if (toFix > 0) {
    const word = toFix === lists.dead ? "dead" : toFix === lists.down ? "down" : "broken";
    const isConfirmed = toFix > lists.unconfirmed;
    const caveat = `, ${isConfirmed ? `${figure(lists.unconfirmed)} of them ` : ""}not yet confirmed`;
    const headline = `${plural(toFix, "link")} to fix${lists.unconfirmed > 0 ? caveat : ""}`;
    return say(isConfirmed ? "broken" : "warning", `${figure(toFix)} ${word}`, headline);
  }
  if (coverage.isStale) return say("stale", "out of date", "This report is out of date");
  if (inDoubt > 0) return say("warning", `${figure(inDoubt)} in doubt`, `No answer from ${plural(inDoubt, "link")}`);
  if (coverage.isFirstRun) return say("checking", "checking", "The first run is under way");
  if (lists.untested > 0) return say("checking", "checking", `${plural(lists.untested, "link")} still to test`);
  if (lists.working === 0) {
    const headline = sizeOf(lists, LISTS) === 0 ? "There are no links to watch" : "No link is known to work";
    return say("unverified", "none tested", headline);
  }
  return lists.working === sizeOf(lists, LISTS) && !coverage.isPartial
    ? say("ok", "all working", "Every link works")
    : say("ok", "none broken", "Nothing to fix in what could be checked");
}

interface Summarised {
  name: string;
  summary: MonitorSummary;
  coverage: Coverage;
}

/** A monitor that cannot see comes first, since anything may lie behind it. */
export function worstFirst(a: Summarised, b: Summarised): number {
  const marksOf = ({ summary, coverage }: Summarised): number[] => [
    Number(coverage.isStale),
    -MONITOR_STATES.indexOf(summary.state),
    summary.toFix,
    ...PROBLEM_LISTS.map((list) => summary.lists[list]),
  ];
  const marks = marksOf(a);
  const differences = marksOf(b).map((mark, index) => mark - (marks[index] ?? 0));
  return differences.find(Boolean) ?? a.name.localeCompare(b.name, "en");
}
