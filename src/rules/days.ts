import { DAY_MS } from "./limits.ts";

/** Days since 1970, in UTC. Every daily limit starts afresh when this changes. */
export function dayOf(time: number): number {
  return Math.floor(time / DAY_MS);
}

export function startOfNextDay(time: number): number {
  return (dayOf(time) + 1) * DAY_MS;
}
