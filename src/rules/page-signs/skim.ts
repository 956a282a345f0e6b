import { Parser } from "htmlparser2";

// Each ends at the end of the text too, so an unclosed element is not searched for again and again.
const NOT_TEXT =
  /<(script|style|svg|a|nav|footer|aside|select)\b[\s\S]*?(?:<\/\1\b|$)[^<>]*>?|<!--[\s\S]*?(?:-->|$)|<[^<>]*>?/gi;
const LABEL_START = /<(?:title|h[1-4]|(?:div|p|span) [^<>]{0,80}(?:error|404|not-?found))[^<>]{0,400}>/gi;
const LABEL_LENGTH = 400;
const MOST_LABELS = 12;

/** Whether a page shows fewer than `limit` characters outside its links and menus, judged roughly and without a tree. */
export function showsLessThan(html: string, limit: number): boolean {
  let shown = 0;
  let position = 0;
  for (const match of html.matchAll(NOT_TEXT)) {
    shown += html.slice(position, match.index).trim().length;
    if (shown >= limit) return false;
    position = match.index + match[0].length;
  }
  return shown + html.slice(position).trim().length < limit;
}

/** The text of a page's title, first headings and error boxes, found without a tree. */
export function skimLabels(html: string): string {
  let text = "";
  let count = 0;
  for (const match of html.matchAll(LABEL_START)) {
    const start = match.index + match[0].length;
    const [label] = html.slice(start, start + LABEL_LENGTH).split(/<\/(?:title|h\d)/i, 1);
    new Parser({ ontext: (piece) => (text += piece), onopentag: () => (text += " ") }).end(`${label} `);
    if (++count === MOST_LABELS) break;
  }
  return text;
}
