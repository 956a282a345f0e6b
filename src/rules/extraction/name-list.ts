const LINE_BREAK = 0x0a;
const HASH = 0x23;
const SHORTEST_QUOTED = 2;
const LONGEST_QUOTED = 100;

/** What each byte can be to a name that a script holds. `;` and `&` stand for the ends of `&quot;`. */
const [OPENS, IN_NAME, CLOSES] = [1, 2, 4];
const ROLES = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  const role = (pattern: RegExp, bit: number): number => (pattern.test(character) ? bit : 0);
  return role(/["'`#;]/, OPENS) | role(/[\w.:\x80-\xff-]/, IN_NAME) | role(/["'`\\&]/, CLOSES);
});

/** Names as a page's bytes spell them, one a line, in bounded memory. */
export class NameList {
  /** Whether a name had to be left out. */
  isFull = false;
  readonly #mostBytes: number;
  #bytes = new Uint8Array(1024);
  #length = 0;

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
  }

  get bytes(): Uint8Array {
    return this.#bytes.subarray(0, this.#length);
  }

  add(source: Uint8Array, from: number, to: number): void {
    const needed = this.#length + to - from + 1;
    this.isFull ||= needed > this.#mostBytes;
    if (this.isFull || from === to) return;
    if (needed > this.#bytes.length) this.#bytes = new Uint8Array(this.#bytes.buffer.transfer(2 * needed));
    const bytes = this.#bytes;
    let length = this.#length;
    for (let at = from; at < to; at++) bytes[length++] = source[at] as number;
    bytes[length] = LINE_BREAK;
    this.#length = needed;
  }

  addText(name: string): void {
    const bytes = new TextEncoder().encode(name);
    this.add(bytes, 0, bytes.length);
  }

  /** Adds the value of a `data-` attribute: one name, or JSON that holds several. */
  addData(source: Uint8Array, from: number, to: number): void {
    const start = source[from] === HASH ? from + 1 : from;
    if (endOfName(source, start, to) < to) this.addQuoted(source, from, to);
    else if (to - start <= LONGEST_QUOTED) this.add(source, start, to);
  }

  /** Adds each string of a script that is one name, as `"rates"` and `'#rates'` are. */
  addQuoted(source: Uint8Array, from: number, to: number): void {
    for (let at = from; at < to; ) {
      if (!plays(source[at++], OPENS)) continue;
      const start = at;
      at = endOfName(source, start, to);
      const isName = at - start >= SHORTEST_QUOTED && at - start <= LONGEST_QUOTED && at < to;
      if (isName && plays(source[at], CLOSES) && !isInLink(source, start)) this.add(source, start, at);
    }
  }
}

function plays(byte: number | undefined, role: number): boolean {
  return ((ROLES[byte ?? 0] as number) & role) !== 0;
}

function endOfName(source: Uint8Array, from: number, to: number): number {
  let at = from;
  while (at < to && plays(source[at], IN_NAME)) at++;
  return at;
}

/** A framework repeats a page's markup as data, and a broken link there is no sign that its target exists. */
function isInLink(source: Uint8Array, start: number): boolean {
  if (source[start - 1] !== HASH) return false;
  const before = String.fromCharCode(...source.subarray(Math.max(0, start - 12), start - 1));
  return /(?<!\[)href\W{1,6}$|[\w/]$/.test(before);
}
