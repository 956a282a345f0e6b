import { TextDecoder } from "@exodus/bytes/encoding.js";
import { ResultType, Sniffer } from "encoding-sniffer/sniffer";

const PIECE_BYTES = 16 * 1024;
/** The standard looks at 1,024 bytes, but browsers also obey a meta tag that stands below a long style sheet. */
export const DECLARATION_BYTES = 256 * 1024;
const BOM_BYTES = 3;
const SNIFF_BYTES = 256;

/** How far each kind of document is searched for its encoding, and what it has if it declares none. */
const SNIFFING = {
  page: { maxBytes: DECLARATION_BYTES, defaultEncoding: "windows-1252" },
  /** XHTML, and HTML on disk. */
  markup: { maxBytes: DECLARATION_BYTES, defaultEncoding: "UTF-8" },
  text: { maxBytes: BOM_BYTES, defaultEncoding: "UTF-8" },
};

/** The encoding of a document that starts with these bytes: by its BOM, its header or its meta tag. */
export function encodingOf(start: Uint8Array, kind: keyof typeof SNIFFING, contentType?: string | null): string {
  const transportLayerEncodingLabel = /;\s*charset\s*=\s*["']?([^\s"';,]+)/i.exec(contentType ?? "")?.[1];
  const sniffer = new Sniffer({ ...SNIFFING[kind], transportLayerEncodingLabel });
  // Given all at once, it reads on long after the matter is settled.
  for (let at = 0; at < start.length && (at === 0 || sniffer.resultType > ResultType.META_TAG); at += SNIFF_BYTES) {
    sniffer.write(start.subarray(at, at + SNIFF_BYTES));
  }
  return sniffer.encoding;
}

/** A WHATWG decoder that is the same on workerd and on every build of Node. */
export function decoderFor(encoding: string, options?: { ignoreBOM: boolean }): InstanceType<typeof TextDecoder> {
  // No decoder may be made for this one: it stands for the encodings that browsers refuse to read.
  return new TextDecoder(encoding === "replacement" ? "UTF-8" : encoding, options);
}

export interface Piece {
  bytes: Uint8Array;
  /** Set on the last piece: the body ended, or it went on past the limit. */
  end: "whole" | "cut" | null;
}

/** Re-cuts a body into pieces of set sizes, so that neither memory nor results depend on how it arrived. */
export async function* piecesOf(
  body: AsyncIterable<Uint8Array>,
  limitBytes: number,
  firstBytes = PIECE_BYTES,
): AsyncGenerator<Piece> {
  let piece = new Uint8Array(firstBytes);
  let filled = 0;
  let allowedBytes = limitBytes;
  for await (const chunk of body) {
    let rest = chunk.subarray(0, allowedBytes);
    while (rest.length > 0) {
      const taken = rest.subarray(0, piece.length - filled);
      piece.set(taken, filled);
      filled += taken.length;
      rest = rest.subarray(taken.length);
      if (filled === piece.length) {
        yield { bytes: piece, end: null };
        piece = new Uint8Array(PIECE_BYTES);
        filled = 0;
      }
    }
    allowedBytes -= chunk.length;
    if (allowedBytes < 0) break;
  }
  yield { bytes: piece.subarray(0, filled), end: allowedBytes < 0 ? "cut" : "whole" };
}

/**
 * A copy to keep. V8 makes a substring a view, which keeps the whole piece that it came from alive, and at two bytes
 * a character if any character of that piece needs them. Parsed JSON is flat and as narrow as it can be.
 */
export function detached(text: string): string {
  return JSON.parse(JSON.stringify(text));
}
