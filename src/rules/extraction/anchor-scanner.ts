/**
 * Finds the names that a fragment can land on, in a page's bytes. Most links with a fragment cost nothing but this
 * pass, so it decodes no text and makes no object for a tag. Where it is unsure, it finds a name too many.
 */
import { NameList } from "./name-list.ts";
import { findControl, findHeadingScript } from "./script-habits.ts";

const SPACE = 0x20;
const BANG = 0x21;
const DOUBLE = 0x22;
const HASH = 0x23;
const SINGLE = 0x27;
const DASH = 0x2d;
const SLASH = 0x2f;
const LESS = 0x3c;
const EQUALS = 0x3d;
const GREATER = 0x3e;
const [A, H2, H3] = ["a", "h2", "h3"].map(keyOf);
const [SCRIPT, STYLE, TEXTAREA] = ["script", "style", "textarea"].map(keyOf);
const [ID, NAME, HREF, DATA] = ["id", "name", "href", "data-"].map(keyOf);

/** The end of a chunk is read again with the next, so that no name or end tag is lost between them. */
const OVERLAP = 128;
const LONGEST_VALUE = 2 * 1024;
const LONGEST_TAG = 64 * 1024;
const UNFINISHED = -1;
const utf8 = new TextDecoder();

export class AnchorScanner {
  /** Every `id`, and the `name` of every `a`. */
  readonly ids = new NameList(1024 * 1024);
  /** Names that the page's scripts or data hold, or that its controls pass to a script. */
  readonly scripted = new NameList(512 * 1024);
  /** Names that are controls only on a page with a script. */
  readonly #likelyControls = new NameList(16 * 1024);
  readonly #has = { script: false, bareHeading: false, headingIds: false, headings: false, endlessTag: false };
  /** The start of the end tag, or `--`, while in an element or comment whose text is not markup. */
  #closer: string | null = null;
  #rest: Uint8Array = new Uint8Array();
  /** Where a long value starts that the chunk ended in. */
  #longValueAt = 0;

  /** False when a name that is not among those found may still be on the page as a reader gets it. */
  get isReliable(): boolean {
    const { headings, headingIds, bareHeading, endlessTag } = this.#has;
    return !(this.ids.isFull || this.scripted.isFull || endlessTag || headings || (headingIds && bareHeading));
  }

  get controls(): Uint8Array {
    return this.#has.script ? this.#likelyControls.bytes : new Uint8Array();
  }

  write(chunk: Uint8Array): void {
    if (!this.isReliable) return;
    const bytes = new Uint8Array(this.#rest.length + chunk.length);
    bytes.set(this.#rest);
    bytes.set(chunk, this.#rest.length);
    this.#longValueAt = 0;
    const at = this.#scan(bytes);
    this.#rest = bytes.slice(at, this.#longValueAt || bytes.length);
    if (this.#rest.length <= LONGEST_TAG) return;
    this.#has.endlessTag = true;
    this.#rest = new Uint8Array();
  }

  /** Returns how far it got. */
  #scan(bytes: Uint8Array): number {
    const { length } = bytes;
    for (let at = 0; ; ) {
      if (this.#closer !== null) {
        const end = this.#closer === "--" ? findCommentEnd(bytes, at) : findEndTag(bytes, at, this.#closer);
        if (this.#closer === "script") this.scripted.addQuoted(bytes, at, end === UNFINISHED ? length : end);
        if (end === UNFINISHED) return Math.max(at, length - OVERLAP);
        this.#closer = null;
        at = end;
      }
      while (at < length && bytes[at] !== LESS) at++;
      if (at + 4 > length) return at;
      const next = bytes[at + 1] as number;
      if (isLetter(next)) {
        const end = this.#readTag(bytes, at);
        if (end === UNFINISHED) return at;
        at = end;
      } else if (next === BANG && bytes[at + 2] === DASH && bytes[at + 3] === DASH) {
        this.#closer = "--";
        at += 2;
      } else at++;
    }
  }

  /** Returns where the tag ends. A name is compared by its key, a number that is worked out as it is passed. */
  #readTag(bytes: Uint8Array, start: number): number {
    const { length } = bytes;
    let at = start + 1;
    let tag = 0;
    while (at < length && !endsName(bytes[at] as number)) tag = extendKey(tag, bytes[at++] as number);
    let hasId = false;
    let isInPageLink = false;
    for (;;) {
      while (at < length && ((bytes[at] as number) <= SPACE || bytes[at] === SLASH)) at++;
      if (at >= length) return UNFINISHED;
      if (bytes[at] === GREATER) break;

      const nameAt = at;
      let name = 0;
      let isData = false;
      do {
        name = extendKey(name, bytes[at++] as number);
        isData ||= name === DATA && at - nameAt === 5;
      } while (at < length && bytes[at] !== EQUALS && !endsName(bytes[at] as number));
      while (at < length && (bytes[at] as number) <= SPACE) at++;
      if (at >= length || bytes[at] !== EQUALS) continue;
      do at++;
      while (at < length && (bytes[at] as number) <= SPACE);
      if (at >= length) return UNFINISHED;

      const quote = bytes[at];
      const isQuoted = quote === DOUBLE || quote === SINGLE;
      const from = isQuoted ? ++at : at;
      if (isQuoted) while (at < length && bytes[at] !== quote) at++;
      else while (at < length && (bytes[at] as number) > SPACE && bytes[at] !== GREATER) at++;
      if (isData) this.scripted.addData(bytes, from, at);
      if (at >= length) {
        // An inline image can be megabytes long. What has been seen of it is let go.
        if (at - from > LONGEST_VALUE) this.#longValueAt = from + (isQuoted ? 0 : 1);
        return UNFINISHED;
      }
      if (name === ID || (name === NAME && tag === A)) {
        this.ids.add(bytes, from, at);
        hasId = true;
      }
      isInPageLink ||= name === HREF && bytes[from] === HASH;
      if (isQuoted) at++;
    }
    if (isInPageLink) this.#noteControl(utf8.decode(bytes.subarray(start, at)));
    else if (tag === SCRIPT) this.#noteScript(utf8.decode(bytes.subarray(start, at)));
    else if (!hasId && (tag === H2 || tag === H3)) this.#has.bareHeading = true;
    // In SVG and XHTML, `<script/>` has no content.
    if (bytes[at - 1] !== SLASH) {
      if (tag === SCRIPT) this.#closer = "script";
      else if (tag === STYLE) this.#closer = "style";
      else if (tag === TEXTAREA) this.#closer = "textarea";
    }
    return at + 1;
  }

  #noteControl(tag: string): void {
    const control = findControl(tag);
    if (control?.isCertain) this.scripted.addText(control.name);
    else if (control) this.#likelyControls.addText(control.name);
  }

  #noteScript(tag: string): void {
    this.#has.script = true;
    const draws = findHeadingScript(tag);
    if (draws) this.#has[draws] = true;
  }
}

function findCommentEnd(bytes: Uint8Array, from: number): number {
  for (let at = bytes.indexOf(GREATER, from + 2); at >= 0; at = bytes.indexOf(GREATER, at + 1)) {
    const last = bytes[at - 1] === BANG ? at - 2 : at - 1;
    if (bytes[last] === DASH && bytes[last - 1] === DASH) return at;
  }
  return UNFINISHED;
}

function findEndTag(bytes: Uint8Array, from: number, name: string): number {
  const last = bytes.length - name.length - 3;
  for (let at = bytes.indexOf(LESS, from); at >= 0 && at <= last; at = bytes.indexOf(LESS, at + 1)) {
    if (bytes[at + 1] !== SLASH) continue;
    let same = 0;
    while (same < name.length && ((bytes[at + 2 + same] as number) | 0x20) === name.charCodeAt(same)) same++;
    if (same === name.length && endsName(bytes[at + 2 + same] as number)) return at;
  }
  return UNFINISHED;
}

function keyOf(name: string): number {
  return new TextEncoder().encode(name).reduce(extendKey, 0);
}

function extendKey(key: number, byte: number): number {
  return (key * 37 + (byte | 0x20)) & 0xffffff;
}

function isLetter(byte: number): boolean {
  return (byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x7a;
}

function endsName(byte: number): boolean {
  return byte <= SPACE || byte === GREATER || byte === SLASH;
}
