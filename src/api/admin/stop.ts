import { createRoute } from "@hono/zod-openapi";
import { log } from "../../platform/log.ts";
import { setStopped } from "../../probe/stop.ts";
import { FOR_OPERATOR } from "../auth.ts";
import { createRouter, REFUSALS } from "../router.ts";

export const adminStop = createRouter();

adminStop.openapi(
  createRoute({
    method: "put",
    path: "/admin/stop",
    summary: "Stop all requests to sites",
    description: "Every gate obeys within a second. Checks are still accepted, and wait with the others.",
    ...FOR_OPERATOR,
    responses: { 204: { description: "The stop is on." }, ...REFUSALS },
  }),
  async (c) => {
    await setStopped(c.env, true);
    log("stopped");
    return c.body(null, 204);
  },
);

adminStop.openapi(
  createRoute({
    method: "delete",
    path: "/admin/stop",
    summary: "Resume after a stop",
    ...FOR_OPERATOR,
    responses: { 204: { description: "The stop is off, and the waiting work is under way." }, ...REFUSALS },
  }),
  async (c) => {
    await setStopped(c.env, false);
    log("resumed");
    return c.body(null, 204);
  },
);
