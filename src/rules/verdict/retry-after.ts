import { POLITENESS, SECOND_MS } from "../limits.ts";
import { isSuccess } from "./answer.ts";

/** With these statuses the header is Cloudflare's, not the site's. */
function isFromEdge(status: number): boolean {
  return status >= 520 && status <= 530;
}

/** How long a reply asks us to keep away, within our ceiling, or null when it does not ask. */
export function readRetryAfterMs(status: number, headers: Headers, now: number): number | null {
  const value = headers.get("retry-after");
  if (value === null || isSuccess(status) || isFromEdge(status)) return null;
  // A repeated header arrives joined by commas.
  const seconds = /^(\d+(?:\.\d+)?)\s*(?:s|secs?|seconds?)?\s*(?:[,;]|$)/i.exec(value)?.[1];
  // A date is by the site's clock, which may be off.
  const siteNow = Date.parse(headers.get("date") ?? "") || now;
  // The oldest of HTTP's date formats names no zone, and means GMT.
  const date = value.replace(/:\d\d \d{4}$/, "$& GMT");
  const waitMs = seconds === undefined ? Date.parse(date) - siteNow : Number(seconds) * SECOND_MS;
  return Number.isNaN(waitMs) ? null : Math.min(Math.max(waitMs, 0), POLITENESS.longestQuietMs);
}
