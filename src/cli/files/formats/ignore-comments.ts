import { countUpTo } from "./draft.ts";
import { isInFence } from "./fences.ts";
import type { LocalReference } from "./scan.ts";

/** In a comment of HTML, MDX, reStructuredText or MyST, but not in a code span that quotes one. */
const COMMENT = /(?<!`)(?:<!--|\{\/\*|^[ \t]*\.\.|^%)[ \t]*doorknock-ignore(?:-(file|start|end))?(?![\w-]).*/gm;
const NEXT_BLOCK = /\s*(?:.*\S.*(?:\r\n?|\n|$))*/y;

/** Marks the references that a comment in the text asks us to pass over. */
export function markIgnored(references: LocalReference[], text: string): void {
  if (!text.includes("doorknock-ignore")) return;
  const spans: { at: number; end: number }[] = [];
  let open: (typeof spans)[number] | undefined;
  for (const { 0: comment, 1: scope, index } of text.matchAll(COMMENT)) {
    const [lineStart, lineEnd] = [text.lastIndexOf("\n", index) + 1, index + comment.length];
    if (isInFence(text, index)) continue;
    if (scope === "file") {
      spans.splice(0, spans.length, { at: 0, end: text.length });
      break;
    }
    if (scope === "end" && open) [open.end, open] = [index, undefined];
    if (open || scope === "end") continue;
    const span = { at: scope ? index : lineStart, end: scope ? text.length : lineEnd };
    const isAlone = text.slice(lineStart, index).trim() === "" && !/(-->|\*\/\})\s*\S/.test(comment);
    NEXT_BLOCK.lastIndex = lineEnd;
    if (scope) open = span;
    else if (isAlone) span.end += NEXT_BLOCK.exec(text)?.[0].length ?? 0;
    spans.push(span);
  }
  for (const reference of references) {
    if (reference.start < (spans[countUpTo(spans, reference.start) - 1]?.end ?? 0)) reference.isIgnored = true;
  }
}
