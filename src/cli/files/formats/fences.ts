import { countUpTo } from "./draft.ts";

const FENCE = /^[ \t>]*(`{3,}(?!.*`)|~{3,})(.*)/gm;

let last: { text: string; blocks: { at: number; end: number }[] } | undefined;

/** Whether the offset lies in fenced code, for syntax that is found before, or without, parsing. */
export function isInFence(text: string, offset: number): boolean {
  if (last?.text !== text) {
    last = { text, blocks: [] };
    let opening = "";
    for (const { 1: fence = "", 2: info = "", index } of text.matchAll(FENCE)) {
      const block = last.blocks.at(-1);
      if (!opening) {
        opening = fence;
        last.blocks.push({ at: index, end: text.length });
      } else if (block && fence.startsWith(opening) && info.trim() === "") [block.end, opening] = [index, ""];
    }
  }
  return offset < (last.blocks[countUpTo(last.blocks, offset) - 1]?.end ?? 0);
}
