/** What the operator's API shows. `doorknock admin` uses the same shapes. */

import { z } from "zod";
import { Timestamp } from "./checks.ts";

export const REPORT_STATES = ["listed", "review", "approved", "rejected"] as const;
export type ReportState = (typeof REPORT_STATES)[number];

export const Scopes = z.array(
  z.string().describe("`a.org` is that host alone, and `.a.org` is the host with its subdomains."),
);

export const ReportView = z
  .object({
    id: z.string(),
    host: z.string(),
    state: z.enum(REPORT_STATES),
    held: Scopes.describe("What was held back for review."),
    email: z.string().nullable().describe("Null once it is erased."),
    message: z.string().nullable(),
    createdAt: Timestamp,
    handledAt: Timestamp.nullable(),
  })
  .meta({ id: "Report" });
export type ReportView = z.infer<typeof ReportView>;

export const DecisionView = z.object({
  report: ReportView,
  mailed: z.boolean().describe("False when the reporter's mailbox has had its mails for today."),
});
export type DecisionView = z.infer<typeof DecisionView>;

export const EntryView = z
  .object({
    host: z.string(),
    spared: Scopes.describe("What this entry leaves open."),
    reportId: z.string().nullable().describe("Null for the operator's own entry."),
    note: z.string().nullable(),
    createdAt: Timestamp,
  })
  .meta({ id: "Entry" });
export type EntryView = z.infer<typeof EntryView>;

export const ProtectedHostView = z
  .object({ host: z.string(), note: z.string().nullable(), createdAt: Timestamp })
  .meta({ id: "ProtectedHost" });
export type ProtectedHostView = z.infer<typeof ProtectedHostView>;

export const BacklogView = z
  .object({
    stopped: z.boolean().describe("Whether the emergency stop is on."),
    runningChecks: z.int(),
    pendingLinks: z.int(),
    oldestPending: z
      .object({
        checkId: z.string(),
        url: z.string().nullable().describe("Null when the check is too large to search."),
        since: Timestamp.describe("When its check was accepted."),
      })
      .nullable(),
    busiestHosts: z.array(z.object({ host: z.string(), pendingLinks: z.int() })),
    linksSampled: z.int().describe("How many of the pending links `busiestHosts` goes by."),
    unsentMails: z.int(),
    oldestUnsentMailAt: Timestamp.nullable(),
    reportsInReview: z.int(),
    gatesBehind: z.int().describe("Domains whose gate may lack the latest change to the do-not-crawl list."),
  })
  .meta({ id: "Backlog" });
export type BacklogView = z.infer<typeof BacklogView>;
