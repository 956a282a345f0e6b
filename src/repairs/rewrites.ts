import { hostOf } from "../rules/address/address.ts";
import { matchWildcards } from "../rules/address/wildcards.ts";
import { LIMITS } from "../rules/limits.ts";

/** `from` is an address with `*` wildcards after its host; `to` uses what they took as `$1` to `$9`. */
export interface RewritePattern {
  from: string;
  to: string;
}

const MOST_WILDCARDS = 9;
const LONGEST_PATTERN = 500;
const REFERENCE = /\$(\d)/g;

/** The side of a pattern that can't be used, and why, in a sentence. */
export interface PatternFault {
  field: keyof RewritePattern;
  message: string;
}

export function findPatternFault(from: string, to: string): PatternFault | null {
  const wildcards = from.split("*").length - 1;
  const inOld = findAddressFault(from, "old") ?? findFaultInOld(from, wildcards);
  if (inOld) return { field: "from", message: inOld };
  const inNew = findAddressFault(to, "new") ?? findFaultInNew(to, wildcards);
  return inNew ? { field: "to", message: inNew } : null;
}

function findFaultInOld(from: string, wildcards: number): string | null {
  if (from.includes("#")) return "The old address can't have a fragment (#): a link's own fragment is kept.";
  if (from.includes("**")) return "The old address has two * in a row. One * already matches anything, slashes too.";
  if (wildcards > MOST_WILDCARDS) return `The old address has ${wildcards} wildcards; the limit is ${MOST_WILDCARDS}.`;
  return null;
}

function findFaultInNew(to: string, wildcards: number): string | null {
  if (to.includes("*")) return "The new address can't have a *. Write $1 for what the first * matched.";
  const stray = to.match(REFERENCE)?.find(([, digit]) => digit === "0" || Number(digit) > wildcards);
  if (stray) return `The new address uses ${stray}, but the old one has no * of that number. They count from $1.`;
  return null;
}

/**
 * The new address for `url`, or null if the pattern doesn't match it, changes nothing or has a fault. The link's
 * scheme plays no part in the match. It is kept unless `to` has one, and so is its fragment.
 */
export function rewrite(url: string, { from, to }: RewritePattern): string | null {
  const link = parseAddress(url, "https:");
  if (!link || findPatternFault(from, to)) return null;
  const source = parseAddress(from, link.protocol);
  const target = parseAddress(to, link.protocol);
  if (!source || !target || !isWeb(link) || toHost(link) !== toHost(source)) return null;

  const captures = matchWildcards(source.pathname + source.search, link.pathname + link.search);
  if (!captures) return null;
  const template = target.pathname + target.search + target.hash;
  const filled = template.replace(REFERENCE, (_, digit: string) => captures[Number(digit) - 1] ?? "");
  // The origin is settled, and a slash has closed it, before any captured text is added.
  const result = new URL(target.origin + filled);
  if (!result.hash) result.hash = link.hash;
  return result.href === link.href || result.href.length > LIMITS.urlLength ? null : result.href;
}

/** The host, with its port if it names one, under which a sound pattern is filed and a link finds it. */
export function oldHostOf(from: string): string {
  const address = parseAddress(from, "https:");
  return address ? toHost(address) : "";
}

function findAddressFault(text: string, which: "old" | "new"): string | null {
  if (text.length > LONGEST_PATTERN) return `The ${which} address is longer than ${LONGEST_PATTERN} characters.`;
  const address = parseAddress(text, "https:");
  if (!address || !isWeb(address)) {
    return `The ${which} address must be an http or https address with a host, such as https://example.com/blog/.`;
  }
  if (/[*$]/.test(address.host))
    return `The ${which} address must name one host: * and $1 belong after its first slash.`;
  if (address.username || address.password) return `The ${which} address can't have a user name or password.`;
  return null;
}

/** Parses a pattern as an address, so that its case, punycode and escapes come out as a link's do. */
function parseAddress(text: string, defaultScheme: string): URL | null {
  const typed = text.trim();
  if (/^\/(?!\/)/.test(typed)) return null;
  const address = /^[a-z][a-z\d+.-]*:\/\//i.test(typed) ? typed : `${defaultScheme}//${typed}`;
  try {
    return new URL(address);
  } catch {
    return null;
  }
}

function isWeb(url: URL): boolean {
  return url.protocol === "http:" || url.protocol === "https:";
}

function toHost(url: URL): string {
  return url.port === "" ? hostOf(url) : `${hostOf(url)}:${url.port}`;
}
