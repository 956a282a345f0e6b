import type { Context } from "hono";
import { defineMiddleware } from "hono/handler";
import { timingSafeEqual } from "hono/utils/buffer";
import { type Account, findAccountByKeyHash } from "../accounts/accounts.ts";
import { Problem } from "../contract/problem.ts";
import { sha256 } from "../platform/ids.ts";
import type { ApiEnv } from "./router.ts";

const requireCustomer = defineMiddleware<ApiEnv & { Variables: { account: Account } }>(async (c, next) => {
  const account = await findCustomer(c);
  if (!account) throw keyNeeded();
  c.set("account", account);
  await next();
});

const requireAdmin = defineMiddleware<ApiEnv>(async (c, next) => {
  if (!c.env.ADMIN_TOKEN) throw new Problem("forbidden", "/admin is shut, because no ADMIN_TOKEN is set.");
  if (!(await timingSafeEqual(bearerOf(c) ?? "", c.env.ADMIN_TOKEN))) {
    throw new Problem("unauthorized", "Authorization: this is not the admin token.");
  }
  await next();
});

/** Spread one of these into a route: it both enforces the key and documents it. */
export const FOR_CUSTOMERS = { middleware: requireCustomer, security: [{ apiKey: [] }] };
export const FOR_OPERATOR = { middleware: requireAdmin, security: [{ adminToken: [] }], tags: ["Operator"] };

export function keyNeeded(): Problem {
  return new Problem("unauthorized", "Authorization: send your key as `Authorization: Bearer dk_…`.");
}

/** Null when no key was sent. A key that is sent must be a good one. */
export async function findCustomer(c: Context): Promise<Account | null> {
  const key = bearerOf(c);
  if (key === null) return null;
  const account = await findAccountByKeyHash(c.env.DB, await sha256(key));
  if (!account) throw new Problem("unauthorized", "Authorization: this key is not known, or was revoked.");
  if (account.isSuspended) throw new Problem("forbidden", "This account is suspended. Write to the operator.");
  return account;
}

function bearerOf(c: Context): string | null {
  const header = c.req.header("authorization");
  if (header === undefined) return null;
  const key = /^bearer\s+(\S+)$/i.exec(header.trim())?.[1];
  if (key === undefined) throw keyNeeded();
  return key;
}
