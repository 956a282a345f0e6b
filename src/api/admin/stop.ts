import { log } from "../../platform/log.ts";
import { setStopped } from "../../probe/stop.ts";
import { FOR_OPERATOR } from "../auth.ts";
import { defineRoute } from "../route.ts";
import { createRouter } from "../router.ts";

export const adminStop = createRouter();

adminStop.openapi(
  defineRoute({
    method: "put",
    path: "/admin/stop",
    operationId: "admin.stop",
    summary: "Stop all requests to sites",
    description: "Every gate obeys within a second. Checks are still accepted, and wait with the others.",
    ...FOR_OPERATOR,
    responses: { 204: { description: "The stop is on." } },
  }),
  async (c) => {
    await setStopped(c.env, true);
    log("stopped");
    return c.body(null, 204);
  },
);

adminStop.openapi(
  defineRoute({
    method: "delete",
    path: "/admin/stop",
    operationId: "admin.resume",
    summary: "Resume after a stop",
    ...FOR_OPERATOR,
    responses: { 204: { description: "The stop is off, and the waiting work is under way." } },
  }),
  async (c) => {
    await setStopped(c.env, false);
    log("resumed");
    return c.body(null, 204);
  },
);
