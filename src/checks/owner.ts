import type { CheckPageView, Counts, LinkView } from "../contract/checks.ts";
import { type Env, objectNamed } from "../platform/env.ts";
import type { CallerObject } from "../probe/gate.ts";
import type { Reason, Verdict } from "../rules/verdict/reasons.ts";
import type { Check, NewLink, ReadPage } from "./check.ts";

export interface LinkQuery {
  /** All of them when absent. */
  verdicts?: readonly Verdict[];
  /** Only links that have this in an address or a label, in any letter case. No index helps with it. */
  text?: string;
  /** Only these links. */
  urls?: string[];
  limit: number;
  /** The last URL of the page before. */
  after?: string;
}

export interface PlaceQuery extends Pick<LinkQuery, "verdicts"> {
  /** Only this link. */
  url?: string;
  /** In pages. One call looks at a thousand at most, so fewer can come although more follow. */
  limit: number;
  /** The `next` of the call before. */
  after?: number;
}

/** For results in the order in which they came. */
export interface ArrivalQuery {
  verdicts?: readonly Verdict[];
  limit: number;
  /** The `next` of the page before. */
  after?: number;
  /** How long to wait if there is no such result yet. */
  waitMs?: number;
}

export interface Arrivals {
  items: LinkView[];
  /** Null only when the check has ended and none is left. */
  next: number | null;
}

/** A page with very many links comes in several parts, each with the same `url`. */
export interface PagePart extends ReadPage {
  /** Rises in the order in which pages were read. */
  position: number;
}

export type Ending = { state: "done" | "cancelled" } | { state: "failed"; error: string; failure: Reason | null };

export interface Backlog {
  /** The links that wait, by host, for the busiest hosts. */
  hosts: [host: string, pendingLinks: number][];
  pendingLinks: number;
  oldestUrl: string | null;
}

/** The object that holds a check's links, pages and progress. Only this folder calls it. */
export interface CheckOwnerObject extends CallerObject {
  /** Before `start`. */
  addEarlierPages(pages: ReadPage[]): Promise<void>;
  /** Links for `start` that do not fit in its call. Use the same stub, which fails if the object has restarted. */
  holdLinks(links: NewLink[]): Promise<void>;
  start(check: Check, links: NewLink[]): Promise<void>;
  /** Carries on after a restart, and brings the summary up to date. */
  wake(): Promise<void>;
  /** Null when the object holds no such check. */
  read(): Promise<Check | null>;
  /** As `read`, once the check has ended or the time is up. */
  waitForEnd(waitMs: number): Promise<Check | null>;
  listArrivals(query: ArrivalQuery): Promise<Arrivals | null>;
  listLinks(query: LinkQuery): Promise<LinkView[] | null>;
  listPages(range: { after?: number; limit: number }): Promise<PagePart[] | null>;
  listPlaces(query: PlaceQuery): Promise<{ items: CheckPageView[]; next: number | null } | null>;
  countMatches(text: string): Promise<Counts | null>;
  readBacklog(): Promise<Backlog | null>;
  /** A check that has already ended stays as it is. */
  end(ending: Ending): Promise<void>;
  delete(): Promise<void>;
}

export function ownerOf(env: Env, checkId: string): CheckOwnerObject {
  return objectNamed(env.CHECKS, checkId, env.LOCATION_HINT);
}
