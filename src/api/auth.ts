import type { Context, MiddlewareHandler } from "hono";
import { defineMiddleware } from "hono/handler";
import { timingSafeEqual } from "hono/utils/buffer";
import { type Customer, findCustomerByKeyHash } from "../accounts/accounts.ts";
import { Problem } from "../contract/problem.ts";
import { sha256 } from "../platform/ids.ts";
import type { ApiEnv } from "./router.ts";

/** For code that also serves visitors and the operator. */
export type CallerEnv = ApiEnv & { Variables: { account?: Customer } };

interface Access {
  middleware: MiddlewareHandler<ApiEnv & { Variables: { account: Customer } }>;
  security: { apiKey: string[] }[];
  "x-takes-site-keys": boolean;
}

function forCustomers({ takesSiteKeys = false, onlyReads = false }): Access {
  return {
    security: [{ apiKey: [] }],
    "x-takes-site-keys": takesSiteKeys,
    middleware: async (c, next) => {
      const account = await findCustomer(c);
      if (!account) throw keyNeeded();
      const { isReadOnly, site } = account.key;
      if (isReadOnly && !onlyReads && !["GET", "HEAD"].includes(c.req.method)) {
        throw new Problem("forbidden", "This key is read-only.");
      }
      if (site !== null && !takesSiteKeys) {
        throw new Problem("forbidden", `This key is limited to ${site}, and this request is about the whole account.`);
      }
      await next();
    },
  };
}

const requireAdmin = defineMiddleware<ApiEnv>(async (c, next) => {
  if (!c.env.ADMIN_TOKEN) throw new Problem("forbidden", "/admin is shut, because no ADMIN_TOKEN is set.");
  if (!(await timingSafeEqual(bearerOf(c) ?? "", c.env.ADMIN_TOKEN))) {
    throw new Problem("unauthorized", "Authorization: this is not the admin token.");
  }
  await next();
});

/** Spread one of these into a route: it both enforces the key and documents it. */
export const FOR_CUSTOMERS = forCustomers({});
/** Also for a key that is limited to a site. The handler must keep to what that key reaches. */
export const FOR_SITES = forCustomers({ takesSiteKeys: true });
/** The same for a POST that changes nothing. */
export const FOR_LOOKUPS = forCustomers({ takesSiteKeys: true, onlyReads: true });
export const FOR_OPERATOR = { middleware: requireAdmin, security: [{ adminToken: [] }], tags: ["Operator"] };

export function keyNeeded(): Problem {
  return new Problem("unauthorized", "Authorization: send your key as `Authorization: Bearer dk_…`.");
}

/** Null when no key was sent. A key that is sent must be a good one. */
export async function findCustomer(c: Context): Promise<Customer | null> {
  const key = bearerOf(c);
  if (key === null) return null;
  const account = await findCustomerByKeyHash(c.env.DB, await sha256(key));
  if (!account) throw new Problem("unauthorized", "Authorization: this key is not known, or was revoked.");
  if (account.isSuspended) throw new Problem("forbidden", "This account is suspended. Write to the operator.");
  c.set("account", account);
  return account;
}

function bearerOf(c: Context): string | null {
  const header = c.req.header("authorization");
  if (header === undefined) return null;
  const key = /^bearer\s+(\S+)$/i.exec(header.trim())?.[1];
  if (key === undefined) throw keyNeeded();
  return key;
}
