import { Hono } from "hono";
import { api } from "../src/api/api.ts";
import { requireSettings } from "../src/api/health.ts";
import { answerWithProblem, noSuchRoute } from "../src/api/problems.ts";
import type { Env } from "../src/platform/env.ts";
import { web } from "../src/web/web.ts";

export const app = new Hono<{ Bindings: Env }>()
  .use(requireSettings)
  .route("/", api)
  .route("/", web)
  .notFound(noSuchRoute)
  .onError(answerWithProblem);
