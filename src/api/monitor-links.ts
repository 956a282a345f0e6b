import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { MOST_LINKS_A_PAGE } from "../checks/read.ts";
import {
  LinkHealthView,
  MONITOR_LIMITS,
  MonitorEventView,
  MonitorView,
  TrendDayView,
  WatchedLinkView,
} from "../contract/monitors.ts";
import { Problem } from "../contract/problem.ts";
import { listEvents } from "../monitors/events.ts";
import { tendMonitor } from "../monitors/tend.ts";
import { listTrend } from "../monitors/trend.ts";
import { editWatchList, setDismissed } from "../monitors/watch-list.ts";
import { findLinkHealth, findWatchedLink, listWatchedLinks } from "../monitors/watched-links.ts";
import { fromTyped } from "../rules/address/address.ts";
import { HEALTH_STATES } from "../rules/verdict/health.ts";
import { optionalParameter, VerdictFilter, wordsParameter } from "./fields.ts";
import { LinkList, MONITOR_ROUTE, ownMonitor, showMonitor } from "./monitor-access.ts";
import { cursorParameter, limitParameter, pageOf, readPage, TimeCursor } from "./paging.ts";
import { createRouter, IdParams, jsonBody, jsonReply, REFUSALS } from "./router.ts";

export const monitorLinks = createRouter();

const HealthFilter = wordsParameter(HEALTH_STATES).describe("One health, or several with commas between.");

monitorLinks.openapi(
  createRoute({
    method: "get",
    path: "/v1/monitors/{id}/links",
    summary: "Read a monitor's links, in the order of their URLs",
    ...MONITOR_ROUTE,
    request: {
      params: IdParams,
      query: z.object({
        health: HealthFilter,
        verdict: VerdictFilter,
        dismissed: optionalParameter(z.stringbool()).describe("`false` leaves dismissed links out."),
        limit: limitParameter(MOST_LINKS_A_PAGE),
        cursor: cursorParameter(z.string()),
      }),
    },
    responses: { 200: jsonReply("A page of links.", pageOf(WatchedLinkView)), ...REFUSALS },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env.DB, c.var.account, c.req.valid("param").id);
    const { health, verdict: verdicts, dismissed, ...paging } = c.req.valid("query");
    const page = await readPage(
      paging,
      (range) => listWatchedLinks(c.env.DB, id, { ...range, health, verdicts, dismissed }),
      (link) => link.url,
    );
    return c.json(page, 200);
  },
);

monitorLinks.openapi(
  createRoute({
    method: "post",
    path: "/v1/monitors/{id}/links",
    summary: "Add links to a list, or remove some",
    description: "Safe to repeat: a link that is already watched keeps its history.",
    ...MONITOR_ROUTE,
    request: {
      params: IdParams,
      body: jsonBody(
        z
          .strictObject({ add: LinkList.optional(), remove: LinkList.optional() })
          .meta({ example: { add: ["https://example.org/"] } }),
      ),
    },
    responses: { 200: jsonReply("The monitor.", MonitorView), ...REFUSALS },
  }),
  async (c) => {
    const { account } = c.var;
    const { id, kind } = await ownMonitor(c.env.DB, account, c.req.valid("param").id);
    if (kind !== "urls") {
      throw new Problem("conflict", `This monitor's links come from its ${kind}. Use exclude, or dismiss a link.`);
    }
    const { add = [], remove = [] } = c.req.valid("json");
    await editWatchList(c.env.DB, account, id, { add, remove: remove.map((link) => link.url) });
    await tendMonitor(c.env, id);
    return c.json(await showMonitor(c.env, account, id), 200);
  },
);

monitorLinks.openapi(
  createRoute({
    method: "post",
    path: "/v1/monitors/{id}/dismissals",
    summary: "Dismiss a link that you know about, or take that back",
    description: "A dismissed link is still tested, but makes no event or notice and counts under no health.",
    ...MONITOR_ROUTE,
    request: {
      params: IdParams,
      body: jsonBody(
        z
          .strictObject({ url: z.string().transform(fromTyped), dismissed: z.boolean().default(true) })
          .meta({ example: { url: "https://example.org/gone" } }),
      ),
    },
    responses: { 200: jsonReply("The link.", WatchedLinkView), ...REFUSALS },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env.DB, c.var.account, c.req.valid("param").id);
    const { url, dismissed } = c.req.valid("json");
    const link = (await setDismissed(c.env.DB, id, url, dismissed)) && (await findWatchedLink(c.env.DB, id, url));
    if (!link) throw new Problem("not-found", "This monitor does not watch that URL.");
    return c.json(link, 200);
  },
);

monitorLinks.openapi(
  createRoute({
    method: "get",
    path: "/v1/monitors/{id}/events",
    summary: "Read what has changed, newest first",
    ...MONITOR_ROUTE,
    request: {
      params: IdParams,
      query: z.object({
        limit: limitParameter(MOST_LINKS_A_PAGE),
        cursor: TimeCursor,
      }),
    },
    responses: { 200: jsonReply("A page of events.", pageOf(MonitorEventView)), ...REFUSALS },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env.DB, c.var.account, c.req.valid("param").id);
    const page = await readPage(
      c.req.valid("query"),
      (range) => listEvents(c.env.DB, id, range),
      (event) => [Date.parse(event.at), event.url],
    );
    return c.json(page, 200);
  },
);

monitorLinks.openapi(
  createRoute({
    method: "get",
    path: "/v1/monitors/{id}/trend",
    summary: "Read a monitor's counts day by day, oldest first",
    ...MONITOR_ROUTE,
    request: { params: IdParams, query: z.object({ days: limitParameter(MONITOR_LIMITS.keepDays) }) },
    responses: { 200: jsonReply("The days, in UTC.", z.object({ items: z.array(TrendDayView) })), ...REFUSALS },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env.DB, c.var.account, c.req.valid("param").id);
    return c.json({ items: await listTrend(c.env.DB, id, c.req.valid("query").days, Date.now()) }, 200);
  },
);

monitorLinks.openapi(
  createRoute({
    method: "post",
    path: "/v1/link-health",
    summary: "Look up the health of links that you watch",
    description: "It makes no request. A link that none of your monitors watches has no health.",
    ...MONITOR_ROUTE,
    request: {
      body: jsonBody(
        z
          .strictObject({ urls: z.array(z.string()).max(MONITOR_LIMITS.urlsPerHealthQuery) })
          .meta({ example: { urls: ["https://example.org/"] } }),
      ),
    },
    responses: {
      200: jsonReply("Each URL as it was given, in order.", z.object({ items: z.array(LinkHealthView) })),
      ...REFUSALS,
    },
  }),
  async (c) => {
    const { urls } = c.req.valid("json");
    const known = await findLinkHealth(c.env.DB, c.var.account.id, urls.map(fromTyped));
    return c.json(
      { items: urls.map((url) => ({ url, health: null, since: null, ...known.get(fromTyped(url)) })) },
      200,
    );
  },
);
