/**
 * Finds where a page's links stand in its wikitext, with the wiki's own parser as the judge. Each address in the text
 * gets a numbered mark, and the wiki renders the marked text. A mark that comes out at the head of a link is a link.
 * One in a comment, a nowiki or a label never comes out, and one that a template builds on comes out changed.
 */

import { groupBy } from "../../../src/rules/groups.ts";
import { LIMITS } from "../../../src/rules/limits.ts";
import { markupOf, type Span } from "./templates.ts";

/** A link, written out in full in the wikitext. */
export interface Place extends Span {
  url: string;
}

const ADDRESS_START = /https?:\/\/|(?<=[[=] ?)\/\//gi;
/** The characters that MediaWiki allows in an address. */
const ADDRESS = /[^[\]<>"\s]*/y;
/** Where an address may end before those run out: at a template's syntax, at italics, or at punctuation. */
const POSSIBLE_END = /[|{}',;.:!?)&]|$/g;
const MARK = /doorknock-(\d+)\.invalid\//g;
const NAMED_REF = /(<ref\s[^<>]*(?<!\/)>\s*)((?:[^<]|<(?!\/?ref\b))*)<\/ref/gi;

export function marked(wikitext: string): string {
  return wikitext.replace(ADDRESS_START, (start, at) => `${start}doorknock-${at}.invalid/`);
}

/** `markedLinks` are the links in the rendering of `marked(wikitext)`, resolved against `base`. */
export function placesOf(wikitext: string, markedLinks: readonly string[], base: string): Place[] {
  const places = new Map<number, Place>();
  const builtOn = new Set<number>();
  for (const link of markedLinks) {
    for (const mark of link.matchAll(MARK)) {
      const start = Number(mark[1]);
      const isHead = mark.index === link.indexOf("//") + 2;
      const place = isHead ? literalAt(wikitext, start, link, base) : undefined;
      if (place) places.set(start, place);
      else builtOn.add(start);
    }
  }
  for (const start of builtOn) places.delete(start);
  addRepeatedRefs(wikitext, places);
  return [...places.values()].sort((a, b) => a.start - b.start);
}

/** A named ref that is written out twice is shown once, and becomes an error unless both are changed alike. */
function addRepeatedRefs(wikitext: string, places: Map<number, Place>): void {
  const refs = [...markupOf(wikitext).matchAll(NAMED_REF)].map(({ 1: tag = "", 2: body = "", index }) => {
    const start = index + tag.length;
    return { start, text: wikitext.slice(start, start + body.length).trimEnd() };
  });
  for (const [text, twins] of groupBy(refs, (ref) => ref.text)) {
    for (const { index } of text.matchAll(ADDRESS_START)) {
      const starts = twins.map(({ start }) => start + index);
      const shown = starts.map((start) => places.get(start)).find(Boolean);
      if (!shown) continue;
      for (const start of starts) places.set(start, { url: shown.url, start, end: start + shown.end - shown.start });
    }
  }
}

function literalAt(wikitext: string, start: number, markedLink: string, base: string): Place | undefined {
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
