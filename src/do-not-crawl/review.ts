import { and, desc, eq, getTableColumns, type SQL, sql } from "drizzle-orm";
import type { ReportState } from "../contract/admin.ts";
import { Problem } from "../contract/problem.ts";
import { queueMail, sendMailSoon, takeMailAllowance } from "../mail/outbox.ts";
import type { Env } from "../platform/env.ts";
import { log } from "../platform/log.ts";
import { orm, type Statement, transact } from "../platform/sql.ts";
import { listWholly } from "./entries.ts";
import { changeListings } from "./push.ts";
import { approval, rejection } from "./reporter-mails.ts";
import { reports } from "./tables.ts";

export type Report = Omit<typeof reports.$inferSelect, "digestedAt">;

const { digestedAt: _, ...FIELDS } = getTableColumns(reports);

/** Newest first, from just after the report with `createdAt` and `id`. */
export async function listReports(
  db: D1Database,
  { limit, state, after }: { limit: number; state?: ReportState; after?: [createdAt: number, id: string] },
): Promise<Report[]> {
  return orm(db)
    .select(FIELDS)
    .from(reports)
    .where(and(after && sql`${[reports.createdAt, reports.id]} < ${after}`, state && isInState(state)))
    .orderBy(desc(reports.createdAt), desc(reports.id))
    .limit(limit);
}

export async function countReportsInReview(db: D1Database): Promise<number> {
  return orm(db).$count(reports, isInState("review"));
}

/** Approval lists all that the report asked for. Rejection leaves the list as it is. Both are told to the reporter. */
export async function decideReport(
  env: Env,
  id: string,
  state: "approved" | "rejected",
): Promise<{ report: Report; isMailed: boolean }> {
  const { DB: db } = env;
  const report = await requireInReview(db, id);
  const { host, email } = report;
  const handledAt = Date.now();
  const statements: Statement[] = [orm(db).update(reports).set({ state, handledAt }).where(eq(reports.id, id))];
  const isMailed = email !== null && (await takeMailAllowance(db, email));
  const write = state === "approved" ? approval : rejection;
  if (isMailed) statements.push(queueMail(db, { to: email, ...write(env.PUBLIC_URL, report) }));
  try {
    if (state === "rejected") await transact(db, statements);
    else await changeListings(env, host, [...statements, ...listWholly(db, host, { reportId: id })]);
  } catch (error) {
    // Of two decisions that race, a trigger undoes the later one's whole transaction.
    await requireInReview(db, id);
    throw error;
  }
  log("report-decided", { id, host, state });
  if (isMailed) await sendMailSoon(env);
  return { report: { ...report, state, handledAt }, isMailed };
}

async function requireInReview(db: D1Database, id: string): Promise<Report> {
  const report = await orm(db).select(FIELDS).from(reports).where(eq(reports.id, id)).get();
  if (!report) throw new Problem("not-found", "There is no report with this id.");
  if (report.state === "review") return report;
  throw new Problem("conflict", `This report is ${report.state} already. To change the list, add or lift an entry.`);
}

/** Spelled out, so that SQLite uses the partial index. */
function isInState(state: ReportState): SQL {
  return eq(reports.state, state).inlineParams();
}
