/** Turns offsets into line numbers, for text that arrives in pieces. Offsets must be asked for in rising order. */
export class LineCounter {
  private breaks: number[] = [];
  private passed = 0;
  private length = 0;
  private endsInReturn = false;
  private line: number;

  constructor(line = 1) {
    this.line = line;
  }

  write(text: string): this {
    if (text === "") return this;
    this.breaks = this.breaks.slice(this.passed);
    this.passed = 0;
    const lineEnd = /\r\n?|\n/g;
    lineEnd.lastIndex = this.endsInReturn && text.startsWith("\n") ? 1 : 0;
    while (lineEnd.test(text)) this.breaks.push(this.length + lineEnd.lastIndex);
    this.length += text.length;
    this.endsInReturn = text.endsWith("\r");
    return this;
  }

  lineAt(offset: number): number {
    while ((this.breaks[this.passed] ?? Number.POSITIVE_INFINITY) <= offset) {
      this.passed++;
      this.line++;
    }
    return this.line;
  }
}
