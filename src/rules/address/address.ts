import { getDomain } from "tldts";
import { withoutPasswords } from "./passwords.ts";

/** A web address split into the forms that the rest of the product keys on. */
export interface Address {
  /** What is requested: no fragment and no credentials. */
  href: string;
  host: string;
}

const BARE_HOST = /^(?:[^\s/:@?#.]+(?:\.[^\s/:@?#.]+)+\.?|localhost|\[[\da-f:.]+\])(:\d+)?(?:[/?#]|$)/i;
/** As in `bob:secret@host`, which only looks like an address of the scheme `bob`. */
const BARE_LOGIN = /^(?!(?:mailto|sips?|xmpp|acct|im|matrix|callto|facetime|news|[cm]id):)[^\s/:@]+:[^\s/@]+@/i;
const SERVED_OVER_HTTP = /^(?:localhost|[\d.]+|\[.*\])(?:[:/?#]|$)/i;

/** Reads an address as people type or paste it. Text that is no address comes back trimmed, to be judged as such. */
export function fromTyped(text: string): string {
  const { trimmed, login, rest, match } = takeApart(text);
  const hasOddPort = match?.[1] !== undefined && match[1] !== ":443";
  const scheme = hasOddPort || SERVED_OVER_HTTP.test(rest) ? "http" : "https";
  return withoutPasswords(URL.parse(match ? `${scheme}://${login}${rest}` : trimmed)?.href ?? trimmed);
}

/** Whether `fromTyped` has to guess the scheme. */
export function lacksScheme(text: string): boolean {
  return takeApart(text).match !== null;
}

function takeApart(text: string): { trimmed: string; login: string; rest: string; match: RegExpExecArray | null } {
  const trimmed = text.trim().replace(/^<(.*)>$|^"(.*)"$/s, "$1$2");
  const bare = trimmed.replace(/^\/\//, "");
  const login = BARE_LOGIN.exec(bare)?.[0] ?? "";
  const rest = bare.slice(login.length);
  return { trimmed, login, rest, match: BARE_HOST.exec(rest) };
}

/** Null unless `url` is an absolute http or https URL. */
export function parseAddress(url: string): Address | null {
  const parsed = URL.parse(url);
  if (parsed?.protocol !== "http:" && parsed?.protocol !== "https:") return null;
  parsed.username = "";
  parsed.password = "";
  parsed.hash = "";
  return { href: parsed.href, host: hostOf(parsed) };
}

/** The name that a pace is kept for: lower case, punycode, no trailing dot, whatever the scheme and port. */
export function hostOf(url: string | URL): string {
  return new URL(url).hostname.replace(/\.+$/, "");
}

/**
 * The registrable domain, or the host itself when it has none. Only ICANN suffixes count, so that all of
 * `github.io`, which is one operator's servers, shares one ceiling.
 */
export function domainOf(host: string): string {
  return getDomain(host, { validateHostname: false }) ?? host;
}

/** The host, then each name above it: `a.b.org`, `b.org`, `org`. */
export function hostAndParents(host: string): string[] {
  const labels = host.split(".");
  return labels.map((_, index) => labels.slice(index).join("."));
}

export function isAtOrUnder(host: string, parent: string): boolean {
  return host === parent || host.endsWith(`.${parent}`);
}

export function withoutWww(host: string): string {
  return host.replace(/^www\d?\./, "");
}

export function withoutFragment(url: string): string {
  return url.split("#", 1)[0] ?? url;
}

/** From the # on, or the empty string. */
export function fragmentOf(url: string): string {
  return url.slice(withoutFragment(url).length);
}

/** A query string may hold a secret, so what is learnt from such an address stays with whoever supplied it. */
export function hasQuery(url: string): boolean {
  return withoutFragment(url).includes("?");
}

/** The https address of an http one. Only the scheme differs: a port, the path and the fragment stay. */
export function twinOf(url: string): string {
  return new URL(url.replace(/^http:/, "https:")).href;
}

export function isSecure(url: string): boolean {
  return url.startsWith("https:");
}
