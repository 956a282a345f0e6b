import { z } from "zod";
import { changeAccount, createAccount, listAccounts, requireAccount } from "../../accounts/accounts.ts";
import { createKey, replaceKeys } from "../../accounts/keys.ts";
import { putOnPlan, requirePlan } from "../../accounts/plans.ts";
import { cancelSuspendedChecks } from "../../checks/end.ts";
import { AccountView } from "../../contract/accounts.ts";
import { log } from "../../platform/log.ts";
import { appointOwner } from "../../teams/members.ts";
import { UserAddress } from "../../teams/users.ts";
import { viewAccount } from "../account.ts";
import { FOR_OPERATOR } from "../auth.ts";
import { Name } from "../fields.ts";
import { pageOf, readPage, TimeCursor } from "../paging.ts";
import { defineRoute } from "../route.ts";
import { createRouter, IdParams, jsonBody, jsonReply } from "../router.ts";
import { limit, PlanName } from "./fields.ts";

export const adminAccounts = createRouter();

const Quotas = z.strictObject({ dailyLinks: z.int().min(0), storedLinks: z.int().min(0) }).partial();
const NEW_KEY = jsonReply("`apiKey` is shown only this once.", z.object({ id: z.string(), apiKey: z.string() }));

adminAccounts.openapi(
  defineRoute({
    method: "post",
    path: "/admin/accounts",
    operationId: "admin.accounts.create",
    summary: "Create an account",
    ...FOR_OPERATOR,
    request: { body: jsonBody(z.strictObject({ name: Name, quotas: Quotas.optional() })) },
    responses: { 201: NEW_KEY },
  }),
  async (c) => {
    const { name, quotas } = c.req.valid("json");
    const { id, key } = await createAccount(c.env.DB, name, quotas);
    return c.json({ id, apiKey: key.secret }, 201);
  },
);

adminAccounts.openapi(
  defineRoute({
    method: "get",
    path: "/admin/accounts",
    operationId: "admin.accounts.list",
    summary: "List accounts",
    ...FOR_OPERATOR,
    request: { query: z.object({ limit, cursor: TimeCursor }) },
    responses: { 200: jsonReply("Oldest first.", pageOf(AccountView)) },
  }),
  async (c) => {
    const { items, next } = await readPage(
      c.req.valid("query"),
      (range) => listAccounts(c.env.DB, range),
      ({ createdAt, id }) => [createdAt, id],
    );
    return c.json({ items: items.map(viewAccount), next }, 200);
  },
);

adminAccounts.openapi(
  defineRoute({
    method: "patch",
    path: "/admin/accounts/{id}",
    operationId: "admin.accounts.update",
    summary: "Change or suspend an account",
    description:
      "A plan sets the quotas, unless they are given too. A suspended account's keys are refused, and its running checks are cancelled. Its data is kept.",
    ...FOR_OPERATOR,
    request: {
      params: IdParams,
      body: jsonBody(
        z
          .strictObject({ name: Name, plan: PlanName, quotas: Quotas, suspended: z.boolean() })
          .partial()
          .meta({ example: { quotas: { dailyLinks: 500_000 } } }),
      ),
    },
    responses: { 200: jsonReply("The account as it is now.", AccountView) },
  }),
  async (c) => {
    const { suspended, plan, ...changes } = c.req.valid("json");
    const { id } = await requireAccount(c.env.DB, c.req.valid("param").id);
    if (plan) await putOnPlan(c.env.DB, id, await requirePlan(c.env.DB, plan));
    const account = await changeAccount(c.env.DB, id, { ...changes, isSuspended: suspended });
    log("account-changed", { account: account.id, suspended, plan, ...changes.quotas });
    if (suspended) await cancelSuspendedChecks(c.env);
    return c.json(viewAccount(account), 200);
  },
);

adminAccounts.openapi(
  defineRoute({
    method: "post",
    path: "/admin/accounts/{id}/keys",
    operationId: "admin.accounts.issueKey",
    problems: ["conflict"],
    summary: "Issue a key to an account",
    ...FOR_OPERATOR,
    request: {
      params: IdParams,
      body: jsonBody(
        z.strictObject({ name: Name.default("issued by the operator"), revokeOthers: z.boolean().default(false) }),
      ),
    },
    responses: { 201: NEW_KEY },
  }),
  async (c) => {
    const { name, revokeOthers } = c.req.valid("json");
    const account = await requireAccount(c.env.DB, c.req.valid("param").id);
    const key = await (revokeOthers ? replaceKeys : createKey)(c.env.DB, account.id, name);
    log("key-issued", { account: account.id, key: key.id, revokeOthers });
    return c.json({ id: key.id, apiKey: key.secret }, 201);
  },
);

adminAccounts.openapi(
  defineRoute({
    method: "post",
    path: "/admin/accounts/{id}/owners",
    operationId: "admin.accounts.addOwner",
    summary: "Give an account an owner",
    description: "The address can then sign in at /signin, also where sign-up is closed. It gets a mail that says so.",
    ...FOR_OPERATOR,
    request: {
      params: IdParams,
      body: jsonBody(z.strictObject({ email: UserAddress }).meta({ example: { email: "owner@example.org" } })),
    },
    responses: { 201: jsonReply("The new owner.", z.object({ email: z.string() })) },
  }),
  async (c) => {
    const { email } = c.req.valid("json");
    const { id } = await requireAccount(c.env.DB, c.req.valid("param").id);
    await appointOwner(c.env, id, email);
    log("owner-appointed", { account: id });
    return c.json({ email }, 201);
  },
);
