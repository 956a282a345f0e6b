/** How the pages and the badge name a monitor's lists, and sum a monitor up. */

import { LISTS, type List, type SizedMonitor } from "../../notices/reports/listings.ts";
import { DAY_MS } from "../../rules/limits.ts";
import { HEALTH } from "../../rules/verdict/health.ts";
import type { Verdict } from "../../rules/verdict/reasons.ts";
import { figure, plural } from "../../rules/wording.ts";

interface Wording {
  name: string;
  /** Follows a number. */
  label: string;
  meaning: string;
  /** The verdict whose colour it has. */
  tone: Verdict;
}

export const KIND_NAMES: Record<SizedMonitor["kind"], string> = { page: "Page", urls: "List", site: "Whole site" };

const TESTS = `${HEALTH.failuresInARow} tests in a row, at least ${HEALTH.failureGapMs / DAY_MS} days apart`;

export const LIST_WORDING: Record<List, Wording> = {
  broken: {
    name: "Broken on your site",
    label: "broken",
    meaning: "These lead to your own pages, so the first failure is enough to tell you.",
    tone: "broken",
  },
  dead: {
    name: "Dead",
    label: "dead",
    meaning: `These failed ${TESTS}. Replace or remove them. If one is back, a check on demand revives it.`,
    tone: "broken",
  },
  fragment: {
    name: "Missing section",
    label: "missing a section",
    meaning: "The page opens, but not at the place that the link names.",
    tone: "blocked",
  },
  unreachable: {
    name: "Unreachable",
    label: "unreachable",
    meaning: `These gave no answer in ${TESTS}. A firewall may be ignoring us, so open them yourself.`,
    tone: "unknown",
  },
  failing: {
    name: "Failing",
    label: "failing",
    meaning: "These failed lately and may yet come back. We test them again before we tell anyone.",
    tone: "blocked",
  },
  unverified: {
    name: "Could not verify",
    label: "not verified",
    meaning: "The site turned us away, or we made no request. These may well work for your readers.",
    tone: "skipped",
  },
  dismissed: {
    name: "Dismissed",
    label: "dismissed",
    meaning: "You know about these. They count as no problem, and nobody is told of them.",
    tone: "skipped",
  },
};

/** Worst first. */
export const PROBLEM_LISTS = LISTS.filter((list) => LIST_WORDING[list].tone !== "skipped");

export interface Standing {
  /** A few words, for a badge. */
  label: string;
  headline: string;
  tone: Verdict;
}

/** The links that a reader would not get to. */
export function countToFix({ sizes }: SizedMonitor): number {
  return sizes.broken + sizes.dead;
}

export function countInDoubt({ sizes }: SizedMonitor): number {
  return sizes.fragment + sizes.unreachable + sizes.failing;
}

export function isStalled({ sourceError, pause }: SizedMonitor): boolean {
  return sourceError !== null || pause !== null;
}

export function describeList(list: List, size: number): string {
  return `${figure(size)} ${LIST_WORDING[list].label}`;
}

export function standingOf(monitor: SizedMonitor): Standing {
  const { sizes, counts } = monitor;
  const toFix = countToFix(monitor);
  if (toFix > 0) {
    const label = describeList(sizes.broken > 0 ? "broken" : "dead", toFix);
    return { label, headline: `${plural(toFix, "link")} to fix`, tone: "broken" };
  }
  if (isStalled(monitor)) return { label: "out of date", headline: "This report is out of date", tone: "blocked" };
  const inDoubt = countInDoubt(monitor);
  if (inDoubt > 0) {
    return { label: "none dead", headline: `No dead links, ${figure(inDoubt)} in doubt`, tone: "ok" };
  }
  if (counts.alive > 0) {
    const isEvery = counts.alive === counts.total && sizes.unverified === 0;
    return isEvery
      ? { label: "all working", headline: "Every link works", tone: "ok" }
      : { label: "none dead", headline: "No dead links", tone: "ok" };
  }
  return monitor.open !== null || monitor.lastRunAt === null
    ? { label: "checking", headline: "The first tests are under way", tone: "skipped" }
    : { label: "none tested", headline: "No link could be tested", tone: "skipped" };
}

/** A monitor that cannot see comes first, since anything may lie behind it. */
export function worstFirst(a: SizedMonitor, b: SizedMonitor): number {
  const marksOf = (monitor: SizedMonitor): number[] => [
    Number(isStalled(monitor)),
    countToFix(monitor),
    ...PROBLEM_LISTS.map((list) => monitor.sizes[list]),
  ];
  const marks = marksOf(a);
  const differences = marksOf(b).map((mark, index) => mark - (marks[index] ?? 0));
  return differences.find(Boolean) ?? a.name.localeCompare(b.name, "en");
}
