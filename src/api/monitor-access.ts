import { z } from "zod";
import type { Account } from "../accounts/accounts.ts";
import type { MonitorView } from "../contract/monitors.ts";
import { Problem } from "../contract/problem.ts";
import { findMonitor, type Monitor, viewMonitor } from "../monitors/monitor.ts";
import type { Env } from "../platform/env.ts";
import { LIMITS } from "../rules/limits.ts";
import { FOR_CUSTOMERS } from "./auth.ts";
import { SUBJECT_FIELDS } from "./check-input.ts";

const Urls = SUBJECT_FIELDS.urls.unwrap();
/** As for a check, except that it can be empty. */
export const LinkList = z.pipe(Urls.in.max(LIMITS.links, `Send at most ${LIMITS.links} URLs at a time.`), Urls.out);

export const MONITOR_ROUTE = { tags: ["Monitors"], ...FOR_CUSTOMERS };

/** Another customer's monitor looks the same as one that does not exist. */
export async function ownMonitor(db: D1Database, account: Account, id: string): Promise<Monitor> {
  const monitor = await findMonitor(db, id);
  if (monitor?.accountId !== account.id) throw new Problem("not-found", "You have no monitor with this id.");
  return monitor;
}

export async function showMonitor(env: Env, account: Account, id: string): Promise<MonitorView> {
  return viewMonitor(await ownMonitor(env.DB, account, id), env.PUBLIC_URL);
}
