import { access, constants, readFile } from "node:fs/promises";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import writeFileAtomic from "write-file-atomic";
import type { Source } from "../../rules/extraction/found-link.ts";
import { trimmedBounds } from "../../rules/extraction/resolve.ts";
import { escapeUrl, plainUrl, spellingFor } from "./escape-url.ts";
import { FileError, fileErrorFor } from "./file-error.ts";
import { hasPlaceholder, type LocalReference } from "./formats/scan.ts";
import { type LocalDocument, parseLocalDocument, webUrlOf } from "./local-document.ts";
import { Project } from "./project.ts";
import { splice } from "./splice.ts";
import { absolutePath } from "./tree/paths.ts";
import type { LocalRepair } from "./types.ts";

export interface Change {
  from: string;
  to: string;
  source: Source;
}

export interface Fix {
  path: string;
  before: Uint8Array;
  after: Uint8Array;
  /** One for each place that was altered. With none, `after` is `before` and `diff` is empty. */
  changes: Change[];
  /** Places that could not be altered without touching more than the link. The user should be told of them. */
  leftAlone: Change[];
  /** A unified diff of the decoded text, with `a/` and `b/` before the path. For UTF-8, `git apply` takes it. */
  diff: string;
}

/**
 * Works out how one file changes when its links are replaced, and writes nothing.
 *
 * A key of `replacements` is a whole URL as `checkFiles` gives it in `web`, fragment included, and its value is
 * the whole new http(s) URL; any other value is ignored. If a new URL is itself a key, the chain is followed to
 * its end, so that a second run changes nothing. Of `repairs`, those for this file are made. Files that share a
 * `project` have their generator's config read once. Throws a `FileError` if the file can't be read.
 */
export async function planFix(
  path: string,
  replacements: ReadonlyMap<string, string>,
  repairs: readonly LocalRepair[] = [],
  project = new Project(),
): Promise<Fix> {
  const bytes = await readFile(path).catch(fileErrorFor(path, "read"));
  return fixDocument(parseLocalDocument(path, bytes, project.formatOf(absolutePath(path))), replacements, repairs);
}

/**
 * Writes a planned fix atomically, keeping the file's mode and owner and following a symbolic link. A fix
 * without changes writes nothing. Throws a `FileError`, with the file left as it is, if it is read-only, has
 * changed since `planFix`, or can't be written.
 */
export async function writeFix({ path, before, after, changes }: Fix): Promise<void> {
  if (changes.length === 0) return;
  const current = await readFile(path).catch(fileErrorFor(path, "read"));
  if (!current.equals(before)) throw new FileError(`${path} changed while its links were checked. Run the fix again.`);
  // A rename would replace even a read-only file.
  await access(path, constants.W_OK).catch(fileErrorFor(path, "written"));
  await writeFileAtomic(path, Buffer.from(after)).catch(fileErrorFor(path, "written"));
}

export function fixDocument(
  document: LocalDocument,
  replacements: ReadonlyMap<string, string>,
  repairs: readonly LocalRepair[] = [],
): Fix {
  const own = repairs.filter(({ source }) => source.page === document.path);
  const byPlace = new Map(own.map((repair) => [`${repair.source.line} ${repair.source.written}`, repair]));
  const wanted = new Map<LocalReference, Change>();
  for (const reference of document.references) {
    if (reference.isIgnored) continue;
    const repair = byPlace.get(`${reference.source.line} ${reference.written}`);
    const from = webUrlOf(reference, document);
    const to = from && lastReplacement(from, reference, replacements);
    if (repair) wanted.set(reference, { from: reference.written, to: repair.to, source: reference.source });
    else if (from && to) wanted.set(reference, { from, to, source: reference.source });
  }
  const made = new Map([...wanted].filter(([reference]) => reference.syntax !== "unplaced"));
  let fixed = applied(document, made);
  // The result is read again. Where the surroundings give a new link another meaning, the old one stays.
  for (let wrong = firstMisread(document, fixed, made); wrong; wrong = firstMisread(document, fixed, made)) {
    made.delete(wrong);
    fixed = applied(document, made);
  }
  const name = document.path.replace(/^\//, "");
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return {
    path: document.path,
    before: document.bytes,
    after: fixed.bytes,
    changes: [...made.values()],
    leftAlone: [...wanted].filter(([reference]) => !made.has(reference)).map(([, change]) => change),
    diff:
      made.size === 0
        ? ""
        : createTwoFilesPatch(`a/${name}`, `b/${name}`, document.text, fixed.text, undefined, undefined, options),
  };
}

/** Null if there is none, or if the chain goes round in a circle. */
function lastReplacement(
  url: string,
  { syntax }: LocalReference,
  replacements: ReadonlyMap<string, string>,
): string | null {
  const seen = new Set([url]);
  let last: string | null = null;
  for (let next = replacements.get(url); next !== undefined; next = replacements.get(next) ?? replacements.get(last)) {
    const plain = plainUrl(next);
    if (plain === null || spellingFor(plain, syntax) === last) break;
    last = spellingFor(plain, syntax);
    if (seen.has(last)) return null;
    seen.add(last);
  }
  return last;
}

function applied(document: LocalDocument, changes: ReadonlyMap<LocalReference, Change>): LocalDocument {
  if (changes.size === 0) return document;
  const edits = [...changes].map(([reference, { to }]) => {
    const [start, end] = trimmedBounds(document.text, reference.start, reference.end);
    return { start, end, text: hasPlaceholder(to) ? to : escapeUrl(to, reference) };
  });
  return parseLocalDocument(document.path, splice(document, edits), document.format);
}

/** The changed reference at or before the first that doesn't read in `fixed` as it should. */
function firstMisread(
  document: LocalDocument,
  fixed: LocalDocument,
  changes: ReadonlyMap<LocalReference, Change>,
): LocalReference | undefined {
  let suspect = changes.keys().next().value;
  for (const [index, reference] of document.references.entries()) {
    const change = changes.get(reference);
    if (change) suspect = reference;
    const read = fixed.references[index];
    if (!read || (read.written !== (change?.to ?? reference.written) && webUrlOf(read, fixed) !== change?.to))
      return suspect;
  }
  const isAlike = fixed.references.length === document.references.length && fixed.encoding === document.encoding;
  return isAlike ? undefined : suspect;
}
