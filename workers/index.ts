import type { Env } from "../src/platform/env.ts";
import type { Message } from "../src/platform/queue.ts";
import { app } from "./app.ts";
import { runCron } from "./cron.ts";
import { consume } from "./queue.ts";

export { CheckOwner } from "../durable-objects/check-owner.ts";
export { HostGate } from "../durable-objects/host-gate.ts";
export { MonitorOwner } from "../durable-objects/monitor-owner.ts";
export { StopSwitch } from "../durable-objects/stop-switch.ts";
export { TaskRunner } from "../durable-objects/task-runner.ts";

export default {
  fetch: app.fetch,
  queue: consume,
  scheduled: ({ scheduledTime }, env): Promise<void> => runCron(env, scheduledTime),
} satisfies ExportedHandler<Env, Message>;
