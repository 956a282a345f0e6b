import { parse } from "tldts";
import { hostOf } from "./address.ts";
import { findAddressFault, isIpAddress, isPrivateHost } from "./guard.ts";

const NO_HOST = { fault: "This is not a host name. Give one name, such as example.org." };
const SCHEME = /^(?:https?:\/*|[a-z][a-z\d+.-]*:\/\/|\/\/)/i;

/** Reads the name of one public site as people type or paste it. `*.example.org` is read as `example.org`. */
export function readTypedHost(text: string): { host: string } | { fault: string } {
  const typed = text.trim().replace(/^<(.*)>$|^"(.*)"$/s, "$1$2");
  if (typed === "") return { fault: "Give the site's host name, such as example.org." };
  const rest = typed.replace(SCHEME, "").replace(/^\*?\./, "");
  // The URL parser drops tabs and line breaks, which would join two names into one.
  const url = /^[^/?#]*\s|[\r\n]/.test(rest) ? null : URL.parse(`http://${rest}`);
  if (!url) return NO_HOST;
  if (url.username !== "" && !SCHEME.test(typed)) {
    return { fault: "This looks like an e-mail address. Give the site's host name, such as example.org." };
  }
  const host = hostOf(url);
  if (isIpAddress(host)) return { fault: `${host} is an IP address. Give the site's host name instead.` };
  if (findAddressFault(`http://${host}/`, [])?.reason === "invalid-url") return NO_HOST;
  if (isPublicSuffix(host)) {
    return { fault: `${host} is a public suffix, which many owners share. Give your own name under it.` };
  }
  if (isPrivateHost(host)) return { fault: `${host} is not a name on the public internet, and is never requested.` };
  return { host };
}

function isPublicSuffix(host: string): boolean {
  // Asking about a name beneath it also finds the likes of `sch.uk`, which the list has only as `*.sch.uk`.
  const { publicSuffix, isIcann, isPrivate } = parse(`any-name.${host}`, {
    allowPrivateDomains: true,
    validateHostname: false,
  });
  return Boolean(isIcann || isPrivate) && (publicSuffix ?? "").length >= host.length;
}
