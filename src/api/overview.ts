import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { openOverview, revokeOverview } from "../notices/overviews.ts";
import { MONITOR_ROUTE } from "./monitor-access.ts";
import { createRouter, jsonReply, REFUSALS } from "./router.ts";

export const overview = createRouter();

overview.openapi(
  createRoute({
    method: "post",
    path: "/v1/overview",
    summary: "Get the address of your overview page",
    description: "One page of all your monitors and sites. Asking again gives the same address, until you revoke it.",
    ...MONITOR_ROUTE,
    responses: {
      201: jsonReply("`url` opens without a key, and leads to every report.", z.object({ url: z.string() })),
      ...REFUSALS,
    },
  }),
  async (c) => c.json({ url: await openOverview(c.env, c.var.account.id) }, 201),
);

overview.openapi(
  createRoute({
    method: "delete",
    path: "/v1/overview",
    summary: "Revoke the address of your overview page",
    ...MONITOR_ROUTE,
    responses: { 204: { description: "The address no longer works. Each report keeps its own." }, ...REFUSALS },
  }),
  async (c) => {
    await revokeOverview(c.env.DB, c.var.account.id);
    return c.body(null, 204);
  },
);
