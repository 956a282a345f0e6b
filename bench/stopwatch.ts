import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../test/support/client.ts";

export const round = (value: number, digits = 1): number => Number(value.toFixed(digits));

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? Number.NaN;
}

/** Polls ten times a second, where a test's client would back off and blur the time. */
export async function runCheck(customer: Client, request: object): Promise<{ id: string; counts: any }> {
  const id = await customer.start(request);
  for (;;) {
    const check = await customer.must("GET", `/v1/checks/${id}`);
    if (check.state === "done") return check;
    if (check.state !== "running") throw new Error(`The check ${check.state}: ${check.error}`);
    await sleep(100);
  }
}
