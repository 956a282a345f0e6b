// The real Worker, with what tests need around it: a clock that can skip, a door to D1 and to the cron handler,
// and bindings that are metered, held to Cloudflare's limits and able to fail.
import { app } from "../../workers/app.ts";
import worker, * as real from "../../workers/index.ts";
import { controls, instrumentClass, invoke, meter, sentMails } from "./instruments.ts";

const realNow = Date.now;
let skippedMs = 0;
Date.now = () => realNow() + skippedMs;

const commands = {
  skip: ({ ms }) => (skippedMs += ms),
  now: () => Date.now(),
  sql: async ({ sql, values }, env) =>
    (
      await env.DB.prepare(sql)
        .bind(...values)
        .all()
    ).results,
  cron: (_, env) => invoke(env, (bound) => worker.scheduled({ scheduledTime: Date.now() } as any, bound)),
  routes: () => app.routes.map(({ method, path }) => ({ method, path })),
  mails: () => sentMails,
  meter: () => meter,
  control: (changes) => Object.assign(controls, changes),
  send: ({ type, body }, env) => env.WORK.send({ type, body }),
  object: ({ binding, name, method, args }, env) => env[binding].getByName(name)[method](...args),
};

export const CheckOwner = instrumentClass(real.CheckOwner, "CHECKS");
export const HostGate = instrumentClass(real.HostGate, "GATES");
export const MonitorOwner = instrumentClass(real.MonitorOwner, "MONITORS");
export const StopSwitch = instrumentClass(real.StopSwitch, "STOP_SWITCHES");
export const TaskRunner = instrumentClass(real.TaskRunner, "TASKS");

export default {
  async fetch(request, env, ctx) {
    const command = /^\/__test\/(\w+)$/.exec(new URL(request.url).pathname)?.[1];
    if (!command) return invoke(env, (bound) => worker.fetch(request, bound, ctx));
    return Response.json((await commands[command](await request.json(), env)) ?? null);
  },
  queue: (batch, env) => invoke(env, (bound) => worker.queue(batch, bound)),
  scheduled: (controller, env) => invoke(env, (bound) => worker.scheduled(controller, bound)),
};
