import {
  type CheckView,
  type Counts,
  type Cut,
  type PagesLeft,
  type RepairKind,
  timestamp,
  timestampOrNull,
  viewCut,
} from "../contract/checks.ts";
import type { Source } from "../rules/extraction/found-link.ts";
import { DAY_MS, SECOND_MS } from "../rules/limits.ts";
import type { PageFacts, Validators } from "../rules/verdict/answer.ts";
import type { Finding, Reason } from "../rules/verdict/reasons.ts";
import type { Depth } from "../rules/verdict/result.ts";

/** How a check is to be made. */
export interface Terms {
  depth: Depth;
  /** Seconds for which an earlier ok answer will do. */
  maxAge: number;
  exclude: string[];
  suggest: RepairKind[];
  /** For a page whose address was typed with no scheme: it is tried over http if https is not there. */
  mayTryHttp?: boolean;
  /** For a crawl. */
  maxPages?: number;
  /** For a free check. */
  maxLinks?: number;
  /** For a monitor's run or batch of tests. */
  monitorId?: string;
  /** The site that the key which made it is limited to. */
  keySite?: string;
  metadata?: Record<string, string>;
}

export const DEFAULT_TERMS: Terms = { depth: "content", maxAge: DAY_MS / SECOND_MS, exclude: [], suggest: [] };

export interface Check {
  id: string;
  accountId: string | null;
  kind: CheckView["kind"];
  target: string | null;
  /** Where the target's redirects ended. */
  finalUrl: string | null;
  terms: Terms;
  state: CheckView["state"];
  /** Why it failed, in words. */
  error: string | null;
  /** The reason behind `error`, where one applies. `checker-error` is a fault of ours. */
  failure: Reason | null;
  cutShort: Cut | null;
  pagesLeft?: PagesLeft;
  leftOut: number;
  counts: Counts;
  createdAt: number;
  /** When its pending links should be through. Zero when nobody can say. */
  dueAt: number;
  endedAt: number | null;
  expiresAt: number;
}

/** One entry of a caller's list, as it was sent. */
export interface Input {
  /** Absent where it is spelt like the link's URL. */
  input?: string;
  id?: string | number;
}

export interface NewLink {
  url: string;
  sources?: Source[];
  sourceCount?: number;
  /** When the link was cited, to choose among archive copies. */
  citedAt?: number;
  /** Several entries can spell one link. */
  inputs?: Input[];
  /** For a link that is judged from the start, with no request. */
  finding?: Finding;
}

/** A page, stylesheet or sitemap that a check has read, with every link on it. */
export interface ReadPage {
  /** Its final address. */
  url: string;
  /** False when it may hold links that are not listed here. */
  isWhole: boolean;
  links: NewLink[];
  version?: PageVersion;
}

/** With a page's links, all that a later crawl needs to take a 304 for the page. */
export interface PageVersion extends Pick<PageFacts, "deadSign"> {
  validators: Validators;
  /** Names the rules under which it was read. */
  rules: number;
  /** When it was last read whole. */
  readAt: number;
  contentType: string | null;
  /** As hashes. */
  anchors: number[] | null;
}

export const NO_COUNTS: Counts = { total: 0, pending: 0, ok: 0, broken: 0, blocked: 0, unknown: 0, skipped: 0 };

/** The service's own checks have no account either. */
export function isFreeCheck(check: Check): boolean {
  return check.terms.maxLinks !== undefined;
}

export function viewCheck(check: Check, now: number): CheckView {
  const { id, state, kind, target, counts, error, cutShort, leftOut, dueAt } = check;
  return {
    id,
    state,
    kind,
    target,
    finalUrl: check.finalUrl,
    depth: check.terms.depth,
    metadata: check.terms.metadata ?? {},
    counts,
    error,
    cutShort: viewCut(cutShort, check.pagesLeft),
    leftOut,
    secondsLeft: state === "running" && dueAt > now ? Math.ceil((dueAt - now) / SECOND_MS) : null,
    createdAt: timestamp(check.createdAt),
    endedAt: timestampOrNull(check.endedAt),
    expiresAt: timestamp(check.expiresAt),
  };
}
