import { MONITOR_LIMITS } from "../contract/monitors.ts";
import type { Env } from "../platform/env.ts";
import { mayCrawl, provenScopes } from "../proofs/proven.ts";
import { runMonitor } from "./manage.ts";
import { listMonitors } from "./monitor.ts";

/** Crawls the account's sites that waited for a proof and now have one. If this is lost, their next run does. */
export async function runNewlyProven(env: Env, accountId: string): Promise<void> {
  const proven = await provenScopes(env.DB, accountId, Date.now());
  for (const monitor of await listMonitors(env, accountId, { limit: MONITOR_LIMITS.monitorsPerAccount })) {
    const { awaitsProof, isPaused, target } = monitor;
    if (awaitsProof && !isPaused && target !== null && mayCrawl(env, proven, target)) await runMonitor(env, monitor);
  }
}
