import { z } from "zod";
import { ProtectedHostView } from "../../contract/admin.ts";
import { timestamp } from "../../contract/checks.ts";
import {
  listProtectedHosts,
  type ProtectedHost,
  protectHost,
  unprotectHost,
} from "../../do-not-crawl/protected-hosts.ts";
import { requireHost } from "../../do-not-crawl/require-host.ts";
import { FOR_OPERATOR } from "../auth.ts";
import { cursorParameter, pageOf, readPage } from "../paging.ts";
import { defineRoute } from "../route.ts";
import { createRouter, jsonBody, jsonReply } from "../router.ts";
import { HostParams, HostWithNote, limit } from "./fields.ts";

export const adminProtectedHosts = createRouter();

function viewProtectedHost(protectedHost: ProtectedHost): ProtectedHostView {
  return { ...protectedHost, createdAt: timestamp(protectedHost.createdAt) };
}

adminProtectedHosts.openapi(
  defineRoute({
    method: "get",
    path: "/admin/protected-hosts",
    operationId: "admin.protectedHosts.list",
    summary: "List the protected hosts",
    description: "Those that you added. The hosts that the service depends on are always protected.",
    ...FOR_OPERATOR,
    request: { query: z.object({ limit, cursor: cursorParameter(z.string()) }) },
    responses: { 200: jsonReply("In alphabetical order.", pageOf(ProtectedHostView)) },
  }),
  async (c) => {
    const { items, next } = await readPage(
      c.req.valid("query"),
      (range) => listProtectedHosts(c.env.DB, range),
      ({ host }) => host,
    );
    return c.json({ items: items.map(viewProtectedHost), next }, 200);
  },
);

adminProtectedHosts.openapi(
  defineRoute({
    method: "post",
    path: "/admin/protected-hosts",
    operationId: "admin.protectedHosts.create",
    summary: "Protect a host",
    description: "From now on, a report that covers it or a subdomain waits for review. What is listed stays listed.",
    ...FOR_OPERATOR,
    request: { body: jsonBody(HostWithNote) },
    responses: { 201: jsonReply("The host is protected.", ProtectedHostView) },
  }),
  async (c) => {
    const { host, note } = c.req.valid("json");
    return c.json(viewProtectedHost(await protectHost(c.env.DB, requireHost(host), note)), 201);
  },
);

adminProtectedHosts.openapi(
  defineRoute({
    method: "delete",
    path: "/admin/protected-hosts/{host}",
    operationId: "admin.protectedHosts.delete",
    problems: ["conflict"],
    summary: "End a host's protection",
    ...FOR_OPERATOR,
    request: { params: HostParams },
    responses: { 204: { description: "Reports that already wait for review go on waiting." } },
  }),
  async (c) => {
    await unprotectHost(c.env, requireHost(c.req.valid("param").host));
    return c.body(null, 204);
  },
);
