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

export const MonitorView = z
  .object({
    id: z.string(),
    name: z.string(),
    kind: CheckView.shape.kind,
    target: z.string().nullable().describe("The page or site that is watched."),
    schedule: z.enum(SCHEDULES),
    depth: CheckView.shape.depth,
    exclude: z.array(z.string()),
    suggest: z.array(z.enum(SUGGESTED_ON_REQUEST)),
    maxPages: z.int().nullable(),
    counts: MonitorCounts,
    running: z.boolean().describe("Whether a run or a batch of tests is under way."),
    lastCheckId: z.string().nullable().describe("The check of the latest run. For a list, of its latest tests."),
    lastRunAt: Timestamp.nullable().describe("When the latest run began."),
    nextRunAt: Timestamp,
    sourceError: z.string().nullable().describe("Why the page or site could not be read in the latest run."),
    cutShort: CheckView.shape.cutShort.describe("The limit that kept links out of the latest run."),
    pausedBecause: z.string().nullable().describe("Why work that is due has to wait."),
    reportUrl: z.string().describe("Opens without a key."),
    badgeUrl: z.string().describe("Shows counts only, and does not lead to the report."),
    createdAt: Timestamp,
  })
  .meta({ id: "Monitor" });
export type MonitorView = z.infer<typeof MonitorView>;

export const WatchedLinkView = z
  .object({
    url: link.url,
    health: Health,
    since: Since,
    dismissed: z.boolean(),
    verdict: link.verdict.nullable().describe("Of the last test. Null, like the fields that follow, before the first."),
    reason: link.reason.nullable(),
    message: link.message.nullable(),
    advice: link.advice.nullable(),
    evidence: link.evidence,
    status: link.status,
    finalUrl: link.finalUrl.nullable(),
    checkedAt: Timestamp.nullable(),
    sources: link.sources,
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

export const NEW_PROBLEMS = ["link.broken", "link.dead", "link.unreachable"] as const;
/** `link.removed` is a reported link that has left the watch list. */
export const FIXES = ["link.recovered", "link.removed"] as const;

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

export const TrendDayView = MonitorCounts.extend({ day: z.iso.date() }).meta({ id: "TrendDay" });
export type TrendDayView = z.infer<typeof TrendDayView>;

export const LinkHealthView = z.object({ url: z.string(), health: Health, since: Since }).meta({ id: "LinkHealth" });
export type LinkHealthView = z.infer<typeof LinkHealthView>;
