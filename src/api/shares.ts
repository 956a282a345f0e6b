import { z } from "zod";
import { reportUrl, revokeShare, shareCheck } from "../checks/shares.ts";
import { FOR_SITES } from "./auth.ts";
import { ownCheck } from "./check-access.ts";
import { defineRoute } from "./route.ts";
import { createRouter, IdParams, jsonReply } from "./router.ts";

export const shares = createRouter();

const route = { path: "/v1/checks/{id}/share", tags: ["Checks"], ...FOR_SITES, request: { params: IdParams } };

shares.openapi(
  defineRoute({
    ...route,
    method: "post",
    operationId: "checks.share",
    summary: "Share a check's report",
    description: "Whoever has the address can read the report, with no key. Asking again gives the same address.",
    responses: { 201: jsonReply("The report page's address.", z.object({ url: z.string() })) },
  }),
  async (c) => {
    const { id } = await ownCheck(c.env, c.var.account, c.req.valid("param").id);
    return c.json({ url: reportUrl(c.env.PUBLIC_URL, await shareCheck(c.env.DB, id)) }, 201);
  },
);

shares.openapi(
  defineRoute({
    ...route,
    method: "delete",
    operationId: "checks.unshare",
    summary: "Stop sharing a check's report",
    description: "Sharing it again makes a new address.",
    responses: { 204: { description: "The address no longer works." } },
  }),
  async (c) => {
    const { id } = await ownCheck(c.env, c.var.account, c.req.valid("param").id);
    await revokeShare(c.env.DB, id);
    return c.body(null, 204);
  },
);
