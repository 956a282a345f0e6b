import type { JSX } from "hono/jsx/jsx-runtime";
import { plural } from "../rules/formats/report.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../rules/limits.ts";

const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });

export function Time({ at }: { at: string | number }): JSX.Element {
  const date = new Date(at);
  return <time datetime={date.toISOString()}>{MOMENT.format(date)} UTC</time>;
}

const UNITS = { day: DAY_MS, hour: HOUR_MS, minute: MINUTE_MS };

/** Such as `40 seconds` or `3 days`: in the largest unit of which there is exactly one, or at least one and a half. */
export function roughly(ms: number): string {
  const fits = ([, unitMs]: [string, number]): boolean => ms === unitMs || ms >= 1.5 * unitMs;
  const [unit, unitMs] = Object.entries(UNITS).find(fits) ?? ["second", SECOND_MS];
  return plural(Math.round(ms / unitMs), unit);
}
