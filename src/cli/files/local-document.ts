import { cleanUrl, resolveUrl } from "../../rules/extraction/resolve.ts";
import { LIMITS } from "../../rules/limits.ts";
import { FileError } from "./file-error.ts";
import { type FileKind, fileKind } from "./file-kind.ts";
import type { Dialect } from "./formats/dialect.ts";
import { Draft } from "./formats/draft.ts";
import { scanHtml } from "./formats/html.ts";
import { markIgnored } from "./formats/ignore-comments.ts";
import { scanMarkdown } from "./formats/markdown.ts";
import { scanRst } from "./formats/rst.ts";
import { hasPlaceholder, type LocalReference, placeReferences, type Scan } from "./formats/scan.ts";
import { type Decoded, decoded } from "./tree/file-tree.ts";

const MEGABYTE = 1024 * 1024;
/** Markdown is parsed into a tree, which takes many times the text's size. */
const MOST_BYTES = { html: LIMITS.pageBytes, markdown: 2 * MEGABYTE, rst: LIMITS.pageBytes };

/** How a file is read. The dialect of an HTML file is that of its templates, and may not change the text's length. */
export interface Format {
  kind: FileKind;
  dialect?: Dialect;
}

/** A document with all that is needed to change it. */
export interface LocalDocument extends Scan, Decoded {
  /** As it is shown. */
  path: string;
  format: Format;
  bytes: Uint8Array;
}

export function parseLocalDocument(
  path: string,
  bytes: Uint8Array,
  format: Format = { kind: fileKind(path) ?? "html" },
): LocalDocument {
  const content = decoded(bytes, format.kind === "html" ? "markup" : "text");
  return { ...scanDocument(path, content, format), ...content, path, format, bytes };
}

/** Throws a `FileError` if the file is too large or too deep. */
export function scanDocument(path: string, { text, byteLength }: Decoded, format: Format): Scan {
  const mostBytes = MOST_BYTES[format.kind];
  if (byteLength > mostBytes) throw new FileError(`${path} is over the limit of ${mostBytes / MEGABYTE} MB.`);
  try {
    const scan = scanText(text, path, format);
    markIgnored(scan.references, text);
    return scan;
  } catch (error) {
    if (error instanceof RangeError) throw new FileError(`${path} is nested too deeply to read.`, { cause: error });
    throw error;
  }
}

function scanText(text: string, path: string, { kind, dialect }: Format): Scan {
  if (kind === "markdown") return scanMarkdown(text, path, dialect);
  if (kind === "rst") {
    const scan = scanRst(text, path);
    placeReferences(scan.references, text);
    return scan;
  }
  if (!dialect) return scanHtml(text, path);
  const draft = new Draft(text);
  dialect.rewrite?.(draft);
  const scan = scanHtml(draft.text, path);
  for (const found of scan.references) {
    if (hasPlaceholder(found.written)) found.written = text.slice(found.start, found.end);
  }
  placeReferences(scan.references, text);
  return scan;
}

/** The http(s) URL that a reference leads to, or null if it leads anywhere else. */
export function webUrlOf(
  { written, names = "address" }: Pick<LocalReference, "written" | "names">,
  document: Pick<LocalDocument, "base" | "encoding">,
): string | null {
  if (names !== "address" || (document.base === null && !/:|\/\//.test(written))) return null;
  const clean = cleanUrl(written);
  if (clean === null || hasPlaceholder(clean)) return null;
  const base = document.base === null ? undefined : URL.parse(withScheme(document.base))?.href;
  const url = resolveUrl(base ? clean : withScheme(clean), base, document.encoding);
  return /^https?:/i.test(url) && URL.canParse(url) ? url : null;
}

/** A file has no scheme to lend to `//host/path`. The site that is made of it will almost surely have https. */
function withScheme(url: string): string {
  return url.startsWith("//") ? `https:${url}` : url;
}
