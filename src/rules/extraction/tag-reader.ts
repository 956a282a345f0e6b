import { decodeHTMLAttribute } from "entities/decode";
import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { LineCounter } from "./line-counter.ts";
import { TextWindow } from "./text-window.ts";

const LONGEST_VALUE = 256 * 1024;
const MOST_ENTITIES = 10_000;
/** How far an entity in an attribute reaches, given that the tokenizer has taken it for one. */
const ENTITY = /&(?:#x[\da-f]+|#\d+|[\da-z]+);?/i;

export interface Attribute {
  /** With entities undone. */
  value: string;
  /** Whether `value` is only the start of it. */
  isCut: boolean;
  line: number;
  start: number;
  quote: string;
  /** For each entity: the index in `value` after it, and the document's offset there. */
  entityEnds: [index: number, offset: number][];
}

export interface Tag {
  name: string;
  attributes: Map<string, Attribute>;
  selfClosing: boolean;
}

export interface TagListener {
  /** Other attributes are passed over, however large. */
  readonly attributeNames: ReadonlySet<string>;
  open(tag: Tag): void;
  close(name: string): void;
  wantsText(): boolean;
  text(text: string, start: number, line: number): void;
  /** In SVG and MathML, `title`, `style` and `script` hold markup like any other element. */
  isInForeignContent(): boolean;
}

/** The document's offset of an index in an attribute's value. */
export function offsetIn(attribute: Attribute, index: number): number {
  const { entityEnds } = attribute;
  let low = 0;
  for (let high = entityEnds.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((entityEnds[middle]?.[0] ?? 0) <= index) low = middle + 1;
    else high = middle;
  }
  const [from, offset] = entityEnds[low - 1] ?? [0, attribute.start];
  return offset + index - from;
}

/**
 * Makes whole tags of htmlparser2's tokens. Its own Parser is not used: that keeps all of a comment or an
 * attribute in memory, takes quadratic time over deep nesting, and doesn't say where a value stands.
 */
export class TagReader implements TokenizerCallbacks {
  private readonly tokenizer: Tokenizer;
  private readonly lines = new LineCounter();
  private readonly window = new TextWindow();
  private tag: Tag = { name: "", attributes: new Map(), selfClosing: false };
  private attribute: Attribute | null = null;
  /** The last piece of the attribute that was read, and how much of its text the tokenizer has yet to pass on. */
  private piece = { start: 0, end: 0, lengthLeft: 0 };
  private readonly listener: TagListener;

  constructor(listener: TagListener, options: { isXhtml: boolean }) {
    this.listener = listener;
    this.tokenizer = new Tokenizer({ recognizeSelfClosing: options.isXhtml }, this);
  }

  write(text: string): void {
    this.window.write(text);
    this.lines.lineAt(this.window.start);
    this.lines.write(text);
    this.tokenizer.write(text);
  }

  end(): void {
    this.tokenizer.end();
  }

  onopentagname(start: number, end: number): void {
    this.tag = { name: this.window.slice(start, end).toLowerCase(), attributes: new Map(), selfClosing: false };
  }

  onattribname(start: number, end: number): void {
    const name = this.window.slice(start, end).toLowerCase();
    this.attribute = null;
    if (!this.listener.attributeNames.has(name) || this.tag.attributes.has(name)) return;
    this.attribute = { value: "", isCut: false, line: this.lines.lineAt(start), start: -1, quote: "", entityEnds: [] };
    this.tag.attributes.set(name, this.attribute);
    this.piece = { start, end, lengthLeft: 0 };
  }

  onattribdata(start: number, end: number): void {
    if (!this.attribute) return;
    this.append(this.attribute, this.window.slice(start, end), start);
    this.piece = { start, end, lengthLeft: 0 };
  }

  onattribentity(codePoint: number): void {
    if (!this.attribute) return;
    // The tokenizer doesn't say where an entity in an attribute stands, and passes some on in two calls.
    if (this.piece.lengthLeft <= 0) {
      const { text, start } = this.window.find(ENTITY, this.piece.end) ?? { text: "", start: this.piece.end };
      this.piece = { start, end: start + text.length, lengthLeft: decodeHTMLAttribute(text).length };
    }
    const character = String.fromCodePoint(codePoint);
    this.piece.lengthLeft -= character.length;
    this.append(this.attribute, character, this.piece.start);
    if (!this.attribute.isCut) this.attribute.entityEnds.push([this.attribute.value.length, this.piece.end]);
  }

  private append(attribute: Attribute, text: string, start: number): void {
    if (attribute.start < 0) {
      attribute.start = start;
      attribute.quote = this.window.slice(start - 1, start).replace(/[^"']/, "");
      attribute.line = this.lines.lineAt(start);
    }
    attribute.isCut ||= attribute.value.length > LONGEST_VALUE || attribute.entityEnds.length > MOST_ENTITIES;
    if (!attribute.isCut) attribute.value += text;
  }

  onopentagend(): void {
    this.listener.open(this.tag);
  }

  onselfclosingtag(): void {
    this.tag.selfClosing = true;
    this.onopentagend();
  }

  onclosetag(start: number, end: number): void {
    this.listener.close(this.window.slice(start, end).toLowerCase());
  }

  ontext(start: number, end: number): void {
    if (this.listener.wantsText()) this.listener.text(this.window.slice(start, end), start, this.lines.lineAt(start));
  }

  ontextentity(codePoint: number, end: number): void {
    if (!this.listener.wantsText()) return;
    this.listener.text(String.fromCodePoint(codePoint), end - 1, this.lines.lineAt(end - 1));
  }

  oncdata(start: number, end: number, closerLength: number): void {
    if (this.listener.isInForeignContent()) this.ontext(start, end - closerLength);
  }

  isInForeignContext(): boolean {
    return this.listener.isInForeignContent();
  }

  onattribend(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  onend(): void {}
}
