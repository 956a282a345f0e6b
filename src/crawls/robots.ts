import robotsParser from "robots-parser";
import type { Ask } from "../probe/gate.ts";
import { visit } from "../probe/visit.ts";
import { isOwnMachine } from "../rules/address/guard.ts";
import { HOUR_MS, SECOND_MS } from "../rules/limits.ts";
import { isRedirect, readingOf } from "../rules/verdict/answer.ts";
import type { Finding, Reason } from "../rules/verdict/reasons.ts";
import { describeResult, toResult } from "../rules/verdict/result.ts";
import { judge } from "../rules/verdict/verdict.ts";

const TOKEN = "Doorknock";
/** RFC 9309 asks for at least this much to be read. */
const ROBOTS_BYTES = 500 * 1024;
/** With the hours that a page may wait its turn, this stays within the RFC's day. */
const KEEP_MS = 6 * HOUR_MS;
/** These hold for every address of an origin, so a link to a `www` that does not exist is broken, not skipped. */
const OF_THE_HOST: readonly Reason[] = ["no-such-host", "bad-certificate", "parked", "do-not-crawl", "private-address"];

export interface Robots {
  /** Why it could not be read, which forbids everything. */
  fault: { message: string; reason: Reason } | null;
  allows(url: string): boolean;
  /** The finding for an address that it does not allow. */
  whyNot: Finding;
  crawlDelayMs: number;
  sitemaps: string[];
}

/** A crawl's robots.txt files, by origin. In memory only, as no page content may be stored. */
export class RobotsCache {
  readonly #ask: Ask;
  readonly #ownHosts: string[];
  readonly #kept = new Map<string, { robots: Promise<Robots>; until: number }>();

  constructor(ask: Ask, ownHosts: string[] = []) {
    this.#ask = ask;
    this.#ownHosts = ownHosts;
  }

  /** The one that governs `url`. */
  of(url: string): Promise<Robots> {
    const address = new URL("/robots.txt", new URL(url).origin).href;
    const known = this.#kept.get(address);
    if (known && known.until > Date.now()) return known.robots;
    const fetched = fetchRobots(this.#ask, address);
    const robots = isOwnMachine(address, this.#ownHosts) ? fetched.then(forItsOwner) : fetched;
    this.#kept.set(address, { robots, until: Date.now() + KEEP_MS });
    return robots;
  }
}

/** A development server often forbids everything, to keep search engines away. Only its sitemaps concern its owner. */
function forItsOwner(robots: Robots): Robots {
  return { ...robots, fault: null, allows: () => true, crawlDelayMs: 0 };
}

async function fetchRobots(ask: Ask, address: string): Promise<Robots> {
  // Any spacing marks this as the crawl's request, so that the first page keeps its Crawl-delay from it.
  const answer = await visit(ask, address, { read: "bytes", isFollowUp: true, spacingMs: 1 });
  const { outcome } = answer;
  const reading = readingOf(answer);
  // A 4xx or endless redirects mean that there is none. A 429 is the server's trouble, like a 5xx.
  const isAbsent =
    isRedirect(outcome) ||
    (outcome.kind === "reply" && outcome.status >= 300 && outcome.status < 500 && outcome.status !== 429);
  const isRead = reading !== null && (reading.isWhole || reading.bytes.length >= ROBOTS_BYTES);
  if (!isAbsent && !isRead) {
    const result = toResult(address, answer, null, Date.now());
    const cause = reading ? "It broke off." : describeResult(result);
    const message = `${address} could not be read, and that forbids crawling. ${cause}`;
    const isHostsFault = answer.redirects.length === 0 && OF_THE_HOST.includes(result.reason);
    const whyNot: Finding = isHostsFault ? judge(answer) : { reason: "robots", evidence: message };
    const fault = { message, reason: reading ? "unavailable" : result.reason } as const;
    return { fault, allows: () => false, whyNot, crawlDelayMs: 0, sitemaps: [] };
  }
  const text = new TextDecoder().decode(reading?.bytes.subarray(0, ROBOTS_BYTES));
  const rules = robotsParser(address, withSitemapsLast(withPlainLetters(text)));
  return {
    fault: null,
    allows: (url) => rules.isAllowed(withPlainLetters(url), TOKEN) !== false,
    whyNot: { reason: "robots" },
    crawlDelayMs: (rules.getCrawlDelay(TOKEN) ?? 0) * SECOND_MS,
    sitemaps: rules.getSitemaps().flatMap((sitemap) => URL.parse(sitemap, address)?.href ?? []),
  };
}

/** RFC 9309 takes `%7Ejoe` and `~joe` for one path, and robots-parser does not. */
function withPlainLetters(text: string): string {
  return text.replace(/%[2-7][\da-f]/gi, (escaped) => /[\w.~-]/.exec(decodeURIComponent(escaped))?.[0] ?? escaped);
}

/** By RFC 9309 a Sitemap line does not end a group's list of names. For robots-parser it does. */
function withSitemapsLast(text: string): string {
  const sitemapLines = /^[ \t]*sitemap[ \t]*:.*$/gim;
  return [text.replace(sitemapLines, ""), ...(text.match(sitemapLines) ?? [])].join("\n");
}
