/** The ways in which a reply sends its reader on: a Location header, a Refresh header and a meta refresh. */
import { Parser } from "htmlparser2";
import { parseAddress } from "../address/address.ts";
import { urlsIn } from "../extraction/link-attributes.ts";
import { resolveBase } from "../extraction/resolve.ts";

/** A later refresh leaves time to read the page, as a session's timeout or a slide show does. */
const LONGEST_DELAY_SECONDS = 5;
/** A page that only forwards is short. */
const SEARCHED_LENGTH = 32 * 1024;
const INERT = ["noscript", "template", "noframes"];

/** A Location header's address, or null when there is none that can be followed. */
export function readLocation(value: string | null): string | null {
  // The runtime reads headers as UTF-8. Bytes in another encoding are lost, and a request would be for a wrong address.
  if (value === null || value.includes("\uFFFD")) return null;
  // A server and its proxy may both send the header. The copies arrive joined by commas, and browsers take one.
  const [first = "", ...copies] = value.split(", ");
  return copies.every((copy) => copy === first) ? first : value;
}

/** The other web page that a browser would go on to within moments of showing this one, or null. */
export function findRefresh(url: string, header: string | null, html: string): string | null {
  const { content, base } = header === null ? findMetaRefresh(url, html) : { content: header, base: url };
  if (Number.parseFloat(content) > LONGEST_DELAY_SECONDS) return null;
  const written = readLocation(urlsIn(content, "refresh")[0]?.written ?? null);
  const target = written ? URL.parse(written, base)?.href : undefined;
  const address = target && parseAddress(target);
  return address && address.href !== url ? target : null;
}

function findMetaRefresh(url: string, html: string): { content: string; base: string } {
  const found = { content: "", base: url };
  const start = html.slice(0, SEARCHED_LENGTH);
  if (!/http-equiv\s*=\s*["']?\s*refresh/i.test(start)) return found;
  let inert = 0;
  new Parser({
    onopentag(name, { href, content = "", "http-equiv": pragma = "" }) {
      if (INERT.includes(name)) inert++;
      if (inert > 0 || found.content) return;
      if (name === "base" && href !== undefined) found.base = resolveBase(href, url);
      if (name === "meta" && pragma.trim().toLowerCase() === "refresh") found.content = content;
    },
    onclosetag(name) {
      if (INERT.includes(name)) inert--;
    },
  }).end(start);
  return found;
}
