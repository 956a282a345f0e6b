import { z } from "zod";
import type { Account } from "../accounts/accounts.ts";
import { createKey, type Key, listKeys, revokeKey } from "../accounts/keys.ts";
import { AccountView, KeyView } from "../contract/accounts.ts";
import { timestamp } from "../contract/checks.ts";
import { readTypedHost } from "../rules/address/typed-host.ts";
import { startOfNextDay } from "../rules/days.ts";
import { FOR_CUSTOMERS, FOR_SITES } from "./auth.ts";
import { Name, TypedHost } from "./fields.ts";
import { defineRoute } from "./route.ts";
import { createRouter, IdParams, jsonBody, jsonReply } from "./router.ts";

export const account = createRouter();

const tags = ["Account"];

export const KeySite = TypedHost.transform((text, context) => {
  const read = readTypedHost(text);
  if ("host" in read) return read.host.replace(/^www\.(?=.*\.)/, "");
  context.addIssue(read.fault);
  return z.NEVER;
});

const NewKey = z.strictObject({
  name: Name,
  readOnly: z.boolean().default(false).describe("It can read, and look up link health, but start and change nothing."),
  site: KeySite.optional().describe(
    "A host, with or without `www.`. The key reaches only the checks, monitors and proof of that site, and lists made with such a key.",
  ),
});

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

function viewKey({ id, name, ending, isReadOnly, site, createdAt }: Key): KeyView {
  return { id, name, ending, readOnly: isReadOnly, site, createdAt: timestamp(createdAt) };
}

account.openapi(
  defineRoute({
    method: "get",
    path: "/v1/account",
    operationId: "account.get",
    summary: "Read your quotas and their use",
    tags,
    ...FOR_SITES,
    responses: { 200: jsonReply("Your account.", AccountView) },
  }),
  (c) => c.json(viewAccount(c.var.account), 200),
);

account.openapi(
  defineRoute({
    method: "get",
    path: "/v1/keys",
    operationId: "keys.list",
    summary: "List your keys",
    tags,
    ...FOR_CUSTOMERS,
    responses: {
      200: jsonReply("Your keys, without their secrets.", z.object({ items: z.array(KeyView) })),
    },
  }),
  async (c) => c.json({ items: (await listKeys(c.env.DB, c.var.account.id)).map(viewKey) }, 200),
);

account.openapi(
  defineRoute({
    method: "post",
    path: "/v1/keys",
    operationId: "keys.create",
    problems: ["conflict"],
    summary: "Create a key",
    tags,
    ...FOR_CUSTOMERS,
    request: { body: jsonBody(NewKey) },
    responses: {
      201: jsonReply("`apiKey` is shown only this once.", KeyView.extend({ apiKey: z.string() })),
    },
  }),
  async (c) => {
    const { name, readOnly: isReadOnly, site = null } = c.req.valid("json");
    const key = await createKey(c.env.DB, c.var.account.id, name, { isReadOnly, site });
    return c.json({ ...viewKey(key), apiKey: key.secret }, 201);
  },
);

account.openapi(
  defineRoute({
    method: "delete",
    path: "/v1/keys/{id}",
    operationId: "keys.delete",
    problems: ["conflict"],
    summary: "Revoke a key",
    tags,
    ...FOR_CUSTOMERS,
    request: { params: IdParams },
    responses: { 204: { description: "The key no longer works." } },
  }),
  async (c) => {
    await revokeKey(c.env.DB, c.var.account.id, c.req.valid("param").id);
    return c.body(null, 204);
  },
);
