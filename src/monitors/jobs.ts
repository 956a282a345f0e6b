import { findCheck } from "../checks/check.ts";
import type { Jobs } from "../jobs.ts";
import type { Env } from "../platform/env.ts";
import { reviveLinks } from "./revive.ts";
import { startTrials, tryHost } from "./set-aside.ts";
import { tendMonitor } from "./tend.ts";
import { type Tend, wakeDueMonitors } from "./waking.ts";

export const monitorJobs: Jobs = {
  errands: { trial: tryHost },
  work: { monitor: ({ monitorId }: Tend, env) => tendMonitor(env, monitorId) },
  cron: { "wake-monitors": wakeDueMonitors, "try-set-aside-hosts": startTrials },
  afterCheck,
};

async function afterCheck(env: Env, checkId: string): Promise<void> {
  const check = await findCheck(env.DB, checkId);
  const monitorId = check?.terms.monitorId;
  if (monitorId !== undefined) await tendMonitor(env, monitorId);
  else if (check && check.counts.ok > 0) await reviveLinks(env, check);
}
