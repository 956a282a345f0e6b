import { and, eq, gt, isNotNull, lte } from "drizzle-orm";
import { takeOneToday } from "../accounts/daily-counts.ts";
import { Problem } from "../contract/problem.ts";
import { queueMail, sendMailSoon, takeMailAllowance } from "../mail/outbox.ts";
import type { Env } from "../platform/env.ts";
import { randomId } from "../platform/ids.ts";
import { log } from "../platform/log.ts";
import { orm, type Statement } from "../platform/sql.ts";
import { provenScopesWithin } from "../proofs/proven.ts";
import { domainOf } from "../rules/address/address.ts";
import { startOfNextDay } from "../rules/days.ts";
import { DAY_MS, HOUR_MS } from "../rules/limits.ts";
import { type Entry, entryFor, scopesLeftOpen } from "./coverage.ts";
import { findListedHosts, insertEntry, selectEntriesWithin } from "./listings.ts";
import { protectedScopesWithin } from "./protected-hosts.ts";
import { changeListings } from "./push.ts";
import { confirmation } from "./reporter-mails.ts";
import { requireHost } from "./require-host.ts";
import { reports } from "./tables.ts";

/** From one visitor. */
export const REPORTS_A_DAY = 10;
export const MESSAGE_LENGTH = 2000;
/** From when a report is handled until the reporter's address and message are erased. */
export const REPORTER_KEPT_MS = 90 * DAY_MS;
/** A gate stores its domain's list as one value of at most 2 MB. Past this, the operator decides what is added. */
const ENTRIES_A_DOMAIN = 5000;
const REPEAT_MS = HOUR_MS;
const REPORTERS_A_RUN = 5000;

export interface NewReport {
  /** As it was typed. */
  host: string;
  email: string;
  message?: string;
  /** The keyed hash of the reporter's network address. */
  visitor: string;
}

export interface FiledReport {
  state: "listed" | "review";
  host: string;
  /** The scopes that stay open until the operator has decided. */
  held: string[];
}

/** Lists a host and its subdomains at once, but for what is proven or protected, which waits for review. */
export async function fileReport(env: Env, { email, message, visitor, ...typed }: NewReport): Promise<FiledReport> {
  const { DB: db } = env;
  const now = Date.now();
  const host = requireHost(typed.host);
  await takeReportAllowance(db, visitor, now);
  const [{ entry, held }, mayMail] = await Promise.all([planListing(env, host, now), takeMailAllowance(db, email)]);

  const id = randomId("rep");
  const state = held.length === 0 ? "listed" : "review";
  const handledAt = state === "listed" ? now : null;
  const statements: Statement[] = [
    orm(db)
      .insert(reports)
      .values({ id, host, state, held, email, message: message || null, createdAt: now, handledAt }),
  ];
  if (entry) statements.push(insertEntry(db, entry, { reportId: id }));
  if (mayMail) statements.push(queueMail(db, { to: email, ...confirmation(env.PUBLIC_URL, { host, held }) }));
  await changeListings(env, host, statements);
  log("report-filed", { id, host, state });
  if (mayMail) await sendMailSoon(env);
  return { state, host, held };
}

/** What the same reporter has just filed for the same host, if it still stands. */
export async function findRepeatedReport(
  db: D1Database,
  typed: Pick<NewReport, "host" | "email">,
): Promise<FiledReport | null> {
  const host = requireHost(typed.host);
  const [report] = await orm(db)
    .select({ state: reports.state, held: reports.held })
    .from(reports)
    .where(and(gt(reports.createdAt, Date.now() - REPEAT_MS), eq(reports.host, host), eq(reports.email, typed.email)));
  if (report?.state === "review") return { state: "review", host, held: report.held };
  return report && (await findListedHosts(db, [host])).has(host) ? { state: "listed", host, held: [] } : null;
}

async function takeReportAllowance(db: D1Database, visitor: string, now: number): Promise<void> {
  if (await takeOneToday(db, `reporter:${visitor}`, REPORTS_A_DAY, now)) return;
  const detail = `One visitor can send ${REPORTS_A_DAY} reports a day. A report covers all subdomains. For more hosts, write to the operator.`;
  throw new Problem("over-limit", detail, { limit: "daily-reports", liftsAt: startOfNextDay(now) });
}

/** The entry depends on no other entry, so reports that race need no lock. */
async function planListing(env: Env, host: string, now: number): Promise<{ entry: Entry | null; held: string[] }> {
  const domain = domainOf(host);
  const [proven, protectedScopes, entries] = await Promise.all([
    provenScopesWithin(env.DB, domain, now),
    protectedScopesWithin(env, domain),
    selectEntriesWithin(env.DB, domain),
  ]);
  const entry = entries.length < ENTRIES_A_DOMAIN ? entryFor(host, [...proven, ...protectedScopes]) : null;
  return { entry, held: scopesLeftOpen(host, entries.concat(entry ?? [])) };
}

export async function eraseReporters(db: D1Database, now: number): Promise<void> {
  await orm(db)
    .update(reports)
    .set({ email: null, message: null })
    .where(and(isNotNull(reports.email), lte(reports.handledAt, now - REPORTER_KEPT_MS)))
    .limit(REPORTERS_A_RUN);
}
