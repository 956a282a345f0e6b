// The first import gives the second its tables for Shift_JIS, GBK and the other multi-byte encodings.
import "@exodus/bytes/encoding.js";
import { percentEncodeAfterEncoding } from "@exodus/bytes/whatwg.js";
import { withoutPasswords } from "../address/passwords.ts";
import { LIMITS } from "../limits.ts";
import { detached } from "./decode.ts";

const NOT_A_LINK = /^(javascript|data|about|blob):/i;
const SPECIAL_QUERY_SET = " \"#'<>";

/** The bounds of a written URL without the spaces and control characters that a browser strips from its ends. */
export function trimmedBounds(text: string, start = 0, end = text.length): [start: number, end: number] {
  let [from, to] = [start, end];
  while (from < to && text.charCodeAt(from) <= 0x20) from++;
  while (to > from && text.charCodeAt(to - 1) <= 0x20) to--;
  return [from, to];
}

/** A written URL as a browser's URL parser sees it, or null when it leads nowhere: empty, a script or inline data. */
export function cleanUrl(written: string): string | null {
  const clean = written
    .slice(...trimmedBounds(written))
    .replace(/[\t\n\r]/g, "")
    .slice(0, LIMITS.urlLength + 1);
  return clean === "" || NOT_A_LINK.test(clean) ? null : clean;
}

/** Resolves a `cleanUrl`. One that can't be parsed is returned as it is, and a long one is cut to just too long. */
export function resolveUrl(clean: string, base: string | undefined, encoding: string): string {
  return withoutPasswords(resolveAsBrowser(clean, base, encoding));
}

function resolveAsBrowser(clean: string, base: string | undefined, encoding: string): string {
  const url = URL.parse(clean, base);
  if (!url) return clean;
  // The path and the fragment are always UTF-8, but a query is sent in the encoding of its page.
  const query = encoding.startsWith("UTF-") ? undefined : /^[^?#]*\?([^#]*)/.exec(clean)?.[1];
  if (query && /[^\0-\x7f]/.test(query) && url.protocol.startsWith("http") && encoding !== "replacement") {
    url.search = `?${percentEncodeAfterEncoding(encoding, query, SPECIAL_QUERY_SET)}`;
  }
  const { href } = url;
  if (href.length > LIMITS.urlLength) return detached(href.slice(0, LIMITS.urlLength + 1));
  // What was cut before it was resolved must stay too long, or a part of it would be requested.
  return clean.length > LIMITS.urlLength || href === clean ? clean : href;
}

/** The address that `<base href>` gives a page's relative links. */
export function resolveBase(href: string, pageUrl: string): string {
  const base = URL.parse(href.slice(0, LIMITS.urlLength + 1), pageUrl)?.href;
  return base === undefined || NOT_A_LINK.test(base) ? pageUrl : base;
}
