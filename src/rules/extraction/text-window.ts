const LOOK_BACK = 32 * 1024;

/** The latest of a text that arrives in pieces. A tokenizer gives offsets only, which may point into earlier pieces. */
export class TextWindow {
  /** The offset of the oldest character that is still held. */
  start = 0;
  private text = "";

  write(piece: string): void {
    const kept = this.text.slice(-LOOK_BACK);
    this.start += this.text.length - kept.length;
    this.text = kept + piece;
  }

  /** The first match at or after the offset `from`, if it is still held. */
  find(pattern: RegExp, from: number): { text: string; start: number } | null {
    const match = pattern.exec(this.slice(from, Infinity));
    return match && { text: match[0], start: Math.max(from, this.start) + match.index };
  }

  slice(start: number, end: number): string {
    return this.text.slice(Math.max(0, start - this.start), Math.max(0, end - this.start));
  }
}
