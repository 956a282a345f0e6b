import ipaddr from "ipaddr.js";
import { LIMITS } from "../limits.ts";
import type { Finding } from "../verdict/reasons.ts";
import { hostOf, isAtOrUnder } from "./address.ts";

/** Names that are reserved for private networks, whatever DNS says. */
const PRIVATE_SUFFIXES = ["localhost", "local", "localdomain", "internal", "home.arpa"];

/** The Fetch standard's "bad ports": browsers refuse them, because other protocols listen there. */
const BAD_PORTS = new Set([
  0, 1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102, 103, 104, 109, 110,
  111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465, 512, 513, 514, 515, 526, 530, 531, 532,
  540, 548, 554, 556, 563, 587, 601, 636, 989, 990, 993, 995, 1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061,
  6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10080,
]);

/** Slips of the finger that leave a well-formed URL which no browser can open. */
const MISTYPED_SCHEME = /^(?:h+t+p+s*|t+ps?|ht+s?|htpps?|htpts?|hptts?):$/;

/** Why `url` may not be requested, going by its text alone, or null when it may. */
export function findAddressFault(url: string, ownMachine: readonly string[]): Finding | null {
  if (url.length > LIMITS.urlLength) {
    return { reason: "over-limit", evidence: `The address is longer than ${LIMITS.urlLength} characters.` };
  }
  const parsed = URL.parse(url);
  if (!parsed) return { reason: "invalid-url" };
  if (parsed.protocol !== "http:" && parsed.protocol !== "https:") {
    return MISTYPED_SCHEME.test(parsed.protocol)
      ? { reason: "invalid-url", evidence: "The scheme looks like a misspelling of http or https." }
      : { reason: "unsupported" };
  }
  if (isOwnMachine(parsed, ownMachine)) return null;
  const host = hostOf(parsed);
  if (host === "http" || host === "https") return { reason: "invalid-url", evidence: "The scheme is written twice." };
  if (!isIpAddress(host) && !fitsDns(host)) return { reason: "invalid-url", evidence: "The host name is malformed." };
  if (isPrivateHost(host)) return { reason: "private-address" };
  if (isAtOrUnder(host, "onion")) return { reason: "unsupported", evidence: "Only Tor can reach this name." };
  if (parsed.port !== "" && BAD_PORTS.has(Number(parsed.port))) {
    return { reason: "unsupported", evidence: `Port ${parsed.port} belongs to another protocol.` };
  }
  return null;
}

/** Whether the user named this loopback host, as `host` or `host:port`, with `--allow-host`. */
export function isOwnMachine(url: string | URL, ownMachine: readonly string[]): boolean {
  if (ownMachine.length === 0) return false;
  const { port, protocol } = new URL(url);
  const host = hostOf(url);
  const hostAndPort = `${host}:${port || (protocol === "https:" ? 443 : 80)}`;
  return isLoopback(host) && (ownMachine.includes(host) || ownMachine.includes(hostAndPort));
}

export function isLoopback(host: string): boolean {
  return isIpAddress(host) ? rangeOf(host) === "loopback" : isAtOrUnder(host, "localhost");
}

export function isIpAddress(host: string): boolean {
  // The library finds out by throwing, which is slow, so names are not put to it.
  return /^[\d.]+$|:/.test(host) && ipaddr.isValid(unbracketed(host));
}

/** For a URL's host, which the URL parser has already brought to one spelling, and for a DNS answer. */
export function isPrivateHost(host: string): boolean {
  if (isIpAddress(host)) return rangeOf(host) !== "unicast";
  return !host.includes(".") || PRIVATE_SUFFIXES.some((suffix) => isAtOrUnder(host, suffix));
}

function rangeOf(host: string): string {
  const ip = ipaddr.parse(unbracketed(host));
  const range = ip.range();
  // Public IPv6 lies within 2000::/3. The library also calls the unassigned rest, such as ::7f00:1, unicast.
  const isUnassigned = ip.kind() === "ipv6" && range === "unicast" && !ip.match(ipaddr.parseCIDR("2000::/3"));
  return isUnassigned ? "reserved" : range;
}

function unbracketed(host: string): string {
  return host.replace(/^\[(.*)\]$/, "$1");
}

function fitsDns(host: string): boolean {
  return host.length <= 253 && host.split(".").every((label) => /^[\w-]{1,63}$/.test(label));
}
