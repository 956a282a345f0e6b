import { accountJobs } from "../src/accounts/jobs.ts";
import { type CheckEnded, markFollowedUp } from "../src/checks/end.ts";
import { checkJobs } from "../src/checks/jobs.ts";
import { doNotCrawlJobs } from "../src/do-not-crawl/jobs.ts";
import { freeCheckJobs } from "../src/free-checks/jobs.ts";
import type { ErrandContext, Jobs, Work } from "../src/jobs.ts";
import { mailJobs } from "../src/mail/jobs.ts";
import { monitorJobs } from "../src/monitors/jobs.ts";
import { noticeJobs } from "../src/notices/jobs.ts";
import type { Env } from "../src/platform/env.ts";
import { logError } from "../src/platform/log.ts";
import type { Errand } from "../src/probe/gate.ts";
import { siteJobs } from "../src/proofs/jobs.ts";
import { repairJobs } from "../src/repairs/jobs.ts";

/** In the order in which their cron jobs run: whoever writes a notice or a mail comes before whoever sends it. */
const CAPABILITIES: Jobs[] = [
  checkJobs,
  { work: { ended: followUp } },
  accountJobs,
  freeCheckJobs,
  doNotCrawlJobs,
  siteJobs,
  repairJobs,
  monitorJobs,
  noticeJobs,
  mailJobs,
];

function find<Table extends "errands" | "work" | "abandoned">(
  table: Table,
  kind: string,
): NonNullable<Jobs[Table]>[string] | undefined {
  return CAPABILITIES.map((jobs) => jobs[table]?.[kind]).find(Boolean) as NonNullable<Jobs[Table]>[string] | undefined;
}

// Each table names the kind that its function takes, which is what the casts below rely on.

export async function runErrand(errand: Errand, context: ErrandContext): Promise<void> {
  const run = find("errands", errand.kind);
  if (!run) throw new Error(`Nothing runs an errand of kind ${errand.kind}.`);
  await run(errand as never, context);
}

export async function runWork(message: Work, env: Env): Promise<void> {
  const run = find("work", message.kind);
  if (!run) throw new Error(`Nothing handles a message of kind ${message.kind}.`);
  await run(message as never, env);
}

export async function abandonWork(message: Work, env: Env): Promise<void> {
  await find("abandoned", message.kind)?.(message as never, env);
}

/** One job's failure does not keep the others from running. */
export async function runCron(env: Env, now: number): Promise<void> {
  for (const [job, run] of CAPABILITIES.flatMap((jobs) => Object.entries(jobs.cron ?? {}))) {
    await run(env, now).catch((error: unknown) => logError("cron-job-failed", error, { job }));
  }
}

async function followUp({ checkId }: CheckEnded, env: Env): Promise<void> {
  for (const { afterCheck } of CAPABILITIES) await afterCheck?.(env, checkId);
  await markFollowedUp(env.DB, checkId);
}
