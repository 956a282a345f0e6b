import type { Env } from "../platform/env.ts";
import { readSpending } from "./daily-limit.ts";
import { type CallerId, callerObjectOf, gateOf } from "./gate.ts";

/** Names the hosts for which a caller has orders. It holds no address, and a repeat finds nothing left to take. */
interface LinkBatch {
  caller: CallerId;
  hosts: string[];
}

declare module "../platform/queue.ts" {
  interface Messages {
    "link-batch": LinkBatch;
  }
}

/** Takes a caller's orders to their gates. The queue sees to it that no request starts within a visitor's own. */
export async function handOver(env: Env, { caller: callerId, hosts }: LinkBatch): Promise<void> {
  const taken = await callerObjectOf(env, callerId).takeOrders(hosts);
  if (taken === null) return settleAll(hosts.map((host) => gateOf(env, host).drop(callerId.id)));
  const { caller, orders } = taken;
  if (orders.size === 0) return;
  const usedAt = await readSpending(env.DB, caller, hosts, Date.now());
  await settleAll([...orders].map(([host, own]) => gateOf(env, host).accept(caller, own, usedAt(host))));
}

/** One gate's failure must not end the invocation while the calls to others are under way. */
async function settleAll(calls: Promise<void>[]): Promise<void> {
  await Promise.allSettled(calls);
  await Promise.all(calls);
}
