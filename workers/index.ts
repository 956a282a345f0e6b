import type { Env } from "../src/env.ts";
import { app } from "./app.ts";
import { runCron } from "./jobs.ts";
import { consume } from "./queues.ts";

export { HostGate } from "../durable-objects/host-gate.ts";

export default {
  fetch: app.fetch,
  async queue(batch, env): Promise<void> {
    await consume(batch, env);
  },
  scheduled: ({ scheduledTime }, env): Promise<void> => runCron(env, scheduledTime),
} satisfies ExportedHandler<Env>;
