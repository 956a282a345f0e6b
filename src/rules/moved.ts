import { hostOf, isAtOrUnder } from "./address.ts";
import { destinationOf, type Result, verdictOf } from "./result.ts";

const PERMANENT = [301, 308];
/** Services whose addresses are meant to outlive the pages that they lead to. */
const RESOLVERS = ["doi.org", "handle.net", "purl.org", "purl.oclc.org", "w3id.org", "n2t.net", "identifiers.org"];
/** A label of a host or a name in a path, on a page that stands between a reader and the one that was linked. */
const DOORWAY =
  /^(?:(?:log|sign)[-_]?(?:in|on)|wp-login|servicelogin|sso|oauth2?|authorize|authwall|consent|cookie-?(?:absent|consent|wall)|captcha)$/;
/** Parameters that hold for one visitor or a short time. */
const FLEETING =
  /^(?:\w*sess(?:ion)?[-_]?(?:id)?|sid|cfid|(?:\w+[-_]|cf)?token|nonce|ticket|sig|(?:x-\w+-)?(?:signature|expires))$/;
const SESSION_IN_PATH = /;\w*sessionid=|\/\([a-z]\(\w+\)\)\//i;

/** The address to link to instead, when every redirect on the way was permanent and the end works. */
export function findMove(url: string, result: Result): string | null {
  const { redirects } = result;
  if (verdictOf(result) !== "ok" || redirects.length === 0) return null;
  if (!redirects.every((hop) => PERMANENT.includes(hop.status))) return null;
  const [link, end] = [new URL(url), new URL(destinationOf(url, result))];
  return isFitReplacement(link, end) ? end.href : null;
}

/** Sites also call a redirect permanent when it holds for this visitor alone. */
function isFitReplacement(link: URL, end: URL): boolean {
  if (link.href === end.href || [link, end].some(({ username, password }) => username || password)) return false;
  if (link.protocol === "https:" && end.protocol === "http:") return false;
  if (isResolver(link) && !isResolver(end)) return false;
  if (isDoorway(end) && !isDoorway(link)) return false;
  if (SESSION_IN_PATH.test(end.pathname) && !SESSION_IN_PATH.test(link.pathname)) return false;
  const added = [...end.searchParams].filter(([name, value]) => link.searchParams.get(name) !== value);
  return !added.some(([name, value]) => FLEETING.test(name.toLowerCase()) || leadsBackTo(link, value));
}

function isResolver(url: URL): boolean {
  return RESOLVERS.some((resolver) => isAtOrUnder(hostOf(url), resolver));
}

function isDoorway(url: URL): boolean {
  const names = url.pathname.toLowerCase().split("/").filter(Boolean);
  const [subdomain = "", ...domain] = hostOf(url).split(".");
  return DOORWAY.test(names.at(-1)?.replace(/\.\w+$/, "") ?? "") || (domain.length > 1 && DOORWAY.test(subdomain));
}

/** As in `?next=/the/link`: a page that means to send the reader back, whatever language its name is in. */
function leadsBackTo(link: URL, value: string): boolean {
  const back = /^(?:https?:\/)?\//.test(value) ? URL.parse(value, link.href) : null;
  return back?.hostname === link.hostname && back.pathname === link.pathname;
}
