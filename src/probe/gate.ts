import { type Env, objectNamed } from "../platform/env.ts";
import type { Listings } from "../rules/address/scopes.ts";
import type { Outcome, Silence, Validators } from "../rules/verdict/answer.ts";
import type { ReaderName, Readings } from "./readers.ts";

/** One request, as it is put to a host's gate. */
export interface SiteRequest<Reader extends ReaderName = ReaderName> {
  url: string;
  method: "HEAD" | "GET" | "POST";
  read: Reader;
  /** For the reader `anchors`, which may stop once it has found these. Requests that differ in them may be shared. */
  fragments?: string[];
  /** The address from which the page's links are resolved, if that is not `url`. */
  readAs?: string;
  /** The site may then answer 304. */
  validators?: Validators;
  /** A link to confirm in the API at `url`. The gate makes a request of its own for many of these. */
  lookUp?: string;
  /** For a webhook. */
  post?: { body: string; messageId: string; secret: string };
  /** Carries on what an earlier request began, so it goes ahead of its caller's other work. */
  isFollowUp?: boolean;
  /** If this one meets silence too, its link counts towards giving up on the host. */
  isLastTry?: boolean;
  /** Asked even when the host is set aside. */
  isTrial?: boolean;
  /** A slower pace that the site has published: the least time since the last request that also had one. */
  spacingMs?: number;
  /** How long the site may take to answer, when it is known to be slow. */
  timeoutMs?: number;
  /** How long a 429 without Retry-After quiets the host, when the site has published that. */
  backoffMs?: number;
}

/**
 * Puts a request to the right gate and waits for its outcome. One that reached the gate after `since` will do.
 * Throws `Cancelled` when the caller's work is called off.
 */
export type Ask = <Reader extends ReaderName>(
  request: SiteRequest<Reader>,
  since?: number,
) => Promise<Outcome<Readings[Reader]>>;

export class Cancelled extends Error {}

export const OUR_FAULT: Silence = { kind: "silence", reason: "checker-error" };
/** The site has had the request, so it must not be repeated freely. */
export const OUR_FAULT_AFTER_SENDING: Silence = { ...OUR_FAULT, wasSent: true };

/** The object that wants requests made: a check's owner or a task's runner. */
export interface CallerId {
  kind: "check" | "task";
  id: string;
}

export interface Caller extends CallerId {
  /** Null for a visitor, and for the service's own work. */
  account: string | null;
  /** The scopes that the account has proven control of. */
  proven: string[];
  /** Anyone can make many starter accounts, so at an unproven host they have one daily limit with the visitors. */
  isStarter?: boolean;
}

/** A request on its way to a gate. Sending one again is harmless, since a gate knows it by its id. */
export interface Order {
  id: string;
  request: SiteRequest;
  since: number;
}

export type Report = [orderId: string, outcome: Outcome][];

/** What a consumer and a gate may ask of a caller. */
export interface CallerObject {
  /** The unsent orders for these hosts, by host. Null when the caller's work is called off. */
  takeOrders(hosts: string[]): Promise<{ caller: Caller; orders: Map<string, Order[]> } | null>;
  /** Returns further orders for the host, or null when the work is called off. An empty report is a sign of life. */
  report(host: string, report: Report): Promise<Order[] | null>;
}

/** What can be asked of a host's gate from outside. */
export interface Gate {
  /** `usedToday` is how many requests D1 has counted for the caller's account at this host. */
  accept(caller: Caller, orders: Order[], usedToday: number): Promise<void>;
  /** Forgets a caller's waiting orders. */
  drop(callerId: string): Promise<void>;
  setAside(isSetAside: boolean): Promise<void>;
  /** Whether neither the host nor its `www` has an address. It asks nothing of the site. */
  isUnknownToDns(): Promise<boolean>;

  /** On a registrable domain's gate: waits for one of the domain's slots. Null when either host is listed. */
  lease(host: string, turn: string[], linkedHost?: string): Promise<number | null>;
  isListed(host: string): Promise<boolean>;
  release(lease: number): Promise<void>;
  /** On a registrable domain's gate. A lower `version` than the one held is ignored. */
  setListings(listings: Listings, version: number): Promise<void>;
}

export function gateOf(env: Env, host: string): Gate {
  return objectNamed(env.GATES, host, env.LOCATION_HINT);
}

export function callerObjectOf(env: Env, { kind, id }: CallerId): CallerObject {
  return objectNamed(kind === "check" ? env.CHECKS : env.TASKS, id);
}

/** All visitors together count as one account, and so does the service's own work. */
export function accountOf({ account }: Pick<Caller, "account">): string {
  return account ?? "nobody";
}
