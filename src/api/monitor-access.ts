import { z } from "zod";
import type { Customer } from "../accounts/accounts.ts";
import { reaches } from "../accounts/key-limits.ts";
import { LISTS, type MonitorView } from "../contract/monitors.ts";
import { Problem } from "../contract/problem.ts";
import { findMonitor, type Monitor, viewMonitor } from "../monitors/monitor.ts";
import type { Env } from "../platform/env.ts";
import { fromTyped } from "../rules/address/address.ts";
import { LIMITS } from "../rules/limits.ts";
import { FOR_SITES } from "./auth.ts";
import { optionalParameter, wordsParameter } from "./fields.ts";

export const TypedUrl = z
  .string()
  .max(LIMITS.urlLength + 1)
  .transform(fromTyped);
export const ListFilter = wordsParameter(LISTS).describe("One list, or several with commas between.");
export const Search = optionalParameter(z.string().max(LIMITS.urlLength)).describe(
  "Text to look for, in any letter case. A page of results can be short, so go on until `next` is null.",
);

export const MONITOR_ROUTE = { tags: ["Monitors"], ...FOR_SITES };

/** Another customer's monitor looks the same as one that does not exist. */
export async function ownMonitor(env: Env, account: Customer, id: string): Promise<Monitor> {
  const monitor = await findMonitor(env, id);
  if (monitor?.accountId !== account.id || !reaches(account.key, monitor))
    throw new Problem("not-found", "You have no monitor with this id.");
  return monitor;
}

export async function showMonitor(env: Env, account: Customer, id: string): Promise<MonitorView> {
  return viewMonitor(await ownMonitor(env, account, id), env.PUBLIC_URL);
}
