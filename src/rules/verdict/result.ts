import { fragmentOf } from "../address/address.ts";
import type { Answer, Hop, PageFacts } from "./answer.ts";
import { type Finding, REASONS, type Verdict } from "./reasons.ts";
import { judgeLink } from "./verdict.ts";

export const DEPTHS = ["status", "content"] as const;
export type Depth = (typeof DEPTHS)[number];

/** All that is kept of checking one link. */
export interface Result extends Finding {
  status: number | null;
  /** Absent when there was no redirect. */
  finalUrl?: string;
  redirects: Hop[];
  checkedAt: number;
  cached?: true;
}

/** With the final address, this keeps a result within 32 KB however long its hops are. */
const REDIRECT_CHARACTERS = 16_000;

export function verdictOf(result: Pick<Result, "reason">): Verdict {
  return REASONS[result.reason].verdict;
}

/** The result of a link that was judged without a request. */
export function unasked(finding: Finding, now: number): Result {
  return { reason: finding.reason, evidence: finding.evidence, status: null, redirects: [], checkedAt: now };
}

export function toResult(url: string, answer: Answer, page: PageFacts | null, now: number): Result {
  const { redirects, finalUrl, outcome } = answer;
  const share = Math.floor(REDIRECT_CHARACTERS / redirects.length);
  const fits = redirects.reduce((sum, hop) => sum + hop.url.length, 0) <= REDIRECT_CHARACTERS;
  return {
    ...judgeLink(url, answer, page),
    status: outcome.kind === "reply" ? outcome.status : null,
    finalUrl: redirects.length > 0 ? finalUrl : undefined,
    redirects: fits ? redirects : redirects.map((hop) => ({ ...hop, url: shortened(hop.url, share) })),
    checkedAt: now,
  };
}

/** Where a reader of `url` ends up. Browsers carry the link's fragment along unless a redirect names another. */
export function destinationOf(url: string, { finalUrl }: Pick<Result, "finalUrl">): string {
  if (finalUrl === undefined) return url;
  return fragmentOf(finalUrl) === "" ? finalUrl + fragmentOf(url) : finalUrl;
}

/** Every address that was involved in a result. */
export function addressesOf(url: string, result: Result): string[] {
  return [url, ...result.redirects.map((hop) => hop.url), result.finalUrl ?? url];
}

/** Ends in `?` where the cut took the query away, so that the result still counts as private. */
function shortened(url: string, length: number): string {
  return url.length <= length ? url : `${url.slice(0, length)}…${url.includes("?", length) ? "?" : ""}`;
}

/** The reason in plain words, with its evidence and the status. */
export function describeResult({ reason, evidence, status }: Result): string {
  return [REASONS[reason].message, evidence, status !== null && `(HTTP ${status})`].filter(Boolean).join(" ");
}
