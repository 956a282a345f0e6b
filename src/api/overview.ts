import { z } from "zod";
import { openOverview, revokeOverview } from "../notices/overviews.ts";
import { FOR_CUSTOMERS } from "./auth.ts";
import { defineRoute } from "./route.ts";
import { createRouter, jsonReply } from "./router.ts";

export const overview = createRouter();

overview.openapi(
  defineRoute({
    method: "post",
    path: "/v1/overview",
    operationId: "overview.open",
    summary: "Get the address of your overview page",
    description: "One page of all your monitors and sites. Asking again gives the same address, until you revoke it.",
    tags: ["Monitors"],
    ...FOR_CUSTOMERS,
    responses: {
      201: jsonReply("`url` opens without a key, and leads to every report.", z.object({ url: z.string() })),
    },
  }),
  async (c) => c.json({ url: await openOverview(c.env, c.var.account.id) }, 201),
);

overview.openapi(
  defineRoute({
    method: "delete",
    path: "/v1/overview",
    operationId: "overview.revoke",
    summary: "Revoke the address of your overview page",
    tags: ["Monitors"],
    ...FOR_CUSTOMERS,
    responses: { 204: { description: "The address no longer works. Each report keeps its own." } },
  }),
  async (c) => {
    await revokeOverview(c.env.DB, c.var.account.id);
    return c.body(null, 204);
  },
);
