import { z } from "zod";
import { MOST_LINKS_A_PAGE } from "../checks/read.ts";
import { LinkView } from "../contract/checks.ts";
import {
  LinkHealthView,
  MONITOR_LIMITS,
  MonitorEventView,
  MonitorView,
  TrendDayView,
  WatchedLinkView,
} from "../contract/monitors.ts";
import { Problem } from "../contract/problem.ts";
import { findLinkHealth } from "../monitors/health-records.ts";
import { editList } from "../monitors/manage.ts";
import { monitorOwner } from "../monitors/owner.ts";
import { listTrends } from "../monitors/trend.ts";
import { fromTyped } from "../rules/address/address.ts";
import { HEALTH_STATES } from "../rules/verdict/health.ts";
import { FOR_LOOKUPS } from "./auth.ts";
import { WatchedUrls } from "./check-input.ts";
import { Flag, optionalParameter, VerdictFilter, wordsParameter } from "./fields.ts";
import { ListFilter, MONITOR_ROUTE, ownMonitor, Search, showMonitor, TypedUrl } from "./monitor-access.ts";
import { limitParameter, pageOf, SliceCursor, toPage } from "./paging.ts";
import { defineRoute } from "./route.ts";
import { createRouter, IdParams, jsonBody, jsonReply } from "./router.ts";

export const monitorLinks = createRouter();

const HealthFilter = wordsParameter(HEALTH_STATES).describe("One health, or several with commas between.");

monitorLinks.openapi(
  defineRoute({
    method: "get",
    path: "/v1/monitors/{id}/links",
    operationId: "monitors.links",
    summary: "Read a monitor's links, in the order of their URLs",
    ...MONITOR_ROUTE,
    request: {
      params: IdParams,
      query: z.object({
        list: ListFilter,
        health: HealthFilter,
        verdict: VerdictFilter,
        dismissed: Flag.describe("`false` leaves dismissed links out."),
        suggestion: optionalParameter(LinkView.shape.suggestions.element.shape.kind).describe(
          "Only the links with a suggestion of this kind, such as `moved`.",
        ),
        search: Search,
        page: optionalParameter(TypedUrl).describe("Only the links on this page, each with its places there."),
        documentId: optionalParameter(z.string()).describe("Likewise, for a document that you pushed."),
        limit: limitParameter(MOST_LINKS_A_PAGE),
        cursor: SliceCursor,
      }),
    },
    responses: { 200: jsonReply("A page of links.", pageOf(WatchedLinkView)) },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    const { list: lists, verdict: verdicts, cursor: after, ...query } = c.req.valid("query");
    return c.json(toPage(await monitorOwner(c.env, id).listLinks({ ...query, lists, verdicts, after })), 200);
  },
);

monitorLinks.openapi(
  defineRoute({
    method: "post",
    path: "/v1/monitors/{id}/links",
    operationId: "monitors.editLinks",
    isRepeatable: true,
    problems: ["conflict", "over-limit"],
    summary: "Add links to a list, or remove some",
    description: "Safe to repeat: a link that is already watched keeps its history.",
    ...MONITOR_ROUTE,
    request: {
      params: IdParams,
      body: jsonBody(
        z
          .strictObject({ add: WatchedUrls.optional(), remove: WatchedUrls.optional() })
          .meta({ example: { add: ["https://example.org/"] } }),
      ),
    },
    responses: { 200: jsonReply("The monitor.", MonitorView) },
  }),
  async (c) => {
    const { account } = c.var;
    const monitor = await ownMonitor(c.env, account, c.req.valid("param").id);
    const { add = [], remove = [] } = c.req.valid("json");
    await editList(c.env, monitor, { add, remove: remove.map((link) => link.url) });
    return c.json(await showMonitor(c.env, account, monitor.id), 200);
  },
);

monitorLinks.openapi(
  defineRoute({
    method: "post",
    path: "/v1/monitors/{id}/dismissals",
    operationId: "monitors.dismiss",
    isRepeatable: true,
    summary: "Dismiss a link that you know about, or take that back",
    description: "A dismissed link is still tested, but makes no event or notice and counts under no health.",
    ...MONITOR_ROUTE,
    request: {
      params: IdParams,
      body: jsonBody(
        z
          .strictObject({
            url: TypedUrl,
            dismissed: z.boolean().default(true),
            note: z.string().trim().max(MONITOR_LIMITS.noteLength).optional().describe("Why, for your own record."),
          })
          .meta({ example: { url: "https://example.org/gone" } }),
      ),
    },
    responses: { 200: jsonReply("The link.", WatchedLinkView) },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    const { url, ...dismissal } = c.req.valid("json");
    const owner = monitorOwner(c.env, id);
    await owner.dismiss([url], dismissal);
    const link = await owner.findLink(url);
    if (!link) throw new Problem("not-found", "This monitor does not watch that URL.");
    return c.json(link, 200);
  },
);

monitorLinks.openapi(
  defineRoute({
    method: "post",
    path: "/v1/monitors/{id}/rechecks",
    operationId: "monitors.recheck",
    isRepeatable: true,
    summary: "Test some of a monitor's links again now",
    description: "A link's `rechecking` is true until its result has come. Failures still count only 3 days apart.",
    ...MONITOR_ROUTE,
    request: {
      params: IdParams,
      body: jsonBody(
        z
          .strictObject({ urls: z.array(TypedUrl).min(1).max(MONITOR_LIMITS.linksPerAction) })
          .meta({ example: { urls: ["https://example.org/gone"] } }),
      ),
    },
    responses: {
      202: jsonReply("Those of the URLs that it watches.", z.object({ urls: z.array(z.string()) })),
    },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    return c.json({ urls: await monitorOwner(c.env, id).recheck(c.req.valid("json").urls) }, 202);
  },
);

monitorLinks.openapi(
  defineRoute({
    method: "get",
    path: "/v1/monitors/{id}/events",
    operationId: "monitors.events",
    summary: "Read what has changed, newest first",
    ...MONITOR_ROUTE,
    request: {
      params: IdParams,
      query: z.object({
        limit: limitParameter(MOST_LINKS_A_PAGE),
        cursor: SliceCursor,
      }),
    },
    responses: { 200: jsonReply("A page of events.", pageOf(MonitorEventView)) },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    const { limit, cursor: after } = c.req.valid("query");
    return c.json(toPage(await monitorOwner(c.env, id).listEvents({ limit, after })), 200);
  },
);

monitorLinks.openapi(
  defineRoute({
    method: "get",
    path: "/v1/monitors/{id}/trend",
    operationId: "monitors.trend",
    summary: "Read a monitor's counts day by day, oldest first",
    ...MONITOR_ROUTE,
    request: { params: IdParams, query: z.object({ days: limitParameter(MONITOR_LIMITS.keepDays) }) },
    responses: { 200: jsonReply("The days, in UTC.", z.object({ items: z.array(TrendDayView) })) },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    return c.json(
      { items: (await listTrends(c.env.DB, [id], c.req.valid("query").days, Date.now())).get(id) ?? [] },
      200,
    );
  },
);

monitorLinks.openapi(
  defineRoute({
    method: "post",
    path: "/v1/link-health",
    operationId: "monitors.linkHealth",
    isRepeatable: true,
    summary: "Look up the health of links that you watch",
    description: "It makes no request. A link that none of your monitors watches has no health.",
    ...MONITOR_ROUTE,
    ...FOR_LOOKUPS,
    request: {
      body: jsonBody(
        z
          .strictObject({ urls: z.array(z.string()).max(MONITOR_LIMITS.urlsPerHealthQuery) })
          .meta({ example: { urls: ["https://example.org/"] } }),
      ),
    },
    responses: {
      200: jsonReply("Each URL as it was given, in order.", z.object({ items: z.array(LinkHealthView) })),
    },
  }),
  async (c) => {
    const { urls } = c.req.valid("json");
    const known = await findLinkHealth(c.env.DB, c.var.account.id, urls.map(fromTyped), c.var.account.key);
    return c.json(
      { items: urls.map((url) => ({ url, health: null, since: null, ...known.get(fromTyped(url)) })) },
      200,
    );
  },
);
