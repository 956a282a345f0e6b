import { createRoute } from "@hono/zod-openapi";
import type { Context } from "hono";
import { z } from "zod";
import { type Account, requireQuota } from "../accounts/accounts.ts";
import { type Check, type Terms, viewCheck } from "../checks/check.ts";
import { cancelCheck } from "../checks/end.ts";
import { deleteCheck } from "../checks/expire.ts";
import { findCheck, listLinks, MOST_LINKS_A_PAGE } from "../checks/read.ts";
import { findRepeat, type Subject, startCheck } from "../checks/start.ts";
import { listChecks } from "../checks/summaries.ts";
import { CheckView, LinkView } from "../contract/checks.ts";
import { Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { sha256 } from "../platform/ids.ts";
import { requireProof } from "../proofs/proven.ts";
import { FOR_CUSTOMERS, findCustomer, keyNeeded } from "./auth.ts";
import { SUBJECT_FIELDS, TERMS_FIELDS, toSubject } from "./check-input.ts";
import { VerdictFilter } from "./fields.ts";
import { cursorParameter, limitParameter, pageOf, readPage, TimeCursor } from "./paging.ts";
import { type ApiEnv, createRouter, IdParams, jsonBody, jsonReply, REFUSALS } from "./router.ts";

export const checks = createRouter();

const tags = ["Checks"];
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

/** Keys outlive releases, so the hash must not follow the default depth, or anything else that we derive. */
function hashRequest(subject: Subject, terms: Terms, { depth }: { depth?: unknown }): Promise<string> {
  const asked = { ...subject, isSchemeGuessed: undefined };
  return sha256(JSON.stringify([asked, { ...terms, depth: depth ? terms.depth : "status" }]));
}

function noSuchCheck(): Problem {
  return new Problem("not-found", "You have no check with this id. It may have expired.");
}

checks.openapi(
  createRoute({
    method: "post",
    path: "/v1/checks",
    summary: "Start a check",
    description: "Give one of `page`, `urls` and `site`. Then read the check until its `state` is not `running`.",
    tags,
    ...FOR_CUSTOMERS,
    request: {
      headers: z.object({
        "idempotency-key": z
          .string()
          .min(1)
          .max(255)
          .optional()
          .describe("A repeat returns the first request's check."),
      }),
      body: jsonBody(
        z.strictObject({ ...SUBJECT_FIELDS, ...TERMS_FIELDS }).meta({ example: { page: "https://example.org/" } }),
      ),
    },
    responses: { 202: jsonReply("The check has started.", z.object({ id: z.string() })), ...REFUSALS },
  }),
  async (c) => {
    const { account } = c.var;
    const { page, urls, site, ...terms } = c.req.valid("json");
    const subject = toSubject({ page, urls, site });
    const key = c.req.valid("header")["idempotency-key"];
    const idempotency =
      key === undefined ? undefined : { key, requestHash: await hashRequest(subject, terms, await c.req.json()) };
    let id = idempotency && (await findRepeat(c.env.DB, account.id, idempotency));
    if (!id) {
      if (subject.kind === "site") await requireProof(c.env, account.id, subject.target);
      requireQuota(account, urls ? new Set(urls.map((link) => link.url)).size : 1, Date.now());
      id = await startCheck(c.env, { accountId: account.id, subject, terms, idempotency });
    }
    return c.json({ id }, 202, { location: `/v1/checks/${id}` });
  },
);

checks.openapi(
  createRoute({
    method: "get",
    path: "/v1/checks",
    summary: "List your checks, newest first",
    tags,
    ...FOR_CUSTOMERS,
    request: {
      query: z.object({ limit: limitParameter(100), cursor: TimeCursor }),
    },
    responses: { 200: jsonReply("A page of checks.", pageOf(CheckView)), ...REFUSALS },
  }),
  async (c) => {
    const { items, next } = await readPage(
      c.req.valid("query"),
      (range) => listChecks(c.env.DB, c.var.account.id, range),
      (check) => [check.createdAt, check.id],
    );
    return c.json({ items: items.map((check) => viewCheck(check, Date.now())), next }, 200);
  },
);

checks.openapi(
  createRoute({
    method: "get",
    path: "/v1/checks/{id}",
    summary: "Read a check's state and counts",
    tags,
    ...FOR_READERS,
    request: { params: IdParams },
    responses: { 200: jsonReply("The check.", CheckView), ...REFUSALS },
  }),
  async (c) => c.json(viewCheck(await readableCheck(c, c.req.valid("param").id), Date.now()), 200),
);

checks.openapi(
  createRoute({
    method: "get",
    path: "/v1/checks/{id}/links",
    summary: "Read a check's results",
    description: "In the order of their URLs. While the check runs, these are the links that have a verdict so far.",
    tags,
    ...FOR_READERS,
    request: {
      params: IdParams,
      query: z.object({
        verdict: VerdictFilter,
        limit: limitParameter(MOST_LINKS_A_PAGE),
        cursor: cursorParameter(z.string()),
      }),
    },
    responses: { 200: jsonReply("A page of links.", pageOf(LinkView)), ...REFUSALS },
  }),
  async (c) => {
    const check = await readableCheck(c, c.req.valid("param").id);
    const query = c.req.valid("query");
    const page = await readPage(
      query,
      (range) => listLinks(c.env, check, { ...range, verdicts: query.verdict }),
      (link) => link.url,
    );
    return c.json(page, 200);
  },
);

checks.openapi(
  createRoute({
    method: "post",
    path: "/v1/checks/{id}/cancel",
    summary: "Cancel a check",
    description: "Its requests stop within a second or two, and its results so far are kept.",
    tags,
    ...FOR_CUSTOMERS,
    request: { params: IdParams },
    responses: { 200: jsonReply("The check. One that had already ended is unchanged.", CheckView), ...REFUSALS },
  }),
  async (c) => {
    const { id } = await ownCheck(c.env, c.var.account, c.req.valid("param").id);
    await cancelCheck(c.env, id);
    return c.json(viewCheck(await ownCheck(c.env, c.var.account, id), Date.now()), 200);
  },
);

checks.openapi(
  createRoute({
    method: "delete",
    path: "/v1/checks/{id}",
    summary: "Delete a check and its results",
    tags,
    ...FOR_CUSTOMERS,
    request: { params: IdParams },
    responses: { 204: { description: "It is deleted, and its storage is free." }, ...REFUSALS },
  }),
  async (c) => {
    const { id } = await ownCheck(c.env, c.var.account, c.req.valid("param").id);
    await deleteCheck(c.env, id);
    return c.body(null, 204);
  },
);
