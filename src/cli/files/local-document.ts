import { readFile, stat } from "node:fs/promises";
import { decoderFor, encodingOf } from "../../rules/extraction/decode.ts";
import { cleanUrl, resolveUrl } from "../../rules/extraction/resolve.ts";
import { LIMITS } from "../../rules/limits.ts";
import { fileKind } from "./file-kind.ts";
import { FileError, fileErrorFor } from "./find-files.ts";
import { type LocalReference, type Scan, scanHtml } from "./scan-html.ts";
import { scanMarkdown } from "./scan-markdown.ts";

const MEGABYTE = 1024 * 1024;
/** Markdown is parsed into a tree, which takes some hundred times the text's size. */
const MOST_BYTES = { html: LIMITS.pageBytes, markdown: 2 * MEGABYTE };
/** Jekyll, Hugo, Jinja, ERB, PHP and the like fill these in when a site is built. */
const PLACEHOLDER = /\{\{|\{%|<%|<\?|\$\{/;

export interface LocalDocument extends Scan {
  path: string;
  kind: "html" | "markdown";
  bytes: Uint8Array;
  encoding: string;
  /** With its BOM, if it has one. */
  text: string;
}

/** Throws a `FileError` if the file can't be read or is too large. */
export async function readLocalDocument(path: string): Promise<LocalDocument> {
  const mostBytes = MOST_BYTES[fileKind(path) ?? "html"];
  const stats = await stat(path).catch(fileErrorFor(path, "read"));
  if (!stats.isFile()) throw new FileError(`${path} is not a regular file.`);
  if (stats.size > mostBytes) throw new FileError(`${path} is over the limit of ${mostBytes / MEGABYTE} MB.`);
  return parseLocalDocument(path, await readFile(path).catch(fileErrorFor(path, "read")));
}

export function parseLocalDocument(path: string, bytes: Uint8Array): LocalDocument {
  const kind = fileKind(path) ?? "html";
  const encoding = encodingOf(bytes, kind === "html" ? "markup" : "text");
  const text = decoderFor(encoding, { ignoreBOM: true }).decode(bytes);
  try {
    return { path, kind, bytes, encoding, text, ...(kind === "html" ? scanHtml : scanMarkdown)(text, path) };
  } catch (error) {
    // Markdown's tree is walked by recursion.
    throw error instanceof RangeError
      ? new FileError(`${path} is nested too deeply to read.`, { cause: error })
      : error;
  }
}

export function hasPlaceholder(written: string): boolean {
  return PLACEHOLDER.test(written);
}

/** The http(s) URL that a reference leads to, or null if it leads anywhere else. */
export function webUrlOf(reference: LocalReference, document: LocalDocument): string | null {
  const clean = cleanUrl(reference.written);
  if (clean === null || hasPlaceholder(clean)) return null;
  const base = URL.parse(withScheme(document.base ?? ""))?.href;
  const url = resolveUrl(base ? clean : withScheme(clean), base, document.encoding);
  return /^https?:/i.test(url) && URL.parse(url) ? url : null;
}

/** A file has no scheme to lend to `//host/path`. The site that is made of it will almost surely have https. */
function withScheme(url: string): string {
  return url.startsWith("//") ? `https:${url}` : url;
}
