/** The names that a fragment can land on in one page, as plain data that is cheap to make and to pass on. */
export interface Anchors {
  /** In rising order. They hold none of the page, so they may be stored. A collision errs towards ok. */
  hashes: Uint32Array;
  /** The page's ids, one a line, for suggesting the nearest. Lives in memory only. */
  names: string;
  /** Whether any name has the prefix that code hosts give to the headings of a user's text. */
  hasUserContent?: boolean;
  /** Set when the reading stopped at the fragments that were asked for, so no other can be judged. */
  isPartial?: true;
}

const MOST_NAME_CHARACTERS = 64 * 1024;
const LINE_BREAK = 0x0a;
// 32-bit FNV-1a. Web Crypto's digests are asynchronous, and a page can have 60,000 anchors.
const FNV_BASIS = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

/** Both lists have one name a line. `scripted` are those that only a script knows. */
export function toAnchors(ids: string, scripted = ""): Anchors {
  const sorted = Uint32Array.from(hashLines(`${ids}\n${scripted}\n`)).sort();
  let distinct = 0;
  for (const value of sorted) if (distinct === 0 || value !== sorted[distinct - 1]) sorted[distinct++] = value;
  return {
    hashes: sorted.slice(0, distinct),
    names: ids.length > MOST_NAME_CHARACTERS ? ids.slice(0, ids.lastIndexOf("\n", MOST_NAME_CHARACTERS) + 1) : ids,
    hasUserContent: ids.includes("user-content-") || scripted.includes("user-content-"),
  };
}

export function hasAnchor({ hashes }: Anchors, name: string): boolean {
  const [wanted] = hashLines(`${name}\n`);
  if (wanted === undefined) return false;
  let [low, high] = [0, hashes.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((hashes[middle] as number) < wanted) low = middle + 1;
    else high = middle;
  }
  return hashes[low] === wanted;
}

/** What may be stored of a page's anchors. */
export function hashAnchors({ hashes }: Anchors): number[] {
  return Array.from(hashes);
}

export function fromAnchorHashes(hashes: ArrayLike<number>): Anchors {
  return { hashes: Uint32Array.from(hashes).sort(), names: "" };
}

function hashLines(text: string): number[] {
  const hashes: number[] = [];
  let value = FNV_BASIS | 0;
  for (let index = 0, start = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code !== LINE_BREAK) {
      value = Math.imul(value ^ code, FNV_PRIME);
      continue;
    }
    if (index > start) hashes.push(value >>> 0);
    value = FNV_BASIS | 0;
    start = index + 1;
  }
  return hashes;
}
