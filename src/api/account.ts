import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import type { Account } from "../accounts/accounts.ts";
import { createKey, type Key, listKeys, revokeKey } from "../accounts/keys.ts";
import { AccountView, KeyView } from "../contract/accounts.ts";
import { timestamp } from "../contract/checks.ts";
import { startOfNextDay } from "../rules/days.ts";
import { FOR_CUSTOMERS } from "./auth.ts";
import { Name } from "./fields.ts";
import { createRouter, IdParams, jsonBody, jsonReply, REFUSALS } from "./router.ts";

export const account = createRouter();

const tags = ["Account"];

export function viewAccount({ id, name, isSuspended, plan, createdAt, quotas, used }: Account): AccountView {
  return {
    id,
    name,
    suspended: isSuspended,
    plan,
    createdAt: timestamp(createdAt),
    dailyLinks: { used: used.dailyLinks, quota: quotas.dailyLinks, resetsAt: timestamp(startOfNextDay(Date.now())) },
    storedLinks: { used: used.storedLinks, quota: quotas.storedLinks },
  };
}

function viewKey({ id, name, ending, createdAt }: Key): KeyView {
  return { id, name, ending, createdAt: timestamp(createdAt) };
}

account.openapi(
  createRoute({
    method: "get",
    path: "/v1/account",
    summary: "Read your quotas and their use",
    tags,
    ...FOR_CUSTOMERS,
    responses: { 200: jsonReply("Your account.", AccountView), ...REFUSALS },
  }),
  (c) => c.json(viewAccount(c.var.account), 200),
);

account.openapi(
  createRoute({
    method: "get",
    path: "/v1/keys",
    summary: "List your keys",
    tags,
    ...FOR_CUSTOMERS,
    responses: {
      200: jsonReply("Your keys, without their secrets.", z.object({ items: z.array(KeyView) })),
      ...REFUSALS,
    },
  }),
  async (c) => c.json({ items: (await listKeys(c.env.DB, c.var.account.id)).map(viewKey) }, 200),
);

account.openapi(
  createRoute({
    method: "post",
    path: "/v1/keys",
    summary: "Create a key",
    tags,
    ...FOR_CUSTOMERS,
    request: { body: jsonBody(z.strictObject({ name: Name })) },
    responses: {
      201: jsonReply("`apiKey` is shown only this once.", KeyView.extend({ apiKey: z.string() })),
      ...REFUSALS,
    },
  }),
  async (c) => {
    const key = await createKey(c.env.DB, c.var.account.id, c.req.valid("json").name);
    return c.json({ ...viewKey(key), apiKey: key.secret }, 201);
  },
);

account.openapi(
  createRoute({
    method: "delete",
    path: "/v1/keys/{id}",
    summary: "Revoke a key",
    tags,
    ...FOR_CUSTOMERS,
    request: { params: IdParams },
    responses: { 204: { description: "The key no longer works." }, ...REFUSALS },
  }),
  async (c) => {
    await revokeKey(c.env.DB, c.var.account.id, c.req.valid("param").id);
    return c.body(null, 204);
  },
);
