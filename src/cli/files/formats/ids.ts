/** What several generators do alike when they make ids. */

import type { Heading } from "./scan.ts";

/** Each heading's custom id, or else its slug, with a number from the second use on. */
export function headingIds(headings: Heading[], slugOf: (text: string) => string, separator = "-"): string[] {
  const taken = new Set<string>();
  const counts = new Map<string, number>();
  return headings.map(({ customId, text }) => {
    const slug = customId ?? slugOf(text);
    let id = slug;
    while (customId === null && taken.has(id)) {
      counts.set(slug, (counts.get(slug) ?? 0) + 1);
      id = `${slug}${separator}${counts.get(slug)}`;
    }
    taken.add(id);
    return id;
  });
}

/** The headings as a renderer sees them to which `{#id}` is only text. */
export function withoutCustomIds(headings: Heading[]): Heading[] {
  return headings.map((heading) => ({ ...heading, text: heading.wholeText, customId: null }));
}

export function withoutEmojiNames(text: string): string {
  return text.replace(/(?<!\w):[a-z+][\w+-]*:(?!\w)/g, "");
}

/** Smart punctuation makes a dash of `--`, which no id keeps. An option such as `--force` is most likely code. */
export function withoutSmartDashes(text: string): string {
  return text.replace(/(?<=\s)-{2,3}(?=\s)|(?<=\w)-{2,3}(?=\w)/g, "");
}

/** Only the letters and digits, in which all ways to make an id agree. */
export function squashed(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}
