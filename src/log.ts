type Fields = Record<string, string | number | boolean | null | undefined>;

/** One JSON line an event. Fields hold ids, hosts and counts: never a page's content or a full address. */
export function log(event: string, fields: Fields = {}): void {
  console.log(JSON.stringify({ level: "info", event, ...fields }));
}

export function logError(event: string, error: unknown, fields: Fields = {}): void {
  const cause = error instanceof Error ? (error.stack ?? error.message) : String(error);
  console.error(JSON.stringify({ level: "error", event, ...fields, cause }));
}
