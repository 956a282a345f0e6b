import { matchWildcards } from "./wildcards.ts";

/** A pattern matches anywhere in an address, in any letter case, and `*` stands for any text. */
export function isExcluded(url: string, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => matchWildcards(`*${pattern.toLowerCase()}*`, url.toLowerCase()) !== null);
}

/** Other checkers take regular expressions here. One pasted in would silently match nothing. */
export function looksLikeRegExp(pattern: string): boolean {
  return /^\^|\$$|\\[./dw]|\/\.\*|^\.\*/.test(pattern);
}
