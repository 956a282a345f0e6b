import { z } from "zod";
import { MonitorPageView, PlaceView } from "../contract/monitors.ts";
import { exportPlaces } from "../monitors/export.ts";
import { monitorOwner } from "../monitors/owner.ts";
import { Flag } from "./fields.ts";
import { ListFilter, MONITOR_ROUTE, ownMonitor, Search, TypedUrl } from "./monitor-access.ts";
import { limitParameter, pageOf, SliceCursor, toPage } from "./paging.ts";
import { defineRoute } from "./route.ts";
import { createRouter, IdParams, jsonReply } from "./router.ts";

export const monitorPlaces = createRouter();

monitorPlaces.openapi(
  defineRoute({
    method: "get",
    path: "/v1/monitors/{id}/pages",
    operationId: "monitors.pages",
    summary: "Read a monitor's pages, those with most problems first",
    ...MONITOR_ROUTE,
    request: {
      params: IdParams,
      query: z.object({
        withProblems: Flag.describe("`true` leaves the other pages out."),
        documentsOnly: Flag.describe("`true` gives only the documents that you pushed."),
        search: Search,
        limit: limitParameter(100),
        cursor: SliceCursor,
      }),
    },
    responses: { 200: jsonReply("Some of its pages.", pageOf(MonitorPageView)) },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    const { cursor: after, ...query } = c.req.valid("query");
    return c.json(toPage(await monitorOwner(c.env, id).listPages({ ...query, after })), 200);
  },
);

monitorPlaces.openapi(
  defineRoute({
    method: "get",
    path: "/v1/monitors/{id}/places",
    operationId: "monitors.places",
    summary: "Read every place where one link stands",
    description: "`limit` counts the pages that hold the link.",
    ...MONITOR_ROUTE,
    request: { params: IdParams, query: z.object({ url: TypedUrl, limit: limitParameter(1000), cursor: SliceCursor }) },
    responses: { 200: jsonReply("Some of its places.", pageOf(PlaceView)) },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    const { url, limit, cursor: after } = c.req.valid("query");
    return c.json(toPage(await monitorOwner(c.env, id).listPlaces(url, { limit, after })), 200);
  },
);

monitorPlaces.openapi(
  defineRoute({
    method: "get",
    path: "/v1/monitors/{id}/export",
    operationId: "monitors.export",
    summary: "Download a monitor's links as CSV",
    description: "Problems come first. Each place where a link stands has a row.",
    ...MONITOR_ROUTE,
    request: { params: IdParams, query: z.object({ list: ListFilter, search: Search }) },
    responses: { 200: { description: "The file.", content: { "text/csv": { schema: {} } } } },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    const { list: lists, search } = c.req.valid("query");
    return exportPlaces(c.env, id, { lists, search });
  },
);
