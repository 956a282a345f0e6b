import type { Env } from "../src/platform/env.ts";
import { app } from "./app.ts";
import { runCron } from "./jobs.ts";
import { consume } from "./queues.ts";

export { HostGate } from "../durable-objects/host-gate.ts";

export default {
  fetch: app.fetch,
  queue: consume,
  scheduled: ({ scheduledTime }, env): Promise<void> => runCron(env, scheduledTime),
} satisfies ExportedHandler<Env>;
