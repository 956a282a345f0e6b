// The real Worker on a clock that runs behind, so that the demo's account can live through some weeks in a minute.
import type { Env } from "../src/platform/env.ts";
import worker, * as real from "../workers/index.ts";

export * from "../workers/index.ts";

const realNow = Date.now;
let behindMs = 0;
Date.now = () => realNow() - behindMs;

/** The runtime rings alarms by the real clock. */
function onRealClock(context: DurableObjectState): DurableObjectState {
  const setAlarm = context.storage.setAlarm.bind(context.storage);
  context.storage.setAlarm = (time) => setAlarm(Number(time) + behindMs);
  return context;
}

export class CheckOwner extends real.CheckOwner {
  constructor(context: DurableObjectState, env: Env) {
    super(onRealClock(context), env);
  }
}

export class HostGate extends real.HostGate {
  constructor(context: DurableObjectState, env: Env) {
    super(onRealClock(context), env);
  }
}

export default {
  ...worker,
  fetch(request, env, context) {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname !== "/clock") return worker.fetch(request, env, context);
    behindMs = Number(searchParams.get("behindMs"));
    return new Response();
  },
  scheduled: (controller, env) => worker.scheduled({ ...controller, scheduledTime: Date.now() }, env),
} satisfies typeof worker;
