/** Numbers and times for people, the same in pages, mail and the terminal. */

import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "./limits.ts";

const UNITS_MS = { day: DAY_MS, hour: HOUR_MS, minute: MINUTE_MS };

export function figure(count: number): string {
  // Loading a locale takes a tenth of a short command's time.
  return Number.isInteger(count) && count >= 0 && count < 1000 ? String(count) : count.toLocaleString("en");
}

export function plural(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Such as `40 seconds` or `3 days`: in the largest unit of which there is exactly one, or at least one and a half. */
export function roughly(ms: number): string {
  const fits = ([, unitMs]: [string, number]): boolean => ms === unitMs || ms >= 1.5 * unitMs;
  const [unit, unitMs] = Object.entries(UNITS_MS).find(fits) ?? ["second", SECOND_MS];
  return plural(Math.round(ms / unitMs), unit);
}
