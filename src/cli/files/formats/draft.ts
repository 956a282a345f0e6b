/** From `at` on, an offset in the new text is `shift` short of the same place in the old. */
interface Shift {
  at: number;
  shift: number;
}

/** A text that is rewritten for a parser, and that still knows where each of its places stands in the original. */
export class Draft {
  text: string;
  private readonly passes: Shift[][] = [];

  constructor(original: string) {
    this.text = original;
  }

  /** `pattern` is global. What a replacement keeps at either end of a match, or all if the length holds, keeps its place. */
  replace(pattern: RegExp, replacement: string | ((match: RegExpExecArray) => string)): void {
    if (this.text.search(pattern) < 0) return;
    const shifts: Shift[] = [];
    let text = "";
    let kept = 0;
    for (const match of this.text.matchAll(pattern)) {
      const [before] = match;
      const after = typeof replacement === "string" ? replacement : replacement(match);
      if (after === before) continue;
      text += this.text.slice(kept, match.index) + after;
      kept = match.index + before.length;
      if (after.length === before.length) continue;
      let tail = 0;
      while (tail < Math.min(before.length, after.length) && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
      shifts.push({ at: text.length - tail, shift: kept - text.length });
    }
    if (kept > 0 || text !== "") this.text = text + this.text.slice(kept);
    if (shifts.length > 0) this.passes.unshift(shifts);
  }

  /** Takes out all but the line breaks. */
  blank(pattern: RegExp): void {
    this.replace(pattern, ([match]) => match.replace(/[^\r\n]+/g, ""));
  }

  originalOffset(offset: number): number {
    let at = offset;
    for (const shifts of this.passes) at += shifts[countUpTo(shifts, at) - 1]?.shift ?? 0;
    return at;
  }
}

/** How many of these, which are in order, start at or before the offset. */
export function countUpTo(places: readonly { at: number }[], offset: number): number {
  let [low, high] = [0, places.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((places[middle]?.at ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}
