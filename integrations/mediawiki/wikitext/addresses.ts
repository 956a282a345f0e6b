/** Addresses as editors write them: which are archive copies, and which name the same page. */

export interface Copy {
  url: string;
  /** As in `20190302101500`. */
  timestamp: string;
  capturedAt: Date;
}

const ARCHIVES = [
  String.raw`(?:web\.|wayback\.|replay\.web\.)archive\.org|archive\.org/web`,
  String.raw`archive\.(?:today|ph|is|li|fo|md|vn)|webcitation\.org|archive\.wikiwix\.com|ghostarchive\.org`,
  String.raw`perma\.cc|arquivo\.pt/wayback|wayback\.archive-it\.org|megalodon\.jp|pandora\.nla\.gov\.au`,
  String.raw`webarchive\.(?:loc\.gov|org\.uk|nationalarchives\.gov\.uk|nla\.gov\.au)`,
];
const COPY = new RegExp(String.raw`^(?:https?:)?//(?:www\.)?(?:${ARCHIVES.join("|")})/(.+)`, "i");
/** The address that a copy is of stands at its end, after a time or as a parameter. */
const ORIGINAL = /(?:^|[/=])(https?(?::\/|%3A%2F).*)|(?:^|\/)\d{4,14}\w{0,3}\/([^/]+\..+)/i;
const WRITTEN = /(?:https?:|(?<=\[))\/\/[^\s[\]<>"|{}\ufffc]*[^\s[\]<>"|{}\ufffc.,;:)']/gi;
/** What would end a link, or be read as a template, as italics or as a signature. */
const MARKUP = /[[\]<>"|{}\s]|'{2,}|~{3,}/g;

export function isArchiveCopy(url: string): boolean {
  return COPY.test(url);
}

/** The page that an address stands for. Undefined for a copy that has only a short id. */
export function originalOf(url: string): string | undefined {
  const path = COPY.exec(url)?.[1];
  if (path === undefined) return url;
  const [, withScheme, without] = ORIGINAL.exec(path) ?? [];
  return withScheme ?? without;
}

export function waybackCopy(url: string): Copy | undefined {
  const timestamp = /^https?:\/\/web\.archive\.org\/web\/(\d{14})\//.exec(url)?.[1];
  if (!timestamp) return undefined;
  const capturedAt = new Date(timestamp.replace(/(....)(..)(..)(..)(..)(..)/, "$1-$2-$3T$4:$5:$6Z"));
  return { url, timestamp, capturedAt };
}

/** Equal for addresses that differ only in scheme, `www`, letter case, escapes, a last slash or the fragment. */
export function pageKey(url: string): string {
  const plain = unescaped(url.replace(/#.*/s, "").replaceAll("&amp;", "&")).replace(/^(?:https?:)?\/+/i, "");
  return unescaped(URL.parse(`http://${plain}`)?.href.slice("http://".length) ?? plain)
    .toLowerCase()
    .replace(/^www\./, "")
    .replace(/[/?]+$/, "");
}

/** MediaWiki's tables escape other characters than its HTML does. */
export function spellingFree(url: string, base?: string): string {
  return unescaped(URL.parse(url, base)?.href ?? url);
}

/** Whatever looks like an address, be it a link or not. */
export function addressesIn(text: string): string[] {
  return text.match(WRITTEN) ?? [];
}

export function withoutScheme(address: string): string {
  return address.replace(/^(?:https?:)?\/\//i, "");
}

export function asWikitext(url: string): string {
  return url.replace(MARKUP, (text) => Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "%$&"));
}

/** Only ASCII's escapes are undone, so the result is still an address's text. */
function unescaped(text: string): string {
  return text.replace(/%[\da-f]{2}/gi, (code) => (code < "%8" ? decodeURIComponent(code) : code.toUpperCase()));
}
