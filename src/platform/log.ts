import { DrizzleQueryError } from "drizzle-orm";

type Fields = Record<string, string | number | boolean | null | undefined>;

/** One JSON line an event. Fields hold ids, hosts and counts: never a page's content or a full address. */
export function log(event: string, fields: Fields = {}): void {
  console.log(JSON.stringify({ level: "info", event, ...fields }));
}

export function logError(event: string, error: unknown, fields: Fields = {}): void {
  // A failed query's own message lists its values, which can be addresses and secrets.
  const fault = error instanceof DrizzleQueryError ? error.cause : error;
  const cause = fault instanceof Error ? (fault.stack ?? fault.message) : String(fault);
  console.error(JSON.stringify({ level: "error", event, ...fields, cause }));
}
