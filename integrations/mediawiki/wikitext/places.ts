/**
 * Finds where a page's links stand in its wikitext, with the wiki's own parser as the judge. Each address in the text
 * gets a numbered mark, and the wiki renders the marked text. A mark that comes out at the head of a link is a link.
 * One in a comment, a nowiki or a label never comes out, and one that a template builds on comes out changed.
 */

import { LIMITS } from "../../../src/rules/limits.ts";
import type { Outline, Span } from "./outline.ts";

/** A link in a page's HTML. */
export interface ShownLink {
  url: string;
  /** What the wiki's parser took it for. */
  shownAs: "bracketed" | "bare" | "image";
  /** Whether it stands in a quotation or in code. */
  isQuoted: boolean;
}

/** A link, written out in full in the wikitext. */
export interface Place extends Span, ShownLink {
  /** Whether a template also makes another address from it. */
  isBuiltOn?: boolean;
  /** Whether it stands in a reference that repeats one that is shown. */
  isRepeat?: boolean;
}

const ADDRESS_START = /https?:\/\/|(?<=[[=] ?)\/\//gi;
/** The characters that MediaWiki allows in an address. */
const ADDRESS = /[^[\]<>"\s]*/y;
/** Where an address may end before those run out: at a template's syntax, at italics, or at punctuation. */
const POSSIBLE_END = /[|{}',;.:!?)&]|$/g;
const MARK = /doorknock-(\d+)\.invalid\//g;

export function marked(wikitext: string): string {
  return wikitext.replace(ADDRESS_START, (start, at) => `${start}doorknock-${at}.invalid/`);
}

/** `markedLinks` are the links in the rendering of `marked(wikitext)`, resolved against `base`. */
export function placesOf(
  { wikitext, refs }: Pick<Outline, "wikitext" | "refs">,
  markedLinks: readonly ShownLink[],
  base: string,
): Place[] {
  const places = new Map<number, Place>();
  const builtOn = new Set<number>();
  for (const link of markedLinks) {
    for (const mark of link.url.matchAll(MARK)) {
      const start = Number(mark[1]);
      const isHead = mark.index === link.url.indexOf("//") + 2;
      const literal = isHead ? literalAt(wikitext, start, link.url, base) : undefined;
      if (!literal) builtOn.add(start);
      else if (!places.get(start)?.isQuoted) places.set(start, { ...link, ...literal });
    }
  }
  for (const [start, place] of places) place.isBuiltOn = builtOn.has(start);
  addRepeatedRefs(wikitext, refs, places);
  return [...places.values()].sort((a, b) => a.start - b.start);
}

/** A named ref that is written out twice is shown once, and becomes an error unless both are changed alike. */
function addRepeatedRefs(wikitext: string, refs: readonly Span[], places: Map<number, Place>): void {
  const contents = refs.map(({ start, end }) => {
    const text = wikitext.slice(start, end).trimStart();
    return { start: end - text.length, text: text.trimEnd() };
  });
  for (const [text, twins] of Map.groupBy(contents, (ref) => ref.text)) {
    for (const { index } of text.matchAll(ADDRESS_START)) {
      const starts = twins.map(({ start }) => start + index);
      const shown = starts.map((start) => places.get(start)).find(Boolean);
      if (!shown) continue;
      for (const start of starts.filter((start) => !places.has(start))) {
        places.set(start, { ...shown, start, end: start + shown.end - shown.start, isRepeat: true });
      }
    }
  }
}

function literalAt(
  wikitext: string,
  start: number,
  markedLink: string,
  base: string,
): (Span & { url: string }) | undefined {
  const link = markedLink.replace(MARK, "");
  const url = URL.parse(link)?.href;
  // With its host read as a path, an address that ends in `:80/` is not taken to end before that.
  const spelling = (address: string): string | undefined => URL.parse(address.replace("//", "//host/"), base)?.href;
  const shown = spelling(link);
  ADDRESS.lastIndex = start;
  const longest = ADDRESS.exec(wikitext)?.[0].slice(0, LIMITS.urlLength) ?? "";
  for (const { index } of longest.matchAll(POSSIBLE_END)) {
    const written = longest.slice(0, index).replaceAll("&amp;", "&").replaceAll("|", "%7C");
    if (url && spelling(written) === shown) return { url, start, end: start + index };
  }
  return undefined;
}
