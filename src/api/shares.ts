import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { reportUrl, revokeShare, shareCheck } from "../checks/shares.ts";
import { FOR_CUSTOMERS } from "./auth.ts";
import { ownCheck } from "./check-access.ts";
import { createRouter, IdParams, jsonReply, REFUSALS } from "./router.ts";

export const shares = createRouter();

const route = { path: "/v1/checks/{id}/share", tags: ["Checks"], ...FOR_CUSTOMERS, request: { params: IdParams } };

shares.openapi(
  createRoute({
    ...route,
    method: "post",
    summary: "Share a check's report",
    description: "Whoever has the address can read the report, with no key. Asking again gives the same address.",
    responses: { 201: jsonReply("The report page's address.", z.object({ url: z.string() })), ...REFUSALS },
  }),
  async (c) => {
    const { id } = await ownCheck(c.env, c.var.account, c.req.valid("param").id);
    return c.json({ url: reportUrl(c.env.PUBLIC_URL, await shareCheck(c.env.DB, id)) }, 201);
  },
);

shares.openapi(
  createRoute({
    ...route,
    method: "delete",
    summary: "Stop sharing a check's report",
    description: "Sharing it again makes a new address.",
    responses: { 204: { description: "The address no longer works." }, ...REFUSALS },
  }),
  async (c) => {
    const { id } = await ownCheck(c.env, c.var.account, c.req.valid("param").id);
    await revokeShare(c.env.DB, id);
    return c.body(null, 204);
  },
);
