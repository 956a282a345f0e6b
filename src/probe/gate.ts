import type { Listings } from "../rules/address/scopes.ts";
import type { Outcome } from "../rules/verdict/answer.ts";
import type { Depth, Result } from "../rules/verdict/result.ts";
import type { ReaderName, Readings } from "./readers.ts";

/** On whose behalf requests are made. */
export interface Caller {
  /** Gates take turns between lanes, and a lane can be halted. A check's lane is its id. */
  lane: string;
  /** Null for a visitor. */
  account: string | null;
  /** An outcome that arrived since this time is as good as one's own. */
  since: number;
  /** The scopes that the account has proven control of. */
  proven: string[];
}

/** One request, as it is put to a host's gate. */
export interface SiteRequest<Reader extends ReaderName = ReaderName> {
  url: string;
  method: "HEAD" | "GET" | "POST";
  read: Reader;
  /** For the reader `anchors`, which may stop once it has found these. Requests that differ in them may be shared. */
  fragments?: string[];
  /** For a webhook. */
  post?: { headers: Record<string, string>; body: string };
  /** Carries on what an earlier request began, so it goes ahead of its lane's other work. */
  isFollowUp?: boolean;
  /** If this one meets silence too, its link counts towards giving up on the host. */
  isLastTry?: boolean;
  /** Asked even when the host is set aside. */
  isTrial?: boolean;
  /** A slower pace that the site has published: the least time since the last request that also had one. */
  spacingMs?: number;
  /** How long a 429 without Retry-After quiets the host, when the site has published that. */
  backoffMs?: number;
}

/** Puts a request to the right gate and waits for its turn. Throws `Halted` when the caller's work is called off. */
export type Ask = <Reader extends ReaderName>(
  request: SiteRequest<Reader>,
  since?: number,
) => Promise<Outcome<Readings[Reader]>>;

/** The operator's stop or a cancellation has taken the work off its waiting list. D1 still knows of it. */
export class Halted extends Error {}

/** Work that needs requests. It runs inside the gate of its first address, so that no consumer waits for a turn. */
export interface Errand {
  /** Names its runner. */
  kind: string;
  /** A gate runs one errand at a time for a lane and key, so handing one over again is harmless. */
  key: string;
  url: string;
  caller: Caller;
}

/** What a gate has to tell D1. */
export type Report =
  | { kind: "spent"; account: string; host: string }
  | { kind: "holding"; lane: string }
  | { kind: "settled"; checkId: string; url: string; result: Result; keep?: Keep };

/** Under which name an answer may be used again, and by whom. An empty owner means everyone. */
export interface Keep {
  key: string;
  depth: Depth;
  owner: string;
}

/** What can be asked of a host's gate from outside. */
export interface Gate {
  /** Starts errands. An idle gate stays on the line briefly, and returns what it has to report by then. */
  accept(errands: Errand[]): Promise<Report[]>;
  /** Null when the caller's lane is halted. */
  ask(request: SiteRequest, caller: Caller): Promise<Outcome | null>;
  setAside(isSetAside: boolean): Promise<void>;

  /** On a registrable domain's gate: waits for one of the domain's slots. Null when `host` is listed. */
  lease(host: string, lane: string): Promise<number | null>;
  release(lease: number): Promise<void>;
  /** On a registrable domain's gate. A lower `version` than the one held is ignored. */
  setListings(listings: Listings, version: number): Promise<void>;
}
