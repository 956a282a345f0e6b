import { z } from "zod";
import { claimFor } from "../accounts/key-limits.ts";
import { MonitorView, SCHEDULES } from "../contract/monitors.ts";
import { changeMonitor, createMonitor, deleteMonitor, renewReportToken, runMonitor } from "../monitors/manage.ts";
import { listMonitors, viewMonitor } from "../monitors/monitor.ts";
import { exactlyOne, SUBJECT_FIELDS, subjectsIn, TERMS_FIELDS, WatchedUrls } from "./check-input.ts";
import { Metadata, Name, word } from "./fields.ts";
import { MONITOR_ROUTE, ownMonitor, showMonitor } from "./monitor-access.ts";
import { limitParameter, pageOf, readPage, TimeCursor } from "./paging.ts";
import { defineRoute } from "./route.ts";
import { createRouter, IdParams, jsonBody, jsonReply } from "./router.ts";

export const monitors = createRouter();

const { depth, exclude, suggest, maxPages } = TERMS_FIELDS;
const Schedule = word(SCHEDULES).describe("How often the source is read. For a page, `daily` needs proof of control.");

const NewMonitor = z.strictObject({
  name: Name.optional(),
  page: SUBJECT_FIELDS.page.describe("Watches the links on this page."),
  urls: WatchedUrls.optional().describe("Watches these links. The list can be empty, and changed later."),
  site: SUBJECT_FIELDS.site.describe("Watches the links on this site. Needs proof of control."),
  schedule: Schedule.default("weekly"),
  depth,
  exclude,
  suggest,
  maxPages,
  metadata: Metadata.optional(),
});

const Changes = z
  .strictObject({
    name: Name,
    schedule: Schedule,
    depth: depth.unwrap(),
    exclude: exclude.unwrap(),
    suggest: suggest.unwrap(),
    maxPages,
    metadata: Metadata.describe("Replaces all of it."),
    paused: z.boolean(),
  })
  .partial();

monitors.openapi(
  defineRoute({
    method: "post",
    path: "/v1/monitors",
    operationId: "monitors.create",
    problems: ["proof-needed", "conflict", "over-limit"],
    summary: "Create a monitor",
    description:
      "Give one of `page`, `urls` and `site`. The first run starts at once. A page or site that you watch already is refused.",
    ...MONITOR_ROUTE,
    request: { body: jsonBody(NewMonitor.meta({ example: { page: "https://example.org/" } })) },
    responses: { 201: jsonReply("The monitor.", MonitorView) },
  }),
  async (c) => {
    const { name, page, urls, site, schedule, metadata, ...asked } = c.req.valid("json");
    const subject = exactlyOne(subjectsIn({ page, urls, site }));
    const terms = { ...asked, ...claimFor(c.var.account.key, subject) };
    const id = await createMonitor(c.env, c.var.account, { name, subject, terms, schedule, metadata });
    return c.json(await showMonitor(c.env, c.var.account, id), 201, { location: `/v1/monitors/${id}` });
  },
);

monitors.openapi(
  defineRoute({
    method: "get",
    path: "/v1/monitors",
    operationId: "monitors.list",
    summary: "List your monitors, oldest first",
    ...MONITOR_ROUTE,
    request: {
      query: z.object({ limit: limitParameter(100), cursor: TimeCursor }),
    },
    responses: { 200: jsonReply("A page of monitors.", pageOf(MonitorView)) },
  }),
  async (c) => {
    const { items, next } = await readPage(
      c.req.valid("query"),
      (range) => listMonitors(c.env, c.var.account.id, range, c.var.account.key),
      (monitor) => [monitor.createdAt, monitor.id],
    );
    return c.json({ items: items.map((monitor) => viewMonitor(monitor, c.env.PUBLIC_URL)), next }, 200);
  },
);

monitors.openapi(
  defineRoute({
    method: "get",
    path: "/v1/monitors/{id}",
    operationId: "monitors.get",
    summary: "Read a monitor's state and counts",
    ...MONITOR_ROUTE,
    request: { params: IdParams },
    responses: { 200: jsonReply("The monitor.", MonitorView) },
  }),
  async (c) => c.json(await showMonitor(c.env, c.var.account, c.req.valid("param").id), 200),
);

monitors.openapi(
  defineRoute({
    method: "patch",
    path: "/v1/monitors/{id}",
    operationId: "monitors.update",
    problems: ["proof-needed"],
    summary: "Change a monitor",
    description: "Its source is fixed. `exclude` holds at once, and the other terms from each link's next test on.",
    ...MONITOR_ROUTE,
    request: { params: IdParams, body: jsonBody(Changes.meta({ example: { schedule: "monthly" } })) },
    responses: { 200: jsonReply("The monitor.", MonitorView) },
  }),
  async (c) => {
    const monitor = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    await changeMonitor(c.env, monitor, c.req.valid("json"));
    return c.json(await showMonitor(c.env, c.var.account, monitor.id), 200);
  },
);

monitors.openapi(
  defineRoute({
    method: "post",
    path: "/v1/monitors/{id}/run",
    operationId: "monitors.run",
    problems: ["proof-needed", "conflict", "over-limit"],
    summary: "Run a monitor now",
    description:
      "Reads the source and tests the links on your own hosts. Other links keep their own schedule. A run that is asked for during a run follows it.",
    ...MONITOR_ROUTE,
    request: { params: IdParams },
    responses: { 202: jsonReply("The monitor.", MonitorView) },
  }),
  async (c) => {
    const monitor = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    await runMonitor(c.env, monitor);
    return c.json(await showMonitor(c.env, c.var.account, monitor.id), 202);
  },
);

monitors.openapi(
  defineRoute({
    method: "post",
    path: "/v1/monitors/{id}/report-url",
    operationId: "monitors.renewReportUrl",
    summary: "Give a monitor's report a new address",
    description: "The old address stops working at once. The badge keeps its own.",
    ...MONITOR_ROUTE,
    request: { params: IdParams },
    responses: { 200: jsonReply("The monitor, with its new `reportUrl`.", MonitorView) },
  }),
  async (c) => {
    const { id } = await ownMonitor(c.env, c.var.account, c.req.valid("param").id);
    await renewReportToken(c.env.DB, id);
    return c.json(await showMonitor(c.env, c.var.account, id), 200);
  },
);

monitors.openapi(
  defineRoute({
    method: "delete",
    path: "/v1/monitors/{id}",
    operationId: "monitors.delete",
    summary: "Delete a monitor and its history",
    ...MONITOR_ROUTE,
    request: { params: IdParams },
    responses: { 204: { description: "It is deleted, and its links are no longer requested for you." } },
  }),
  async (c) => {
    await deleteMonitor(c.env, await ownMonitor(c.env, c.var.account, c.req.valid("param").id));
    return c.body(null, 204);
  },
);
