import { type CSSToken, TokenType, tokenizer } from "@csstools/css-tokenizer";
import { LIMITS } from "../limits.ts";
import { LineCounter } from "./line-counter.ts";
import type { WrittenUrl } from "./reference.ts";

/** Long enough that a URL cut to it is still over the limit. */
const LONGEST_TOKEN = 2 * LIMITS.urlLength;
const MAY_HOLD_URL = /url\(|@import|image-set\(|\\/i;
const TAKES_URL_STRINGS = /^(url|(-webkit-)?image-set)$/i;

/** Finds the URLs that a browser loads for CSS, which may arrive in pieces. */
export class CssScanner {
  private readonly lines: LineCounter;
  /** Text not yet judged. The tokenizer can't pause, so a piece's last token is read again with the next piece. */
  private pending = "";
  private pendingStart = 0;
  /** How much was left out of the middle of the first pending token. */
  private dropped = 0;
  /** The at-rule whose prelude is being read. */
  private atRule: string | null = null;
  private depth = 0;
  /** The depths of the open functions whose strings are URLs. */
  private urlDepths = new Set<number>();
  private readonly onUrl: (url: WrittenUrl, line: number) => void;

  constructor(onUrl: (url: WrittenUrl, line: number) => void, firstLine = 1) {
    this.onUrl = onUrl;
    this.lines = new LineCounter(firstLine);
  }

  write(text: string): void {
    this.lines.write(text);
    this.pending += text;
    if (this.pending.length > 2 * LONGEST_TOKEN) this.keepFrom(this.scan(false));
  }

  /** Not to be called for text that was cut short, whose last URL may be half of one. */
  end(): void {
    if (this.urlDepths.size > 0 || this.atRule !== null || MAY_HOLD_URL.test(this.pending)) this.scan(true);
  }

  /** Judges all that is certain so far. */
  flush(): void {
    this.keepFrom(this.scan(false));
  }

  /** Returns the index of the first token that more text could still change. */
  private scan(isEnd: boolean): number {
    const tokens = tokenizer({ css: this.pending });
    // `url(` is a function or the start of a URL token, depending on what follows its white space.
    const certainUpTo = isEnd ? Number.POSITIVE_INFINITY : this.pending.trimEnd().length - 1;
    for (;;) {
      const token = tokens.nextToken();
      if (token[0] === TokenType.EOF) return this.pending.length;
      if (token[3] >= certainUpTo - 2) return token[2];
      this.take(token);
    }
  }

  private keepFrom(index: number): void {
    if (index > 0) {
      this.pendingStart = this.offsetOf(index);
      this.dropped = 0;
    }
    this.lines.lineAt(this.pendingStart);
    this.pending = this.pending.slice(index);
    if (this.pending.length <= LONGEST_TOKEN + 64) return;
    // A huge comment or data: URL. Its two ends tell what it is and whether it is over.
    const shortened = `${this.pending.slice(0, LONGEST_TOKEN).replace(/[\\*]/g, "_")}${this.pending.slice(-32)}`;
    this.dropped += this.pending.length - shortened.length;
    this.pending = this.pending.slice(0, 2) + shortened.slice(2);
  }

  private offsetOf(index: number): number {
    return this.pendingStart + index + (index > LONGEST_TOKEN ? this.dropped : 0);
  }

  private take(token: CSSToken): void {
    switch (token[0]) {
      case TokenType.AtKeyword:
        this.atRule = token[4].value.toLowerCase();
        break;
      case TokenType.Semicolon:
      case TokenType.OpenCurly:
      case TokenType.CloseCurly:
        this.atRule = null;
        this.depth = 0;
        if (this.urlDepths.size > 0) this.urlDepths.clear();
        break;
      case TokenType.Function:
        this.depth++;
        if (this.depth < 16 && TAKES_URL_STRINGS.test(token[4].value)) this.urlDepths.add(this.depth);
        break;
      case TokenType.OpenParen:
        this.depth++;
        break;
      case TokenType.CloseParen:
        this.urlDepths.delete(this.depth--);
        break;
      case TokenType.URL: {
        const start = token[2] + token[1].indexOf("(") + 1;
        this.report(token[4].value, start, token[1].endsWith(")") ? token[3] : token[3] + 1);
        break;
      }
      case TokenType.String:
        if (this.urlDepths.has(this.depth) || (this.atRule === "import" && this.depth === 0)) {
          this.report(token[4].value, token[2] + 1, token[1].at(-1) === token[1][0] ? token[3] : token[3] + 1);
        }
        break;
    }
  }

  private report(written: string, start: number, end: number): void {
    // In the prelude of @namespace, @supports or @document, a URL is a name or a test. `#id` is in this document.
    if ((this.atRule !== null && this.atRule !== "import") || written.trimStart().startsWith("#")) return;
    if (this.atRule === "import") this.atRule = "import-conditions";
    const url: WrittenUrl = { written, start: this.offsetOf(start), end: this.offsetOf(end), syntax: "css" };
    this.onUrl(url, this.lines.lineAt(url.start));
  }
}
