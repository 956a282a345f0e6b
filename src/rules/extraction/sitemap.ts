import { Gunzip } from "fflate";
import { LIMITS } from "../limits.ts";
import { decoderFor, detached, encodingOf, piecesOf } from "./decode.ts";
import { type EntryReader, type OnEntry, plainReader, xmlReader } from "./list-entries.ts";
import { cleanUrl, resolveUrl } from "./resolve.ts";

/** The limits of https://www.sitemaps.org/protocol.html. */
const MOST_URLS = 50_000;
const MOST_BYTES = 50 * 1024 * 1024;
/** Deflate can grow a thousandfold, so it is fed in small steps. */
const INFLATE_STEP_BYTES = 1024;

export interface Sitemap {
  pages: string[];
  /** The further sitemaps that an index names. */
  sitemaps: string[];
  cutShort: boolean;
}

/**
 * Reads an XML sitemap, an index, a feed or a plain list of URLs, gzipped or not, as it streams in. It gives
 * distinct http(s) URLs of any host. Anything else, such as an HTML error page, gives empty lists; a damaged
 * gzip gives what came before the damage, cut short. An error of `body` is let through.
 * `onFound` is told where each URL stands.
 */
export async function readSitemap(
  body: AsyncIterable<Uint8Array>,
  url: string,
  onFound?: (url: string, line: number, element: string) => void,
): Promise<Sitemap> {
  const found = { pages: new Set<string>(), sitemaps: new Set<string>() };
  let characters = 0;
  let cutShort = false;
  const onEntry: OnEntry = (list, written, line, element) => {
    const clean = cleanUrl(written);
    const entry = clean && resolveUrl(detached(clean), url, "UTF-8");
    if (!entry || entry.length > LIMITS.urlLength || !/^https?:/.test(entry) || !URL.parse(entry)) return;
    if (found[list].has(entry)) return;
    characters += entry.length;
    if (found.pages.size + found.sitemaps.size === MOST_URLS || characters > LIMITS.pageBytes) cutShort = true;
    if (cutShort) return;
    found[list].add(entry);
    onFound?.(entry, line, element);
  };

  let decoder: ReturnType<typeof decoderFor> | undefined;
  let reader: EntryReader | undefined;
  const onDamage = (): void => {
    cutShort = true;
  };
  for await (const { bytes, end } of piecesOf(gunzipped(body, onDamage), MOST_BYTES)) {
    decoder ??= decoderFor(encodingOf(bytes, "text"));
    const text = decoder.decode(bytes, { stream: end !== "whole" });
    if (text.trim() !== "") reader ??= text.trimStart().startsWith("<") ? xmlReader(onEntry) : plainReader(onEntry);
    reader?.write(text);
    if (end === "cut") cutShort = true;
    if (cutShort) break;
    if (end === "whole") reader?.end();
  }
  return { pages: [...found.pages], sitemaps: [...found.sitemaps], cutShort };
}

/** Gzip is known by its first bytes: names and headers lie, and fetch may have unpacked it already. */
async function* gunzipped(body: AsyncIterable<Uint8Array>, onCut: () => void): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  let gunzip: Gunzip | null | undefined;
  for await (const { bytes, end } of piecesOf(body, MOST_BYTES + 1)) {
    if (gunzip === undefined)
      gunzip = bytes[0] === 0x1f && bytes[1] === 0x8b ? new Gunzip((data) => output.push(data)) : null;
    if (!gunzip) {
      yield bytes;
      continue;
    }
    for (let at = 0; at <= bytes.length; at += INFLATE_STEP_BYTES) {
      const isLast = end !== null && at + INFLATE_STEP_BYTES > bytes.length;
      try {
        gunzip.push(bytes.subarray(at, at + INFLATE_STEP_BYTES), isLast);
      } catch {
        return onCut();
      }
      yield* output.splice(0);
    }
  }
}
