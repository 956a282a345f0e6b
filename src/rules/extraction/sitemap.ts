import { Gunzip } from "fflate";
import { Tokenizer } from "htmlparser2";
import { LIMITS } from "../limits.ts";
import { decoderFor, detached, encodingOf, piecesOf } from "./decode.ts";
import { cleanUrl, resolveUrl } from "./resolve.ts";
import { TextWindow } from "./text-window.ts";

/** The limits of https://www.sitemaps.org/protocol.html. */
const MOST_URLS = 50_000;
const MOST_BYTES = 50 * 1024 * 1024;
/** Deflate can grow a thousandfold, so it is fed in small steps. */
const INFLATE_STEP_BYTES = 1024;
const LONGEST_ENTRY = 2 * LIMITS.urlLength;

export interface Sitemap {
  pages: string[];
  /** The further sitemaps that an index names. */
  sitemaps: string[];
  cutShort: boolean;
}

type OnEntry = (list: "pages" | "sitemaps", written: string) => void;

interface EntryReader {
  write(text: string): void;
  end(): void;
}

/**
 * Reads an XML sitemap, a sitemap index or a plain list of URLs, gzipped or not, as it streams in. It gives
 * distinct http(s) URLs of any host. Anything else, such as an HTML error page, gives empty lists; a damaged
 * gzip gives what came before the damage, cut short. An error of `body` is let through.
 */
export async function readSitemap(body: AsyncIterable<Uint8Array>, url: string): Promise<Sitemap> {
  const found = { pages: new Set<string>(), sitemaps: new Set<string>() };
  let characters = 0;
  let cutShort = false;
  const onEntry: OnEntry = (list, written) => {
    const clean = cleanUrl(written);
    const entry = clean && resolveUrl(detached(clean), url, "UTF-8");
    if (!entry || entry.length > LIMITS.urlLength || !/^https?:/.test(entry) || !URL.parse(entry)) return;
    if (found[list].has(entry)) return;
    characters += entry.length;
    if (found.pages.size + found.sitemaps.size === MOST_URLS || characters > LIMITS.pageBytes) cutShort = true;
    else found[list].add(entry);
  };

  let decoder: ReturnType<typeof decoderFor> | undefined;
  let reader: EntryReader | undefined;
  const onDamage = (): void => {
    cutShort = true;
  };
  for await (const { bytes, end } of piecesOf(gunzipped(body, onDamage), MOST_BYTES)) {
    decoder ??= decoderFor(encodingOf(bytes, "text"));
    const text = decoder.decode(bytes, { stream: end !== "whole" });
    if (text.trim() !== "") reader ??= text.trimStart().startsWith("<") ? xmlReader(onEntry) : listReader(onEntry);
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

function listReader(onEntry: OnEntry): EntryReader {
  let unfinished = "";
  const take = (line: string): void => {
    if (/^\s*https?:\/\//i.test(line)) onEntry("pages", line);
  };
  return {
    write(text) {
      const lines = (unfinished + text).split(/[\r\n]/);
      unfinished = (lines.pop() ?? "").slice(0, LONGEST_ENTRY);
      lines.forEach(take);
    },
    end: () => take(unfinished),
  };
}

/** Takes each `loc` that has the prefix of the `url` or `sitemap` around it, which `image:loc` has not. */
function xmlReader(onEntry: OnEntry): EntryReader {
  const window = new TextWindow();
  let depth = 0;
  let entry: { list: "pages" | "sitemaps"; locName: string; depth: number } | null = null;
  let loc: string | null = null;
  const addText = (text: string): void => {
    if (loc !== null && loc.length < LONGEST_ENTRY) loc = (loc + text).trimStart();
  };
  const close = (): void => {
    if (entry && loc !== null) onEntry(entry.list, loc);
    loc = null;
    if (entry?.depth === depth--) entry = null;
  };
  const ignore = (): void => {};
  const tokenizer = new Tokenizer(
    { xmlMode: true },
    {
      onopentagname(start, end) {
        depth++;
        const name = window.slice(start, end).toLowerCase();
        const [, prefix = "", kind] = /^([^:]*:)?(url|sitemap)$/.exec(name) ?? [];
        if (kind && !entry) entry = { list: kind === "url" ? "pages" : "sitemaps", locName: `${prefix}loc`, depth };
        else if (name === entry?.locName && depth === entry.depth + 1) loc = "";
      },
      onclosetag: close,
      onselfclosingtag: close,
      ontext: (start, end) => addText(window.slice(start, end)),
      ontextentity: (codePoint) => addText(String.fromCodePoint(codePoint)),
      oncdata: (start, end, closerLength) => addText(window.slice(start, end - closerLength)),
      onattribdata: ignore,
      onattribend: ignore,
      onattribentity: ignore,
      onattribname: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onopentagend: ignore,
      onprocessinginstruction: ignore,
    },
  );
  return {
    write(text) {
      window.write(text);
      tokenizer.write(text);
    },
    end: () => tokenizer.end(),
  };
}
