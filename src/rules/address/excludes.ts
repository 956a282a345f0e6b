import { matchWildcards } from "./wildcards.ts";

/** A pattern matches anywhere in an address, in any letter case, and `*` stands for any text. */
export function isExcluded(url: string, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => matchWildcards(`*${pattern.toLowerCase()}*`, url.toLowerCase()) !== null);
}

/** Plain text as above, or a regular expression in a form that JSON keeps. Only the command takes those. */
export type Pattern = string | Pick<RegExp, "source" | "flags">;

export interface Filter {
  exclude?: Pattern[];
  include?: Pattern[];
}

const compiled = new WeakMap<object, RegExp>();

export function matches(pattern: Pattern, text: string): boolean {
  if (typeof pattern === "string") return isExcluded(text, [pattern]);
  return compiled.getOrInsertComputed(pattern, () => new RegExp(pattern.source, pattern.flags)).test(text);
}

/** As in lychee, an include wins over any exclude, and includes alone leave out all else. */
export function isFilteredOut({ exclude = [], include = [] }: Filter, fits: (pattern: Pattern) => boolean): boolean {
  if (include.some(fits)) return false;
  return exclude.length === 0 ? include.length > 0 : exclude.some(fits);
}

/** Other checkers take regular expressions here. One pasted in would silently match nothing. */
export function looksLikeRegExp(pattern: string): boolean {
  return /^\^|\$$|\\[./dw]|\/\.\*|^\.\*/.test(pattern);
}
