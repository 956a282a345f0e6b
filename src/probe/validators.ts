import { SECOND_MS } from "../rules/limits.ts";
import type { Validators } from "../rules/verdict/answer.ts";

/** Printable ASCII, so that it can be sent back, and too short to hold a page's content. */
const USABLE = /^[ -~]{1,200}$/;

export function readValidators(headers: Headers, now: number): Validators | undefined {
  const [etag, modified] = ["etag", "last-modified"].map((name) => USABLE.exec(headers.get(name) ?? "")?.[0]);
  // A date has whole seconds, so a page that has only just changed could change again under the same one.
  const sentAt = Date.parse(headers.get("date") ?? "") || now;
  const lastModified = sentAt - Date.parse(modified ?? "") >= SECOND_MS ? modified : undefined;
  return etag || lastModified ? { etag, lastModified } : undefined;
}

export function conditionalHeaders({ etag, lastModified }: Validators): Record<string, string> {
  return {
    ...(etag && { "if-none-match": etag }),
    ...(lastModified && { "if-modified-since": lastModified }),
    // As a browser's reload. The runtime would send `no-cache`, to which some servers never answer 304.
    "cache-control": "max-age=0",
  };
}
