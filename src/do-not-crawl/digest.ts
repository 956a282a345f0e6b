import { inArray, isNull, max } from "drizzle-orm";
import { timestamp } from "../contract/checks.ts";
import { queueMail } from "../mail/outbox.ts";
import { quote } from "../mail/quote.ts";
import type { Env } from "../platform/env.ts";
import { listOf, orm, transact } from "../platform/sql.ts";
import { HOUR_MS } from "../rules/limits.ts";
import { describeScopes } from "./coverage.ts";
import type { Report } from "./review.ts";
import { reports } from "./tables.ts";

const DIGEST_GAP_MS = HOUR_MS;
const REPORTS_A_DIGEST = 100;

/** Tells the operator of every report: in one mail an hour, or sooner when one waits for review or a mail is full. */
export async function queueDigest(env: Env, now: number): Promise<void> {
  const { DB: db } = env;
  const news = await orm(db)
    .select()
    .from(reports)
    .where(isNull(reports.digestedAt))
    .orderBy(reports.createdAt)
    .limit(REPORTS_A_DIGEST);
  if (news.length === 0) return;
  const waiting = news.filter((report) => report.state === "review");
  const [last] = await orm(db)
    .select({ at: max(reports.digestedAt) })
    .from(reports);
  if (waiting.length === 0 && news.length < REPORTS_A_DIGEST && now - (last?.at ?? 0) < DIGEST_GAP_MS) return;

  const ids = news.map((report) => report.id);
  const others = news.filter((report) => report.state !== "review");
  await transact(db, [
    queueMail(db, {
      to: env.OPERATOR_EMAIL,
      subject: `Do-not-crawl reports: ${news.length} new, ${waiting.length} for review`,
      text: `${[...waiting, ...others].map((report) => describe(report, env.PUBLIC_URL)).join("\n\n")}\n`,
      // Overlapping runs that saw the same reports send one mail.
      key: `digest:${ids[0]}:${ids.at(-1)}:${ids.length}`,
    }),
    orm(db)
      .update(reports)
      .set({ digestedAt: now })
      .where(inArray(reports.id, listOf(ids))),
  ]);
}

/** Without the reporter's address, which could not be erased from the operator's mailbox. */
function describe({ id, host, state, held, message, createdAt }: Report, publicUrl: string): string {
  const lines = [
    `${host}: ${state === "review" ? "WAITS FOR REVIEW" : state}`,
    `Filed ${timestamp(createdAt)} as ${id}`,
  ];
  if (state === "review") {
    lines.push(
      `Still open: ${describeScopes(held)}`,
      ...["approve", "reject"].map((verb) => `  doorknock admin reports ${verb} ${id} --api ${publicUrl}`),
    );
  }
  if (message) lines.push("The reporter, whom nobody has verified, wrote:", quote(message));
  return lines.join("\n");
}
