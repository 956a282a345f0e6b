import { styleText } from "node:util";

/** Control characters, which start escape sequences, and the marks that reorder text or break a line. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Other people's text as one line that a terminal shows and does not obey. */
export function plain(text: string): string {
  return text.replace(/[\t\n\r]+/g, " ").replace(UNSAFE, "\ufffd");
}

/** The same for text whose lines and tabs matter. */
export function plainLines(text: string): string {
  return text.replace(/[^\t\n\r]+|\r(?!\n)/g, plain);
}

/** JSON that parses to the same value, with escapes for what `JSON.stringify` would leave a terminal to obey. */
export function plainJson(value: unknown): string {
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, 2).replace(UNSAFE, (mark) => (mark === "\n" ? mark : escaped(mark)));
}

/** Tells the user something on stderr, which keeps stdout for results. */
export function say(message: string): void {
  console.error(plain(message));
}

const STYLES = ["bold", "dim", "red", "green", "yellow", "cyan", "magenta"] as const;

export type Colors = Record<(typeof STYLES)[number], (text: string) => string>;

/** Colours for a terminal, and none for a pipe or a file (null), also in CI. */
export function colorsFor(stream: NodeJS.WriteStream | null): Colors {
  const painters = STYLES.map((style) => [
    style,
    (text: string) => (stream ? styleText(style, text, { stream }) : text),
  ]);
  return Object.fromEntries(painters);
}
