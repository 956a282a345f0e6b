import { z } from "zod";
import { exportPlaces, listPlaces } from "../checks/places.ts";
import { CheckPageView } from "../contract/checks.ts";
import { fromTyped } from "../rules/address/address.ts";
import { FOR_READERS, readableCheck } from "./check-access.ts";
import { optionalParameter, VerdictFilter } from "./fields.ts";
import { cursorParameter, limitParameter, pageOf, toPage } from "./paging.ts";
import { defineRoute } from "./route.ts";
import { createRouter, IdParams, jsonReply } from "./router.ts";

export const checkPlaces = createRouter();

checkPlaces.openapi(
  defineRoute({
    method: "get",
    path: "/v1/checks/{id}/pages",
    operationId: "checks.pages",
    summary: "Read a check's results page by page",
    description:
      "Each page that holds such a link, with every place. Fewer than `limit` can come although more follow.",
    tags: ["Checks"],
    ...FOR_READERS,
    request: {
      params: IdParams,
      query: z.object({
        verdict: VerdictFilter,
        url: optionalParameter(z.string().transform(fromTyped)).describe("Only this link."),
        limit: limitParameter(100),
        cursor: cursorParameter(z.int()),
      }),
    },
    responses: {
      200: jsonReply("Some pages, in the order in which they were read.", pageOf(CheckPageView)),
    },
  }),
  async (c) => {
    const check = await readableCheck(c, c.req.valid("param").id);
    const { verdict: verdicts, cursor: after, ...query } = c.req.valid("query");
    return c.json(toPage(await listPlaces(c.env, check, { ...query, verdicts, after })), 200);
  },
);

checkPlaces.openapi(
  defineRoute({
    method: "get",
    path: "/v1/checks/{id}/places",
    operationId: "checks.exportPlaces",
    summary: "Download every place of a check's links as CSV",
    tags: ["Checks"],
    ...FOR_READERS,
    request: { params: IdParams, query: z.object({ verdict: VerdictFilter }) },
    responses: { 200: { description: "A row for each place.", content: { "text/csv": { schema: {} } } } },
  }),
  async (c) => exportPlaces(c.env, await readableCheck(c, c.req.valid("param").id), c.req.valid("query").verdict),
);
