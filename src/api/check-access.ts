import type { Context } from "hono";
import type { Customer } from "../accounts/accounts.ts";
import { reaches } from "../accounts/key-limits.ts";
import type { Check } from "../checks/check.ts";
import { findCheck } from "../checks/read.ts";
import { Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { findCustomer, keyNeeded } from "./auth.ts";
import type { ApiEnv } from "./router.ts";

/** A free check is open to whoever has its id. */
export const FOR_READERS = { security: [{ apiKey: [] }, {}] as Record<string, string[]>[], "x-takes-site-keys": true };

/** Another customer's check looks the same as one that does not exist. */
export async function ownCheck(env: Env, account: Customer, id: string): Promise<Check> {
  const check = await findCheck(env, id);
  if (!check || !isOpenTo(account, check)) throw noSuchCheck();
  return check;
}

export async function readableCheck(c: Context<ApiEnv>, id: string): Promise<Check> {
  const [account, check] = await Promise.all([findCustomer(c), findCheck(c.env, id)]);
  if (check && (check.accountId === null || (account && isOpenTo(account, check)))) return check;
  throw account ? noSuchCheck() : keyNeeded();
}

function isOpenTo({ id, key }: Customer, check: Check): boolean {
  return check.accountId === id && reaches(key, check);
}

function noSuchCheck(): Problem {
  return new Problem("not-found", "You have no check with this id. It may have expired.");
}
