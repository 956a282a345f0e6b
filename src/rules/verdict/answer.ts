import type { Confirmation } from "../look-ups/batch-api.ts";
import type { Anchors } from "./anchor-hashes.ts";
import type { Finding } from "./reasons.ts";

/** The few facts that are taken from a site's reply. */
export interface Reply<Reading = unknown> {
  kind: "reply";
  status: number;
  /** The Location header, not yet resolved. */
  location: string | null;
  /** Where a Refresh header or a meta refresh sends the reader of a page that works. */
  refresh: string | null;
  contentType: string | null;
  setsCookie: boolean;
  /** The name of the bot wall that answered in the site's place. */
  wall: string | null;
  /** What the reply means, where its status would mislead. */
  finding?: Finding;
  /** Cloudflare's own error code, when its edge answered because it could not reach the site. */
  edgeCode: number | null;
  retryAfterMs: number | null;
  /** For a page whose links were read. */
  validators?: Validators;
  /** For a look-up whose link the API has confirmed. */
  confirmation?: Confirmation;
  /** Another look-up of the caller's went in the same request, and counts towards the daily limit. */
  isCountedElsewhere?: boolean;
  /** What the chosen reader made of a 2xx body. Lives in memory only. */
  reading: Reading | null;
}

/** The values of ETag and Last-Modified, with which to ask whether a page has changed. */
export interface Validators {
  etag?: string;
  lastModified?: string;
}

/** An attempt that brought nothing back. */
export interface Silence {
  kind: "silence";
  reason: "timeout" | "unavailable" | "bad-certificate" | "checker-error";
  evidence?: string;
  /** For a fault of ours: it came after the request had left. */
  wasSent?: true;
}

/** A request that was not made, and why. */
export interface Refusal extends Finding {
  kind: "refusal";
}

/** What came of one request. */
export type Outcome<Reading = unknown> = Reply<Reading> | Silence | Refusal;

/** An address that answered with a redirect, or with a refresh, whose status is the page's own. */
export interface Hop {
  url: string;
  status: number;
}

/** What happened when an address was followed to its end. It passes no judgement. */
export interface Answer<Reading = unknown> {
  redirects: Hop[];
  /** The last address reached, with the fragment that a redirect gave it, if any. */
  finalUrl: string;
  outcome: Outcome<Reading>;
}

/** What a page that was read says about itself. */
export interface PageFacts {
  /** A sign that a reader does not get the linked page, although it answered 2xx. */
  deadSign: Finding | null;
  /** Null when a missing anchor would prove nothing. */
  anchors: Anchors | null;
}

export function refusal(finding: Finding): Refusal {
  return { kind: "refusal", ...finding };
}

export function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}

export function isPermanent(hop: Hop): boolean {
  return hop.status === 301 || hop.status === 308;
}

/** Browsers follow these statuses only, and show the body when there is nowhere to go. */
export function isRedirect(outcome: Outcome): outcome is Reply & { location: string } {
  if (outcome.kind !== "reply" || outcome.wall !== null) return false;
  return [301, 302, 303, 307, 308].includes(outcome.status) && Boolean(outcome.location);
}

/** Cloudflare's edge reports a site that it cannot reach with these statuses. The site itself said nothing. */
export function isEdgeFailure(status: number): boolean {
  return status >= 520 && status <= 524;
}

export function isOurFault(outcome: Outcome): outcome is Silence {
  return outcome.kind === "silence" && outcome.reason === "checker-error";
}

export function isSilent(outcome: Outcome): boolean {
  if (outcome.kind === "silence") return outcome.reason === "timeout" || outcome.reason === "unavailable";
  return outcome.kind === "reply" && isEdgeFailure(outcome.status);
}

/** What was read of the page at an answer's end. */
export function readingOf<Reading>({ outcome }: Answer<Reading>): Reading | null {
  return outcome.kind === "reply" ? outcome.reading : null;
}
