import type { ReportState } from "../contract/admin.ts";
import { Problem } from "../contract/problem.ts";
import { queueMail, sendMailSoon, takeMailAllowance } from "../mail/outbox.ts";
import type { Env } from "../platform/env.ts";
import { log } from "../platform/log.ts";
import { listWholly } from "./entries.ts";
import { approval, rejection } from "./letters.ts";
import { changeListings } from "./push.ts";

export interface Report {
  id: string;
  host: string;
  state: ReportState;
  /** The scopes that were held back for review. */
  held: string[];
  email: string | null;
  message: string | null;
  createdAt: number;
  handledAt: number | null;
}

/** Newest first, from just after the report with `createdAt` and `id`. */
export function listReports(
  db: D1Database,
  { limit, state, after }: { limit: number; state?: ReportState; after?: [createdAt: number, id: string] },
): Promise<Report[]> {
  // SQLite uses a partial index only for a state that is spelled out.
  const ofState = state ? `AND state = '${state}'` : "";
  const where = `(created_at, id) < (?, ?) ${ofState} ORDER BY created_at DESC, id DESC LIMIT ?`;
  return selectReports(db, where, [...(after ?? [Number.MAX_SAFE_INTEGER, ""]), limit]);
}

/** Oldest first. */
export function listUndigestedReports(db: D1Database, limit: number): Promise<Report[]> {
  return selectReports(db, "digested_at IS NULL ORDER BY created_at LIMIT ?", [limit]);
}

export async function countReportsInReview(db: D1Database): Promise<number> {
  return (await db.prepare("SELECT count(*) AS n FROM reports WHERE state = 'review'").first<number>("n")) ?? 0;
}

/** Approval lists all that the report asked for. Rejection leaves the list as it is. Both are told to the reporter. */
export async function decideReport(
  env: Env,
  id: string,
  state: "approved" | "rejected",
): Promise<{ report: Report; isMailed: boolean }> {
  const { DB: db } = env;
  const [report] = await selectReports(db, "id = ?", [id]);
  if (!report) throw new Problem("not-found", "There is no report with this id.");
  if (report.state !== "review") throw notInReview(report.state);
  const { host, email } = report;
  const handledAt = Date.now();
  const statements = [
    db.prepare("UPDATE reports SET state = ?, handled_at = ? WHERE id = ?").bind(state, handledAt, id),
  ];
  const isMailed = email !== null && (await takeMailAllowance(db, email));
  const write = state === "approved" ? approval : rejection;
  if (isMailed) statements.push(queueMail(db, { to: email, ...write(env.PUBLIC_URL, report) }));
  try {
    if (state === "rejected") await db.batch(statements);
    else await changeListings(env, host, [...statements, ...listWholly(db, host, { reportId: id })]);
  } catch (error) {
    throw String(error).includes("report-already-decided") ? notInReview("decided") : error;
  }
  log("report-decided", { id, host, state });
  if (isMailed) await sendMailSoon(env);
  return { report: { ...report, state, handledAt }, isMailed };
}

function notInReview(state: string): Problem {
  return new Problem("conflict", `This report is ${state} already. To change the list, add or lift an entry.`);
}

async function selectReports(db: D1Database, where: string, values: (string | number)[]): Promise<Report[]> {
  const { results } = await db
    .prepare(
      `SELECT id, host, state, held, email, message, created_at AS createdAt, handled_at AS handledAt
       FROM reports WHERE ${where}`,
    )
    .bind(...values)
    .all<Omit<Report, "held"> & { held: string }>();
  return results.map((row) => ({ ...row, held: JSON.parse(row.held) }));
}
