import { z } from "zod";
import { RewriteView } from "../contract/checks.ts";
import type { Env } from "../platform/env.ts";
import { addPattern, listPatterns, removePattern } from "../repairs/patterns.ts";
import { FOR_CUSTOMERS, FOR_OPERATOR } from "./auth.ts";
import { cursorParameter, limitParameter, type Page, pageOf, readPage } from "./paging.ts";
import { defineRoute } from "./route.ts";
import { createRouter, IdParams, jsonBody, jsonReply } from "./router.ts";

export const rewrites = createRouter();

const Pattern = z
  .strictObject({
    from: z.string().trim().describe("The old address, with up to nine `*` after its host. Its scheme is ignored."),
    to: z.string().trim().describe("The new address. `$1` is what the first `*` matched, and so on."),
  })
  .meta({ example: { from: "example.org/blog/*.html", to: "https://blog.example.org/$1/" } });

const Paging = z.object({ limit: limitParameter(100), cursor: cursorParameter(z.tuple([z.string(), z.string()])) });

const ADD = {
  method: "post",
  request: { body: jsonBody(Pattern) },
  responses: { 201: jsonReply("The pattern. It replaces yours with the same `from`.", RewriteView) },
} as const;
const LIST = {
  method: "get",
  request: { query: Paging },
  responses: { 200: jsonReply("A page of patterns, by host.", pageOf(RewriteView)) },
} as const;
const REMOVE = {
  method: "delete",
  request: { params: IdParams },
  responses: { 204: { description: "It is removed." } },
} as const;

const OWNERS = { tags: ["Rewrites"], ...FOR_CUSTOMERS };

function pageOfPatterns(env: Env, author: string | null, paging: z.infer<typeof Paging>): Promise<Page<RewriteView>> {
  return readPage(
    paging,
    (range) => listPatterns(env, author, range),
    ({ host, id }) => [host, id],
  );
}

rewrites.openapi(
  defineRoute({
    ...ADD,
    ...OWNERS,
    operationId: "rewrites.create",
    problems: ["proof-needed", "over-limit"],
    path: "/v1/rewrites",
    summary: "Say where your site's old addresses have gone",
    description: "Needs proof of the old host. The pattern serves every customer's broken links while the proof lasts.",
  }),
  async (c) => c.json(await addPattern(c.env, c.var.account.id, c.req.valid("json")), 201),
);

rewrites.openapi(
  defineRoute({
    ...LIST,
    ...OWNERS,
    operationId: "rewrites.list",
    path: "/v1/rewrites",
    summary: "List your patterns",
  }),
  async (c) => c.json(await pageOfPatterns(c.env, c.var.account.id, c.req.valid("query")), 200),
);

rewrites.openapi(
  defineRoute({
    ...REMOVE,
    ...OWNERS,
    operationId: "rewrites.delete",
    path: "/v1/rewrites/{id}",
    summary: "Remove a pattern",
  }),
  async (c) => {
    await removePattern(c.env.DB, c.var.account.id, c.req.valid("param").id);
    return c.body(null, 204);
  },
);

rewrites.openapi(
  defineRoute({
    ...ADD,
    ...FOR_OPERATOR,
    operationId: "admin.rewrites.create",
    problems: ["over-limit"],
    path: "/admin/rewrites",
    summary: "Add a pattern for any host",
  }),
  async (c) => c.json(await addPattern(c.env, null, c.req.valid("json")), 201),
);

rewrites.openapi(
  defineRoute({
    ...LIST,
    ...FOR_OPERATOR,
    operationId: "admin.rewrites.list",
    path: "/admin/rewrites",
    summary: "List everyone's patterns",
  }),
  async (c) => c.json(await pageOfPatterns(c.env, null, c.req.valid("query")), 200),
);

rewrites.openapi(
  defineRoute({
    ...REMOVE,
    ...FOR_OPERATOR,
    operationId: "admin.rewrites.delete",
    path: "/admin/rewrites/{id}",
    summary: "Remove anyone's pattern",
  }),
  async (c) => {
    await removePattern(c.env.DB, null, c.req.valid("param").id);
    return c.body(null, 204);
  },
);
