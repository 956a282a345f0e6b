/** How the pages name and colour a monitor's lists and states. */

import type { List, MonitorState } from "../../contract/monitors.ts";
import type { Monitor } from "../../monitors/monitor.ts";
import { DAY_MS } from "../../rules/limits.ts";
import { HEALTH } from "../../rules/verdict/health.ts";
import type { Verdict } from "../../rules/verdict/reasons.ts";
import { figure } from "../../rules/wording.ts";

interface Wording {
  name: string;
  /** Follows a number. */
  label: string;
  meaning: string;
  /** The verdict whose colour it has. */
  tone: Verdict;
}

export const KIND_NAMES: Record<Monitor["kind"], string> = { page: "Page", urls: "List", site: "Whole site" };

export const STATE_TONES: Record<MonitorState, Verdict> = {
  broken: "broken",
  stale: "blocked",
  warning: "blocked",
  checking: "skipped",
  unverified: "skipped",
  ok: "ok",
};

const TESTS = `${HEALTH.failuresInARow} tests in a row, at least ${HEALTH.failureGapMs / DAY_MS} days apart`;

export const LIST_WORDING: Record<List, Wording> = {
  broken: {
    name: "Broken on your site",
    label: "broken",
    meaning: "These lead to your own pages and files.",
    tone: "broken",
  },
  down: {
    name: "Down on your site",
    label: "down",
    meaning: "These pages of your own do not answer, or say that they are down.",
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
    tone: "broken",
  },
  unconfirmed: {
    name: "Broken, not yet confirmed",
    label: "broken, not yet confirmed",
    meaning: "These are broken now, and may yet come back. We test them again before we send a notice.",
    tone: "blocked",
  },
  unreachable: {
    name: "Unreachable",
    label: "unreachable",
    meaning: `These gave no answer in ${TESTS}. A firewall may be ignoring us, so open them yourself.`,
    tone: "unknown",
  },
  unanswered: {
    name: "No answer",
    label: "with no answer",
    meaning: "These did not answer lately, and may yet come back. We test them again before we send a notice.",
    tone: "unknown",
  },
  unverified: {
    name: "Could not verify",
    label: "not verified",
    meaning: "The site turned us away, or we could not ask. These may well work for your readers.",
    tone: "skipped",
  },
  dismissed: {
    name: "Dismissed",
    label: "dismissed",
    meaning: "You know about these. They count as no problem, and nobody is told of them.",
    tone: "skipped",
  },
  untested: {
    name: "Not tested yet",
    label: "not tested",
    meaning: "These wait for their first test.",
    tone: "skipped",
  },
  working: { name: "Working", label: "working", meaning: "These worked when they were last tested.", tone: "ok" },
};

export function describeList(list: List, size: number): string {
  return `${figure(size)} ${LIST_WORDING[list].label}`;
}
