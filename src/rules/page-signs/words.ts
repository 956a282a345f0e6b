// Scripts that run words together, or bind particles to them, are compared a character at a time.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`, "gu");

/**
 * Text in the form in which it is compared: words between single spaces, with one at each end, and no case,
 * accents or punctuation. `a.includes(b)` on two of these is a test for whole words.
 */
export function toWords(text: string): string {
  const words = text
    .toLowerCase()
    .replace(/['’‘`´]/g, "")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .normalize("NFC")
    .replaceAll("ı", "i")
    .replace(UNSPACED_CHARACTER, " $& ")
    .match(/\p{L}+|\p{N}+/gu);
  return words ? ` ${words.join(" ")} ` : " ";
}

/** Compiles a comma-separated list into a search of `toWords` text, which returns the entry as the list spells it. */
export function compilePhrases(list: string): (words: string) => string | undefined {
  const entries = list.split(",").map((entry) => entry.trim());
  const phrases = entries.filter(Boolean).map((entry) => ({ entry, words: toWords(entry) }));
  phrases.sort((a, b) => b.words.length - a.words.length);
  // Most text has none of them, which one search can tell.
  const any = new RegExp(` (?:${phrases.map(({ words }) => words.trim()).join("|")}) `);
  return (words) => (any.test(words) ? phrases.find((phrase) => words.includes(phrase.words))?.entry : undefined);
}
