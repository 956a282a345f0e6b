/** What editors have noted around a link: a dead-link tag, a copy, a request to keep off, and a date. */

import { addressesIn, isArchiveCopy, originalOf, pageKey } from "./addresses.ts";
import type { Conventions } from "./conventions.ts";
import type { WrittenDate } from "./dates.ts";
import {
  flatOf,
  type Node,
  nodesIn,
  type Scope,
  type Span,
  type Template,
  templatesAmong,
  withoutComments,
} from "./outline.ts";

export interface Notes {
  tags: Template[];
  /** Whether a tag might be meant for something else, such as a link that a template between the two makes. */
  isTagInDoubt: boolean;
  hasCopy: boolean;
  isHandsOff: boolean;
  /** Whether it stands between quotation marks, or in a line of code. */
  isInQuotes: boolean;
  /** When it was read, or else published. */
  date?: WrittenDate;
}

/** What parts one entry from the next. In a reference, a mere line break does not. */
const BREAK = { inRef: /\n[*#:;\n]|<br\b/gi, elsewhere: /\n|\|\||!!|<br\b/gi };
/** No entry is longer, and a page that is one long line is then not searched whole for each link. */
const MOST_ENTRY_CHARACTERS = 4000;
const ADDRESS_START = /https?:\/\/|\[\/\//i;

/** A link's markup, which is a citation template or a link in the text, and where that stands. */
export interface Link {
  url: string;
  markup: Span;
  scope: Scope;
}

export function notesOn(link: Link, wikitext: string, conventions: Conventions): Notes {
  const entry = new Entry(link, wikitext, conventions);
  const { hands_off } = conventions.templates;
  const tags = entry.tags();
  return {
    tags,
    isTagInDoubt: tags.some((tag) => entry.isInDoubt(tag)),
    hasCopy: entry.hasCopy(),
    isHandsOff: entry.templates.some((template) => conventions.is(template, hands_off)),
    isInQuotes: entry.isInQuotes(),
    date: entry.date(),
  };
}

/** The reference, list item, table cell or line that a link stands in. */
class Entry {
  /** All of the entry's, and those that follow its reference at once. */
  readonly templates: Template[];
  readonly #link: Link;
  readonly #wikitext: string;
  readonly #conventions: Conventions;
  readonly #span: Span;
  /** From the link's end to the next link or reference, or to the entry's end. */
  readonly #after: Span;
  /** The templates that are about this link by where they stand. */
  readonly #notes: Template[];

  constructor(link: Link, wikitext: string, conventions: Conventions) {
    this.#link = link;
    this.#wikitext = wikitext;
    this.#conventions = conventions;
    const { scope, markup } = link;
    this.#span = entryAround(scope, markup);
    this.#after = { start: markup.end, end: this.#nextLinkAt() };
    const trailing = scope.owner?.kind === "ref" ? templatesRightAfter(scope.owner) : [];
    const isLast = flatOf(scope, { start: this.#after.end, end: scope.end }).trim() === "";
    const near = templatesAmong(nodesIn(scope, { start: markup.start, end: this.#after.end }));
    this.#notes = [...near, ...(isLast ? trailing : [])].filter(({ start }) => start !== markup.start);
    this.templates = [...templatesAmong(nodesIn(scope, this.#span)), ...trailing];
  }

  /** A tag that names an address is about that one, wherever it stands. Any other is about the link before it. */
  tags(): Template[] {
    return this.templates.filter((template) => {
      if (template.start === this.#link.markup.start || !this.#conventions.isDeadTag(template)) return false;
      const named = this.#addressesIn(template);
      return named.length > 0 ? named.some((url) => this.#isOwn(url)) : this.#notes.includes(template);
    });
  }

  isInDoubt(tag: Template): boolean {
    if (this.#addressesIn(tag).length > 0) return false;
    const between = this.#notes.filter(({ start, end }) => start >= this.#link.markup.end && end <= tag.start);
    return between.some((template) => !this.#conventions.isDeadTag(template));
  }

  hasCopy(): boolean {
    const { markup } = this.#link;
    const before = this.#addressesIn({ start: this.#span.start, end: markup.start });
    const after = this.#addressesIn({ start: markup.end, end: this.#span.end });
    const copies = [...before, ...this.#addressesIn(markup), ...after].filter(isArchiveCopy);
    if (copies.some((copy) => this.#isOwn(originalOf(copy)))) return true;
    // A copy with a short id names no address, so only its place ties it to a link.
    if ([before.at(-1), after[0]].some((url) => url && originalOf(url) === undefined)) return true;
    const { archive_notes } = this.#conventions.templates;
    return this.templates.some((template) => this.#conventions.is(template, archive_notes) && this.#isNoteOn(template));
  }

  isInQuotes(): boolean {
    const { scope, markup } = this.#link;
    const before = flatOf(scope, { start: this.#span.start, end: markup.start });
    const after = flatOf(scope, { start: markup.end, end: this.#span.end });
    // A line that starts with a space is shown as code.
    if (!scope.owner && this.#wikitext.startsWith("\n ", this.#span.start)) return true;
    const isOpen = before.split('"').length % 2 === 0 || /(?:[„«]|(?<!„[^“”]*)“)[^“”»]*$/.test(before);
    return isOpen && /["“”»]/.test(after);
  }

  date(): Notes["date"] {
    const { dates, templates } = this.#conventions;
    const { scope, markup } = this.#link;
    const rest = this.#textOf({ start: markup.start, end: this.#span.end }).toLowerCase();
    const wordAt = templates.access_words.map((word) => rest.indexOf(word.toLowerCase())).find((at) => at >= 0);
    const accessed = wordAt === undefined ? undefined : dates.find(rest.slice(wordAt));
    if (accessed) return accessed;
    // In running text, a date is not the source's.
    if (scope.owner?.kind !== "ref") return undefined;
    return (
      dates.find(this.#withoutNotes(this.#after)) ??
      dates.find(this.#withoutNotes({ start: this.#span.start, end: markup.start }))
    );
  }

  /** A note that follows a link is about it, unless it names a page elsewhere or, after further words, another page. */
  #isNoteOn(note: Template): boolean {
    const addresses = this.#addressesIn(note);
    if (addresses.some((url) => this.#isOwn(originalOf(url)))) return true;
    if (!this.#notes.includes(note)) return false;
    const original = addresses.filter(isArchiveCopy).map(originalOf).find(Boolean);
    const { scope, markup, url } = this.#link;
    const isAdjacent = !/\p{L}/u.test(flatOf(scope, { start: markup.end, end: note.start }));
    if (!isAdjacent) return addresses.every((address) => originalOf(address) === undefined);
    return original === undefined || pageKey(original).split("/")[0] === pageKey(url).split("/")[0];
  }

  #nextLinkAt(): number {
    const { scope, markup } = this.#link;
    const rest = { start: markup.end, end: this.#span.end };
    const inText = flatOf(scope, rest).search(ADDRESS_START);
    const node = nodesIn(scope, rest).find((node) => node.kind === "ref" || this.#isLink(node));
    return Math.min(node?.start ?? rest.end, inText < 0 ? rest.end : rest.start + inText);
  }

  #isLink(node: Node): boolean {
    if (node.kind !== "template" || this.#conventions.is(node, this.#conventions.templates.archive_notes)) return false;
    return this.#addressesIn(node).some((url) => !this.#conventions.isDeadTag(node) || !this.#isOwn(url));
  }

  #isOwn(url: string | undefined): boolean {
    return url !== undefined && pageKey(url) === pageKey(this.#link.url);
  }

  #addressesIn(span: Span): string[] {
    return addressesIn(this.#textOf(span));
  }

  /** The date in a tag or a note is of the tagging or of the copy. */
  #withoutNotes(span: Span): string {
    return this.#textOf(span).replace(/\{\{[^{}]*=[^{}]*\}\}/g, "");
  }

  #textOf({ start, end }: Span): string {
    return withoutComments(this.#wikitext.slice(start, end));
  }
}

/** In running text, an entry ends at a reference, which is an entry of its own. */
function entryAround(scope: Scope, markup: Span): Span {
  const pattern = scope.owner?.kind === "ref" ? BREAK.inRef : BREAK.elsewhere;
  const before = { start: Math.max(scope.start, markup.start - MOST_ENTRY_CHARACTERS), end: markup.start };
  const after = { start: markup.end, end: Math.min(scope.end, markup.end + MOST_ENTRY_CHARACTERS) };
  const lastBreak = [...flatOf(scope, before).matchAll(pattern)].at(-1)?.index ?? 0;
  const nextBreak = flatOf(scope, after).search(pattern);
  const [lastRef, nextRef] = [nodesIn(scope, before).findLast(isRef), nodesIn(scope, after).find(isRef)];
  return {
    start: Math.max(before.start + lastBreak, lastRef?.end ?? 0),
    end: Math.min(nextBreak < 0 ? after.end : after.start + nextBreak, nextRef?.start ?? after.end),
  };
}

function isRef({ kind }: Node): boolean {
  return kind === "ref";
}

function templatesRightAfter({ parent, end }: Node): Template[] {
  const [run = ""] = /^[ \ufffc]*/.exec(flatOf(parent, { start: end, end: end + MOST_ENTRY_CHARACTERS })) ?? [];
  const nodes = nodesIn(parent, { start: end, end: end + run.length });
  const nextRef = nodes.findIndex(isRef);
  return templatesAmong(nextRef < 0 ? nodes : nodes.slice(0, nextRef));
}
