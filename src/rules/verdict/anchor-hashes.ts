import type { PageFacts } from "./answer.ts";

/** A page's anchors in a form that can be stored, since it holds none of the page. A collision errs towards ok. */
export function hashAnchors(anchors: Iterable<string>): number[] {
  return Array.from(anchors, hash);
}

export function fromAnchorHashes(hashes: number[]): NonNullable<PageFacts["anchors"]> {
  const known = new Set(hashes);
  return { has: (name) => known.has(hash(name)) };
}

/** 32-bit FNV-1a. Web Crypto's digests are asynchronous, and a page can have 60,000 anchors. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return value >>> 0;
}
