import { countUpTo, type Draft } from "./draft.ts";

const FENCE = /^[ \t>]*(?:(?:[-+*]|\d+[.)]) +)?(`{3,}(?!.*`)|~{3,})(.*)/gm;

/** `end` is infinite for a block that is never closed. */
type Block = { at: number; end: number };

/** The same text is asked about many times in a row. */
let last: { text: string; blocks: Block[] } | undefined;

/** Whether the offset lies in fenced code, for syntax that is found before, or without, parsing. */
export function isInFence(text: string, offset: number): boolean {
  if (last?.text !== text) last = { text, blocks: blocksIn(text) };
  return offset < (last.blocks[countUpTo(last.blocks, offset) - 1]?.end ?? 0);
}

/** For parsers older than CommonMark, a fence that is never closed starts no code. */
export function dropUnclosedFence(draft: Draft): void {
  const block = draft.text.includes("```") ? blocksIn(draft.text).at(-1) : undefined;
  if (block?.end === Number.POSITIVE_INFINITY)
    draft.replace(FENCE, ({ 0: line, index }) => (index === block.at ? "" : line));
}

function blocksIn(text: string): Block[] {
  const blocks: Block[] = [];
  let opening = "";
  for (const { 1: fence = "", 2: info = "", index } of text.matchAll(FENCE)) {
    const block = blocks.at(-1);
    if (!opening) {
      opening = fence;
      blocks.push({ at: index, end: Number.POSITIVE_INFINITY });
    } else if (block && fence.startsWith(opening) && info.trim() === "") [block.end, opening] = [index, ""];
  }
  return blocks;
}
