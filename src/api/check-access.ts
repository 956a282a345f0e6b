import type { Context } from "hono";
import type { Account } from "../accounts/accounts.ts";
import type { Check } from "../checks/check.ts";
import { findCheck } from "../checks/read.ts";
import { Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { findCustomer, keyNeeded } from "./auth.ts";
import type { ApiEnv } from "./router.ts";

/** A free check is open to whoever has its id. */
export const FOR_READERS = { security: [{ apiKey: [] }, {}] as Record<string, string[]>[] };

/** Another customer's check looks the same as one that does not exist. */
export async function ownCheck(env: Env, account: Account, id: string): Promise<Check> {
  const check = await findCheck(env, id);
  if (check?.accountId !== account.id) throw noSuchCheck();
  return check;
}

export async function readableCheck(c: Context<ApiEnv>, id: string): Promise<Check> {
  const [account, check] = await Promise.all([findCustomer(c), findCheck(c.env, id)]);
  if (check && (check.accountId === null || check.accountId === account?.id)) return check;
  throw account ? noSuchCheck() : keyNeeded();
}

function noSuchCheck(): Problem {
  return new Problem("not-found", "You have no check with this id. It may have expired.");
}
