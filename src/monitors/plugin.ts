import type { Check } from "../checks/check.ts";
import type { CheckPlugin } from "../checks/owner/plugin.ts";
import type { CheckRun } from "../checks/owner/run.ts";
import type { Env } from "../platform/env.ts";
import { findResting } from "./resting.ts";
import { reviveLinks } from "./revive.ts";
import { tendMonitor } from "./tend.ts";

export function monitorPlugin(run: CheckRun): CheckPlugin | null {
  if (run.check.terms.monitorId === undefined) return null;
  return { recall: (urls) => findResting(run.env, run.check, run.proven, urls) };
}

export async function monitorAfterCheck(env: Env, check: Check): Promise<void> {
  const { monitorId } = check.terms;
  if (monitorId !== undefined) await tendMonitor(env, monitorId);
  else if (check.counts.ok > 0) await reviveLinks(env, check);
}
