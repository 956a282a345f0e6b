/** Documents that are lists of addresses: sitemaps, feeds, and plain text with one address a line. */
import { LIMITS } from "../limits.ts";
import { decoderFor, encodingOf } from "./decode.ts";
import type { DocumentReading, FoundLink } from "./found-link.ts";
import { mediaTypeOf } from "./read-document.ts";
import { readSitemap } from "./sitemap.ts";

/** A list shows within this much that it is one, also under a long comment. */
export const LIST_SIGN_BYTES = 16 * 1024;

const PROLOGUE = /<\?[^<>]*>|<!--[\s\S]*?(?:-->|$)|<!doctype[^<>]*>/gi;
const LIST_TYPE = /^$|^text\/(?:html|plain)$|[/+]xml$|gzip$|octet-stream$/;

interface About {
  url: string;
  contentType: string | null;
}

/** Servers send lists under many types, `text/html` among them. */
export function mayBeList({ contentType }: About): boolean {
  return LIST_TYPE.test(mediaTypeOf(contentType));
}

export function listKind(start: Uint8Array, { url, contentType }: About): "sitemap" | "feed" | "plain" | null {
  const isGzip = start[0] === 0x1f && start[1] === 0x8b;
  if (isGzip) return /\.xml\.gz$|sitemap[^/]*$/i.test(new URL(url).pathname) ? "sitemap" : null;
  const text = decoderFor(encodingOf(start, "text")).decode(start).replace(PROLOGUE, "");
  if (/^\s*<(?:\w+:)?(?:urlset|sitemapindex)[\s>/]/i.test(text)) return "sitemap";
  if (/^\s*<(?:\w+:)?(?:rss|feed|rdf)[\s>]/i.test(text)) return "feed";
  return mediaTypeOf(contentType) === "text/plain" && /^\s*https?:\/\/\S+\s*?(?:\n|$)/i.test(text) ? "plain" : null;
}

export async function readList(
  body: AsyncIterable<Uint8Array>,
  page: string,
): Promise<Pick<DocumentReading, "links" | "cutShort"> & { sitemaps: string[] }> {
  const links: FoundLink[] = [];
  let isFull = false;
  const { sitemaps, cutShort } = await readSitemap(body, page, (url, line, element) => {
    isFull = links.length === LIMITS.links;
    if (!isFull) links.push({ url, role: "content", sources: [{ page, line, element, label: "" }], sourceCount: 1 });
  });
  return { links, sitemaps, cutShort: isFull ? "link-count" : cutShort ? "page-size" : null };
}
