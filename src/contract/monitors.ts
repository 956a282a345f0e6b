/** A monitor, its links and its events as the API shows them. The pages and the command use the same shapes. */

import { z } from "zod";
import { DAY_MS, LIMITS } from "../rules/limits.ts";
import { HEALTH_STATES } from "../rules/verdict/health.ts";
import { CheckView, LinkView, SUGGESTED_ON_REQUEST, Timestamp } from "./checks.ts";

export const SCHEDULES = ["daily", "weekly", "monthly"] as const;
export type Schedule = (typeof SCHEDULES)[number];
export const SCHEDULE_MS: Record<Schedule, number> = { daily: DAY_MS, weekly: 7 * DAY_MS, monthly: 30 * DAY_MS };

export const MONITOR_LIMITS = {
  monitorsPerAccount: 1000,
  /** Tests kept in a link's history. */
  history: 20,
  /** Days for which events and the trend are kept. */
  keepDays: 365,
  urlsPerHealthQuery: LIMITS.urlsPerHealthQuery,
  /** Days for which a link that has left keeps its history and its dismissal. */
  absentDays: 90,
  /** Links that one request can dismiss or have checked again. */
  linksPerAction: 500,
  noteLength: 500,
} as const;

const Health = z.enum(HEALTH_STATES).nullable().describe("Null until a test has counted.");
const Since = Timestamp.nullable().describe("When it got this health, or when you began to watch it if that is later.");
const { shape: link } = LinkView;

export const MonitorCounts = z.object({
  total: z.int().describe("The sum of the others."),
  alive: z.int(),
  failing: z.int(),
  dead: z.int(),
  unreachable: z.int(),
  undecided: z.int().describe("Not tested yet, or only ever blocked or skipped."),
  dismissed: z.int().describe("A dismissed link counts under no health."),
});
export type MonitorCounts = z.infer<typeof MonitorCounts>;

/** Each watched link is in exactly one list. Worst first. */
export const LISTS = [
  "broken",
  "down",
  "dead",
  "fragment",
  "unconfirmed",
  "unreachable",
  "unanswered",
  "unverified",
  "dismissed",
  "untested",
  "working",
] as const;
export type List = (typeof LISTS)[number];

/** What a reader does not get to just now. */
export const LISTS_TO_FIX: readonly List[] = ["broken", "down", "dead", "fragment", "unconfirmed"];
/** Outside links that give no answer, which may be a firewall's doing. */
export const LISTS_IN_DOUBT: readonly List[] = ["unreachable", "unanswered"];
export const PROBLEM_LISTS: readonly List[] = [...LISTS_TO_FIX, ...LISTS_IN_DOUBT];

export const ListSizes = z.object({
  broken: z.int().describe("Broken, on your own site."),
  down: z.int().describe("Not answering, on your own site."),
  dead: z.int().describe("Broken, and confirmed by three tests."),
  fragment: z.int().describe("The page opens, but lacks the section."),
  unconfirmed: z.int().describe("An outside link that is broken now, and not yet confirmed."),
  unreachable: z.int().describe("An outside link that gave no answer in three tests."),
  unanswered: z.int().describe("An outside link that gave no answer once or twice."),
  unverified: z.int().describe("The site turned us away, or we made no request."),
  dismissed: z.int(),
  untested: z.int(),
  working: z.int(),
} satisfies Record<List, z.ZodType>);
export type ListSizes = z.infer<typeof ListSizes>;

/** Worst first. */
export const MONITOR_STATES = ["broken", "stale", "warning", "checking", "unverified", "ok"] as const;
export type MonitorState = (typeof MONITOR_STATES)[number];

export const MonitorSummary = z
  .object({
    state: z
      .enum(MONITOR_STATES)
      .describe(
        "`warning`: outside links fail, unconfirmed or without an answer. `stale`: the source cannot be read or is in doubt, or the monitor is paused. `unverified`: no link could be tested.",
      ),
    needsAttention: z.boolean(),
    label: z.string().describe("The badge's words."),
    headline: z.string().describe("The report's words."),
    toFix: z.int().describe("The links that are broken now, confirmed or not."),
    inDoubt: z.int().describe("The outside links that give no answer."),
    lists: ListSizes,
  })
  .meta({ id: "MonitorSummary" });
export type MonitorSummary = z.infer<typeof MonitorSummary>;

export const MonitorView = z
  .object({
    id: z.string(),
    name: z.string(),
    kind: CheckView.shape.kind.exclude(["document"]),
    target: z.string().nullable().describe("The page or site that is watched."),
    schedule: z.enum(SCHEDULES),
    depth: CheckView.shape.depth,
    exclude: z.array(z.string()),
    suggest: z.array(z.enum(SUGGESTED_ON_REQUEST)),
    maxPages: z.int().nullable(),
    metadata: z.record(z.string(), z.string()).describe("Your own notes on it."),
    summary: MonitorSummary.describe("How its links are now. The report, the badge and the mail say the same."),
    counts: MonitorCounts.describe("Its links by health, which moves only with time."),
    running: z.boolean().describe("Whether a run or a batch of tests is under way."),
    lastCheckId: z.string().nullable().describe("The check of the latest run. For a list, of its latest tests."),
    lastRunAt: Timestamp.nullable().describe("When the latest run began."),
    nextRunAt: Timestamp,
    sourceError: z.string().nullable().describe("Why the page or site could not be read in the latest run."),
    missingLinks: z
      .int()
      .describe("How many links the latest run missed, if that was over half. They stay until a later run agrees."),
    unreadPages: z.int().describe("Pages that the latest run could not read again. They keep their links."),
    cutShort: CheckView.shape.cutShort.describe("The limit that kept links out of the latest run."),
    awaitsProof: z.boolean().describe("For a site: only its start page is watched, until you prove control."),
    paused: z.boolean().describe("Whether you have paused it."),
    pausedBecause: z.string().nullable().describe("Why work that is due has to wait."),
    reportUrl: z.string().describe("Opens without a key."),
    badgeUrl: z.string().describe("Shows counts only, and does not lead to the report."),
    createdAt: Timestamp,
  })
  .meta({ id: "Monitor" });
export type MonitorView = z.infer<typeof MonitorView>;

const DocumentId = z.string().nullable().describe("Your id for the page, if you pushed it as a document.");

export const PlaceView = link.sources.element.extend({ documentId: DocumentId }).meta({ id: "Place" });
export type PlaceView = z.infer<typeof PlaceView>;

export const WatchedLinkView = z
  .object({
    url: link.url,
    list: z.enum(LISTS).describe("Where the report lists it."),
    health: Health,
    since: Since,
    dismissed: z.boolean(),
    note: z.string().nullable().describe("Why it was dismissed."),
    rechecking: z.boolean().describe("Whether a test that you asked for is still to come."),
    verdict: link.verdict.nullable().describe("Of the last test. Null, like the fields that follow, before the first."),
    reason: link.reason.nullable(),
    message: link.message.nullable(),
    advice: link.advice.nullable(),
    evidence: link.evidence,
    status: link.status,
    finalUrl: link.finalUrl.nullable(),
    checkedAt: Timestamp.nullable(),
    sources: z.array(PlaceView).describe(`Where the link stands: the first ${LIMITS.sourcesPerLink} places at most.`),
    sourceCount: link.sourceCount,
    suggestions: link.suggestions,
    history: z
      .array(
        z.object({ at: Timestamp, verdict: link.verdict, reason: link.reason, status: link.status, health: Health }),
      )
      .describe(`The last ${MONITOR_LIMITS.history} tests since you began to watch it, newest first.`),
  })
  .meta({ id: "WatchedLink" });
export type WatchedLinkView = z.infer<typeof WatchedLinkView>;

export const MonitorPageView = z
  .object({
    url: z.string().describe("Where its redirects ended, or the address that you gave a document."),
    documentId: DocumentId,
    title: z.string().nullable().describe("The title that you gave a document."),
    readAt: Timestamp.nullable().describe("When its links were last found to differ, or were last read afresh."),
    linkCount: z.int(),
    problemCount: z.int().describe("Its links that are to fix or in doubt."),
    problems: z
      .array(WatchedLinkView)
      .describe("The first of those, each with its places on this page alone, in the order in which they stand."),
  })
  .meta({ id: "MonitorPage" });
export type MonitorPageView = z.infer<typeof MonitorPageView>;

export const NEW_PROBLEMS = ["link.broken", "link.dead", "link.unreachable"] as const;
/** `link.removed` is a reported link that was taken out of its pages or its list. */
export const FIXES = ["link.recovered", "link.removed"] as const;

export type NewsType = (typeof NEW_PROBLEMS | typeof FIXES)[number];
export const NEWS_KINDS = ["new", "fixed"] as const;
export type NewsKind = (typeof NEWS_KINDS)[number];
/** Counting stops somewhere, since a site that goes down whole makes news of every link. */
export const NEWS = { days: 30, mostCounted: 1000 } as const;

export const MonitorEventView = z
  .object({
    type: z.enum([...NEW_PROBLEMS, ...FIXES, "source.unreadable", "source.readable"]),
    at: Timestamp,
    url: z.string().describe("The link, or the page or site that is watched."),
    reason: link.reason.nullable(),
    message: z.string().nullable().describe("The reason in plain words, or why the source could not be read."),
  })
  .meta({ id: "MonitorEvent" });
export type MonitorEventView = z.infer<typeof MonitorEventView>;

export const TrendDayView = MonitorCounts.extend({ day: z.iso.date(), lists: ListSizes }).meta({ id: "TrendDay" });
export type TrendDayView = z.infer<typeof TrendDayView>;

export const LinkHealthView = z.object({ url: z.string(), health: Health, since: Since }).meta({ id: "LinkHealth" });
export type LinkHealthView = z.infer<typeof LinkHealthView>;
