import { z } from "zod";
import { EntryView } from "../../contract/admin.ts";
import { timestamp } from "../../contract/checks.ts";
import { addEntry, liftEntry, listEntries } from "../../do-not-crawl/entries.ts";
import { pushAllListings } from "../../do-not-crawl/push.ts";
import { requireHost } from "../../do-not-crawl/require-host.ts";
import { FOR_OPERATOR } from "../auth.ts";
import { optionalParameter, TypedHost } from "../fields.ts";
import { cursorParameter, pageOf, readPage } from "../paging.ts";
import { defineRoute } from "../route.ts";
import { createRouter, jsonBody, jsonReply } from "../router.ts";
import { HostParams, HostWithNote, limit } from "./fields.ts";

export const adminEntries = createRouter();

adminEntries.openapi(
  defineRoute({
    method: "get",
    path: "/admin/entries",
    operationId: "admin.entries.list",
    summary: "List the do-not-crawl entries",
    ...FOR_OPERATOR,
    request: {
      query: z.object({
        near: optionalParameter(TypedHost).describe("Only the entries in this host's registrable domain."),
        limit,
        cursor: cursorParameter(z.object({ host: z.string(), spared: z.array(z.string()) })),
      }),
    },
    responses: { 200: jsonReply("In the order of their hosts.", pageOf(EntryView)) },
  }),
  async (c) => {
    const { near, ...paging } = c.req.valid("query");
    const { items, next } = await readPage(
      paging,
      (range) => listEntries(c.env.DB, { ...range, near: near && requireHost(near) }),
      ({ host, spared }) => ({ host, spared }),
    );
    return c.json({ items: items.map((entry) => ({ ...entry, createdAt: timestamp(entry.createdAt) })), next }, 200);
  },
);

adminEntries.openapi(
  defineRoute({
    method: "post",
    path: "/admin/entries",
    operationId: "admin.entries.create",
    summary: "List a host and all its subdomains",
    description: "Nothing is held for review, and no mail is sent.",
    ...FOR_OPERATOR,
    request: { body: jsonBody(HostWithNote) },
    responses: { 201: jsonReply("The host, as it was understood.", z.object({ host: z.string() })) },
  }),
  async (c) => {
    const { host: typed, note } = c.req.valid("json");
    const host = requireHost(typed);
    await addEntry(c.env, host, note);
    return c.json({ host }, 201);
  },
);

adminEntries.openapi(
  defineRoute({
    method: "delete",
    path: "/admin/entries/{host}",
    operationId: "admin.entries.delete",
    summary: "Lift a host's entries",
    description: "Entries for the hosts above and under it stay.",
    ...FOR_OPERATOR,
    request: { params: HostParams },
    responses: {
      200: jsonReply(
        "`listedBy` names the hosts above it whose entries still list it.",
        z.object({ host: z.string(), listedBy: z.array(z.string()) }),
      ),
    },
  }),
  async (c) => {
    const host = requireHost(c.req.valid("param").host);
    return c.json({ host, listedBy: await liftEntry(c.env, host) }, 200);
  },
);

adminEntries.openapi(
  defineRoute({
    method: "post",
    path: "/admin/entries/push",
    operationId: "admin.entries.push",
    summary: "Send the whole list to the gates again",
    description: "For a database that was restored from a backup. `gatesBehind` in the backlog shows the progress.",
    ...FOR_OPERATOR,
    responses: { 202: jsonReply("The push is under way.", z.object({ domains: z.int() })) },
  }),
  async (c) => c.json({ domains: await pushAllListings(c.env) }, 202),
);
