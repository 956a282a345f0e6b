import { decoderFor } from "../../rules/extraction/decode.ts";
import type { LocalDocument } from "./local-document.ts";

/** The most bytes that a decoder holds back while it waits for the rest of a character. */
const MOST_PENDING_BYTES = 4;

/** Text to put in place of a document's text from `start` up to `end`. */
export interface Edit {
  start: number;
  end: number;
  /** Only ASCII, unless the document is in UTF-8 or UTF-16. */
  text: string;
}

/** Applies edits, in rising order, to the bytes. Nothing is encoded again, so even invalid bytes stay as they were. */
export function splice({ bytes, encoding }: LocalDocument, edits: readonly Edit[]): Uint8Array {
  const decoder = decoderFor(encoding, { ignoreBOM: true });
  let bytesRead = 0;
  let textLength = 0;
  const byteOffsetOf = (offset: number): number => {
    while (textLength < offset && bytesRead < bytes.length) {
      // A byte gives at most one UTF-16 unit, so this step can't pass the offset.
      const step = Math.max(1, offset - textLength - MOST_PENDING_BYTES);
      textLength += decoder.decode(bytes.subarray(bytesRead, bytesRead + step), { stream: true }).length;
      bytesRead += step;
    }
    // A broken character shows only with the one after it, which has then been read too.
    return bytesRead - Math.max(0, textLength - offset) * encoded(" ", encoding).length;
  };

  const parts: Uint8Array[] = [];
  let keptFrom = 0;
  for (const { start, end, text } of edits) {
    parts.push(bytes.subarray(keptFrom, byteOffsetOf(start)), encoded(text, encoding));
    keptFrom = byteOffsetOf(end);
  }
  return Buffer.concat([...parts, bytes.subarray(keptFrom)]);
}

function encoded(text: string, encoding: string): Buffer {
  if (encoding === "UTF-16BE") return Buffer.from(text, "utf16le").swap16();
  return Buffer.from(text, encoding === "UTF-16LE" ? "utf16le" : "utf8");
}
