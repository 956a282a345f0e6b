import { z } from "zod";
import { viewCheck } from "../checks/check.ts";
import { cancelCheck } from "../checks/end.ts";
import { deleteCheck } from "../checks/expire.ts";
import { listArrivals, listLinks, MOST_LINKS_A_PAGE, waitForEnd } from "../checks/read.ts";
import { listChecks } from "../checks/summaries.ts";
import { CheckView, LinkView } from "../contract/checks.ts";
import { FOR_SITES } from "./auth.ts";
import { FOR_READERS, ownCheck, readableCheck } from "./check-access.ts";
import { VerdictFilter, WaitMs } from "./fields.ts";
import { cursorParameter, limitParameter, pageOf, readPage, TimeCursor, toPage } from "./paging.ts";
import { defineRoute } from "./route.ts";
import { createRouter, IdParams, jsonReply } from "./router.ts";

export const checks = createRouter();

const tags = ["Checks"];

checks.openapi(
  defineRoute({
    method: "get",
    path: "/v1/checks",
    operationId: "checks.list",
    summary: "List your checks, newest first",
    tags,
    ...FOR_SITES,
    request: {
      query: z.object({ limit: limitParameter(100), cursor: TimeCursor }),
    },
    responses: { 200: jsonReply("A page of checks.", pageOf(CheckView)) },
  }),
  async (c) => {
    const { items, next } = await readPage(
      c.req.valid("query"),
      (range) => listChecks(c.env.DB, c.var.account.id, range, c.var.account.key),
      (check) => [check.createdAt, check.id],
    );
    return c.json({ items: items.map((check) => viewCheck(check, Date.now())), next }, 200);
  },
);

checks.openapi(
  defineRoute({
    method: "get",
    path: "/v1/checks/{id}",
    operationId: "checks.get",
    summary: "Read a check's state and counts",
    tags,
    ...FOR_READERS,
    request: { params: IdParams, query: z.object({ wait: WaitMs.describe("Seconds to wait for the check to end.") }) },
    responses: { 200: jsonReply("The check.", CheckView) },
  }),
  async (c) => {
    const check = await readableCheck(c, c.req.valid("param").id);
    return c.json(viewCheck(await waitForEnd(c.env, check, c.req.valid("query").wait), Date.now()), 200);
  },
);

checks.openapi(
  defineRoute({
    method: "get",
    path: "/v1/checks/{id}/results",
    operationId: "checks.results",
    summary: "Follow a check's results as they come",
    description:
      "Each link comes once, and `next` is null only when the check has ended and all are read. A page can be empty before then. Repairs from `suggest`, and a crawl's further `sources`, are complete only once the check has ended.",
    tags,
    ...FOR_READERS,
    request: {
      params: IdParams,
      query: z.object({
        verdict: VerdictFilter,
        wait: WaitMs.describe("Seconds to wait for a result, if there is no new one."),
        limit: limitParameter(MOST_LINKS_A_PAGE),
        cursor: cursorParameter(z.int().min(0)),
      }),
    },
    responses: { 200: jsonReply("The next results.", pageOf(LinkView)) },
  }),
  async (c) => {
    const check = await readableCheck(c, c.req.valid("param").id);
    const { verdict: verdicts, wait: waitMs, cursor: after, limit } = c.req.valid("query");
    return c.json(toPage(await listArrivals(c.env, check, { verdicts, waitMs, after, limit })), 200);
  },
);

checks.openapi(
  defineRoute({
    method: "get",
    path: "/v1/checks/{id}/links",
    operationId: "checks.links",
    summary: "Read a check's results",
    description:
      "In the order of their URLs. While the check runs, a new one can land before your cursor, so follow its `/results` instead.",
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
    responses: { 200: jsonReply("A page of links.", pageOf(LinkView)) },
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
  defineRoute({
    method: "post",
    path: "/v1/checks/{id}/cancel",
    operationId: "checks.cancel",
    isRepeatable: true,
    summary: "Cancel a check",
    description: "Its requests stop within a second or two, and its results so far are kept.",
    tags,
    ...FOR_SITES,
    request: { params: IdParams },
    responses: { 200: jsonReply("The check. One that had already ended is unchanged.", CheckView) },
  }),
  async (c) => {
    const { id } = await ownCheck(c.env, c.var.account, c.req.valid("param").id);
    await cancelCheck(c.env, id);
    return c.json(viewCheck(await ownCheck(c.env, c.var.account, id), Date.now()), 200);
  },
);

checks.openapi(
  defineRoute({
    method: "delete",
    path: "/v1/checks/{id}",
    operationId: "checks.delete",
    summary: "Delete a check and its results",
    tags,
    ...FOR_SITES,
    request: { params: IdParams },
    responses: { 204: { description: "It is deleted, and its storage is free." } },
  }),
  async (c) => {
    const { id } = await ownCheck(c.env, c.var.account, c.req.valid("param").id);
    await deleteCheck(c.env, id);
    return c.body(null, 204);
  },
);
