import { defineMiddleware } from "hono/handler";
import { type Account, findAccount } from "../accounts/accounts.ts";
import { startOfNextDay } from "../rules/days.ts";
import { SECOND_MS } from "../rules/limits.ts";
import type { CallerEnv } from "./auth.ts";

export const QUOTA_HEADERS: Record<string, { description: string; read(account: Account, now: number): number }> = {
  "Quota-Daily-Limit": { description: "The links that you can check a day.", read: ({ quotas }) => quotas.dailyLinks },
  "Quota-Daily-Remaining": {
    description: "How many of those are left.",
    read: ({ quotas, used }) => Math.max(0, quotas.dailyLinks - used.dailyLinks),
  },
  "Quota-Daily-Reset": {
    description: "Seconds until the next day begins, at midnight UTC.",
    read: (_, now) => Math.ceil((startOfNextDay(now) - now) / SECOND_MS),
  },
  "Quota-Stored-Remaining": {
    description: "How many more links your checks can store.",
    read: ({ quotas, used }) => Math.max(0, quotas.storedLinks - used.storedLinks),
  },
};

/** Every reply to a customer, refusals included, says what is left once the request has had its effect. */
export const tellQuotas = defineMiddleware<CallerEnv>(async (c, next) => {
  await next();
  const { account: before } = c.var;
  if (!before) return;
  const isUnchanged = !c.res.ok || ["GET", "HEAD"].includes(c.req.method);
  // A reply whose work is done must not fail for the sake of a header.
  const account = (isUnchanged ? null : await findAccount(c.env.DB, before.id).catch(() => null)) ?? before;
  for (const [name, { read }] of Object.entries(QUOTA_HEADERS)) c.header(name, String(read(account, Date.now())));
});
