import type { JSX } from "hono/jsx/jsx-runtime";

const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

export function Time({ at }: { at: string | number }): JSX.Element {
  const date = new Date(at);
  return <time datetime={date.toISOString()}>{MOMENT.format(date)} UTC</time>;
}

export function formatDay(at: string | number): string {
  return DAY.format(new Date(at));
}

/** Health moves by days, so a monitor's pages seldom need the hour. */
export function Day({ at }: { at: string | number }): JSX.Element {
  return <time datetime={new Date(at).toISOString()}>{formatDay(at)}</time>;
}
