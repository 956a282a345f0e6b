/** The patterns of `--exclude`, `--include` and `--exclude-file`: plain text with `*`, or regular expressions. */

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { InvalidArgumentError } from "commander";
import { type Filter, isFilteredOut, looksLikeRegExp, matches, type Pattern } from "../../rules/address/excludes.ts";

/** What no address holds, beyond the plain cases of `looksLikeRegExp`. A `|` may stand in a query. */
const MARKS_OF_A_REGEXP = /\\\W|https\?|\(\?|[.\])]\+|\[\^|\[\w-\w|^[^=]*\|/;
/** Such as `http`, `^https?` or `mailto*`, which mean a kind of address and not `http.md`. */
const SCHEME_NAME = /^\^?(https?\??|ftp|mailto|tel)(\.?\*)?$/i;
const POSIX_CLASSES: Record<string, string> = {
  alnum: "a-zA-Z\\d",
  alpha: "a-zA-Z",
  digit: "\\d",
  xdigit: "\\da-fA-F",
};

/** For a repeatable option, in whose value a comma is just a comma. */
export function patternList(text: string, earlier: Pattern[] = []): Pattern[] {
  const pattern = text.trim();
  if (pattern === "") throw new InvalidArgumentError("An empty pattern would match everything.");
  return [...earlier, looksLikeRegExp(pattern) || MARKS_OF_A_REGEXP.test(pattern) ? toRegExp(pattern) : pattern];
}

/** Also takes the spellings of Rust's `regex`, in which lychee's users write. */
export function toRegExp(pattern: string): Pattern {
  const flags = (pattern.includes("(?i)") ? "i" : "") + (/\\p\{/i.test(pattern) ? "u" : "");
  const source = pattern
    .replaceAll("(?i)", "")
    .replaceAll("(?P<", "(?<")
    .replace(/\\./g, (escaped) => ({ "\\A": "^", "\\z": "$" })[escaped] ?? escaped)
    .replace(/\[:([a-z]+):\]/g, (whole, name) => POSIX_CLASSES[name] ?? whole);
  try {
    return { source: new RegExp(source, flags).source, flags };
  } catch (error) {
    const cause = (error as Error).message.split(": ").at(-1);
    throw new InvalidArgumentError(`${pattern} is not a valid regular expression: ${cause}.`);
  }
}

export function matchesAny(patterns: readonly Pattern[], text: string): boolean {
  return patterns.some((pattern) => matches(pattern, text));
}

export function isLeftOut(filter: Filter, url: string, written = url): boolean {
  const isPath = !/^[a-z][a-z\d+.-]+:/i.test(url);
  return isFilteredOut(filter, (pattern) =>
    (isPath ? spellingsOfPath(pattern, url, written) : [url, written]).some((text) => matches(pattern, text)),
  );
}

function spellingsOfPath(pattern: Pattern, url: string, written: string): string[] {
  if (SCHEME_NAME.test(typeof pattern === "string" ? pattern : pattern.source)) return [];
  if (typeof pattern === "string") return [url, written];
  // lychee matches a file's whole URL. The folders above the project would match by chance, unless they are meant.
  if (!pattern.source.includes("file:")) return [url, written, `file:///${url}`];
  const [path = "", ...fragment] = url.split("#");
  return [[pathToFileURL(resolve(path)).href, ...fragment].join("#")];
}
