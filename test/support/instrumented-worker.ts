// The real Worker, with what tests need around it: a clock that can skip, a door to D1 and to the cron handler,
// and bindings that are metered, held to Cloudflare's limits and able to fail.
import worker, { HostGate as RealHostGate } from "../../workers/index.ts";
import { controls, instrument, instrumentObject, meter, sentMails } from "./instruments.ts";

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
  cron: (_, env) => worker.scheduled({ scheduledTime: Date.now() } as any, instrument(env)),
  mails: () => sentMails,
  meter: () => meter,
  control: (changes) => Object.assign(controls, changes),
  send: ({ queue, body }, env) => env[queue].send(body),
};

export class HostGate extends RealHostGate {
  #whileBusy;

  constructor(ctx, env) {
    super(ctx, instrument(env, { isObject: true }));
    this.#whileBusy = instrumentObject(ctx);
  }

  ask(knock, caller) {
    return this.#whileBusy(super.ask(knock, caller));
  }

  lease(host, lane) {
    return this.#whileBusy(super.lease(host, lane));
  }

  async alarm() {
    meter.objectRequests++;
    if (controls.alarms !== "never") await super.alarm();
    if (controls.alarms === "twice") await super.alarm();
  }
}

export default {
  async fetch(request, env, ctx) {
    const command = /^\/__test\/(\w+)$/.exec(new URL(request.url).pathname)?.[1];
    if (!command) return worker.fetch(request, instrument(env), ctx);
    return Response.json((await commands[command](await request.json(), env)) ?? null);
  },
  queue: (batch, env) => worker.queue(batch, instrument(env)),
  scheduled: (controller, env) => worker.scheduled(controller, instrument(env)),
};
