/** Reads an HTML page, a stylesheet, a sitemap or a feed, no further than its reader needs. */
import { DECLARATION_BYTES, decoderFor } from "../rules/extraction/decode.ts";
import type { DocumentReading, FoundLink } from "../rules/extraction/found-link.ts";
import { AnchorReader } from "../rules/extraction/read-anchors.ts";
import { documentEncoding, documentKind, readDocument } from "../rules/extraction/read-document.ts";
import { LIST_SIGN_BYTES, listKind, mayBeList, readList } from "../rules/extraction/read-list.ts";
import { LIMITS } from "../rules/limits.ts";
import { findDeadPageSign, isPlainlyAlive } from "../rules/page-signs.ts";
import { drawsHeadings } from "../rules/site-rules/site-rules.ts";
import type { Anchors } from "../rules/verdict/anchor-hashes.ts";
import type { PageFacts } from "../rules/verdict/answer.ts";
import { findRefresh } from "../rules/verdict/forwarding.ts";
import { hasFragments, showsItsAnchors } from "../rules/verdict/fragments.ts";
import type { Body } from "./body.ts";

/** A page shows within this much whether it is an error page. */
export const SIGN_BYTES = DECLARATION_BYTES;
/** Most pages show far sooner that they are not. */
const EARLY_LOOKS = [16 * 1024, 64 * 1024];
/** Control characters that no text holds: https://mimesniff.spec.whatwg.org/#binary-data-byte */
const BINARY = /[^\t\n\f\r\P{Cc}\x7f-\x9f]/gu;

export interface PageReading extends PageFacts {
  links: FoundLink[];
  /** The further sitemaps that an index names. They are among its links too. */
  sitemaps?: string[];
  cutShort: DocumentReading["cutShort"] | "page-time";
}

export interface About {
  url: string;
  contentType: string | null;
  /** For the reader `anchors`: it may stop once it has found these, each from its `#` on. */
  fragments?: string[];
}

/** A null reading means that the body is not of the reader's kind. `start` is for spotting a bot wall or a refresh. */
export interface Read<Reading> {
  reading: Reading | null;
  start?: string;
}

interface Opening {
  text: string;
  encoding: string;
  deadSign: PageFacts["deadSign"];
}

/** Reads as much of an HTML page as the verdict on a link to it needs. */
export async function judgePage(body: Body, about: About, wantsAnchors: boolean): Promise<Read<PageReading>> {
  if (documentKind(about.contentType) !== "html") return { reading: null };
  const opening = await readOpening(body, about);
  const { text, deadSign } = opening;
  const reader = wantsAnchors && !deadSign ? anchorReaderFor(opening, about) : null;
  const anchors = reader && (await readAnchors(body, reader, about));
  return { reading: { links: [], anchors, deadSign, cutShort: null }, start: text };
}

/** Reads a whole document for its links. A feed or a plain list counts only as the target of a check. */
export async function readLinks(body: Body, about: About, isTarget: boolean): Promise<Read<PageReading>> {
  const list = mayBeList(about) ? listKind(await body.peek(LIST_SIGN_BYTES), about) : null;
  if (list === "sitemap" || (list && isTarget)) {
    const { cutShort, ...found } = await readList(body.chunks(), about.url);
    if (found.links.length === 0 && cutShort) return { reading: null };
    return { reading: { ...found, anchors: null, deadSign: null, cutShort: cutShort ?? timeCut(body) } };
  }
  const kind = documentKind(about.contentType);
  if (kind === null) return { reading: null };
  const opening = kind === "html" ? await readOpening(body, about) : null;
  if (opening && !isText(opening.text)) return { reading: null };

  const reader = opening && anchorReaderFor(opening, about);
  const { links, cutShort } = await readDocument(passingBy(reader, body.chunks()), about);
  const anchors = reader && body.ending === "whole" && !cutShort ? judgeable(reader.anchors(), about) : null;
  const reading = { links, anchors, deadSign: opening?.deadSign ?? null, cutShort: cutShort ?? timeCut(body) };
  return { reading, start: opening?.text };
}

async function readOpening(body: Body, { url, contentType }: About): Promise<Opening> {
  for (let look = 0; ; look++) {
    const length = EARLY_LOOKS[look] ?? SIGN_BYTES;
    const bytes = await body.peek(length);
    const encoding = documentEncoding(bytes, contentType);
    const text = decoderFor(encoding).decode(bytes);
    if (bytes.length < length || length === SIGN_BYTES)
      return { text, encoding, deadSign: findDeadPageSign(text, url) };
    if (isPlainlyAlive(text, url)) return { text, encoding, deadSign: null };
  }
}

function anchorReaderFor({ text, encoding }: Opening, { url }: About): AnchorReader | null {
  const isHopeless = drawsHeadings(url, true) || !showsItsAnchors(text) || findRefresh(url, null, text) !== null;
  return isHopeless ? null : new AnchorReader(encoding);
}

async function readAnchors(body: Body, reader: AnchorReader, about: About): Promise<Anchors | null> {
  let bytesRead = 0;
  // A page of the usual size is read whole, since its anchors then serve every link to it.
  let nextLook = 2 * SIGN_BYTES;
  for await (const chunk of body.chunks(LIMITS.pageBytes)) {
    reader.write(chunk);
    bytesRead += chunk.length;
    if (!about.fragments || bytesRead < nextLook) continue;
    nextLook = 2 * bytesRead;
    const anchors = reader.anchors();
    if (!anchors || hasFragments(anchors, about.fragments)) return anchors && { ...anchors, isPartial: true };
  }
  return body.ending === "whole" ? judgeable(reader.anchors(), about) : null;
}

function judgeable(anchors: Anchors | null, { url }: About): Anchors | null {
  return anchors && !drawsHeadings(url, anchors.hasUserContent ?? false) ? anchors : null;
}

async function* passingBy(reader: AnchorReader | null, chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    reader?.write(chunk);
    yield chunk;
  }
}

/** An empty body, or one in a packing that we do not know, would pass for a page without links. */
function isText(text: string): boolean {
  const start = text.slice(0, 1024);
  return text !== "" && (start.match(BINARY)?.length ?? 0) <= start.length / 50;
}

function timeCut(body: Body): "page-time" | null {
  return body.ending === "too-slow" ? "page-time" : null;
}
