import { defineMiddleware } from "hono/handler";
import { z } from "zod";
import { version } from "../../package.json";
import { Problem } from "../contract/problem.ts";
import { findFaultySettings } from "../platform/settings.ts";
import { isStopped } from "../probe/stop.ts";
import { defineRoute } from "./route.ts";
import { type ApiEnv, createRouter, jsonReply } from "./router.ts";

/** Without its settings the service takes no work: a request would go out under a name that leads nowhere. */
export const requireSettings = defineMiddleware<ApiEnv>(async (c, next) => {
  const faulty = findFaultySettings(c.env);
  if (faulty.length > 0)
    throw new Problem("unavailable", `These settings are missing or malformed: ${faulty.join(", ")}.`);
  await next();
});

export const health = createRouter();

health.openapi(
  defineRoute({
    method: "get",
    path: "/health",
    operationId: "service.health",
    summary: "Whether the service takes work",
    description: "If it does not, the 503 names the setting or the step that is missing.",
    tags: ["Service"],
    responses: {
      200: jsonReply(
        "It does.",
        z.object({ version: z.string(), stopped: z.boolean().describe("The operator's stop.") }),
      ),
    },
  }),
  async (c) => {
    const stopped = await isStopped(c.env.DB).catch(() => {
      throw new Problem("unavailable", "D1 does not answer, or its migrations have not been applied.");
    });
    return c.json({ version, stopped }, 200);
  },
);
