import { asLabel } from "../../../rules/extraction/html-scanner.ts";
import { LineCounter } from "../../../rules/extraction/line-counter.ts";
import type { Reference } from "../../../rules/extraction/reference.ts";

/** What a reference's text names. All but `address` are a generator's to look up. */
export type Naming =
  | "address"
  /** A file whose text becomes part of the page. */
  | "include"
  /** A source file, as opposed to a published address. */
  | "file"
  /** A page, by the generator's own name for it. */
  | "page"
  /** A place anywhere in the site, by its label. */
  | "label"
  | "term"
  /** A link definition that its own file lacks. */
  | "definition";

export interface LocalReference extends Omit<Reference, "syntax"> {
  /** `plain` has no escapes. `unplaced` has escapes or line breaks that keep it from being replaced. */
  syntax: Reference["syntax"] | "destination" | "autolink" | "bare" | "plain" | "unplaced";
  /** By default `address`. */
  names?: Naming;
  /** By a comment in the text. */
  isIgnored?: boolean;
}

export interface Heading {
  /** As a reader sees it, without markup and images. Empty for a heading that has only a custom id. */
  text: string;
  /** What `{#id}` after it says. */
  customId: string | null;
  /** With any `{#id}`, as a renderer that doesn't know those shows it. */
  wholeText: string;
  depth: number;
}

/** What a file's text holds. */
export interface Scan {
  /** In the order in which they stand. */
  references: LocalReference[];
  /** The ids that are written out, which are the same in every generator. */
  anchors: Set<string>;
  headings: Heading[];
  footnotes: string[];
  /** The addresses of link definitions, by their `definitionKey`. */
  definitions: Map<string, string>;
  /** What Sphinx's `:ref:` and `:term:` can name here, by their `definitionKey`. */
  labels: string[];
  terms: string[];
  /** The first `<base href>`. */
  base: string | null;
}

export function emptyScan(): Scan {
  return {
    references: [],
    anchors: new Set(),
    headings: [],
    footnotes: [],
    definitions: new Map(),
    labels: [],
    terms: [],
    base: null,
  };
}

export function definitionKey(label: string): string {
  return label.trim().replace(/\s+/g, " ").toLowerCase();
}

/** Jekyll, Hugo, Jinja, ERB, PHP and the like fill these in when a site is built. */
export function hasPlaceholder(written: string): boolean {
  return /\{\{|\{%|<%|<\?|\$\{/.test(written);
}

/** A link syntax that one pattern finds. It has the flags `dg`, the group `target`, and perhaps the group `label`. */
export interface LinkPattern {
  pattern: RegExp;
  names: Naming;
  element: string;
}

/** The reference that a `LinkPattern` has matched, `offset` units into a file. Its line is filled in later. */
export function referenceAt(
  match: RegExpExecArray,
  { names, element }: Omit<LinkPattern, "pattern">,
  page: string,
  offset = 0,
): LocalReference {
  const [start, end] = match.indices?.groups?.target ?? [0, 0];
  const { target: written = "", label = "" } = match.groups ?? {};
  return {
    written,
    start: offset + start,
    end: offset + end,
    syntax: written.includes("\n") ? "unplaced" : "plain",
    quote: null,
    names,
    role: element === "a" ? "content" : "asset",
    source: { page, line: 0, element, label: label && asLabel(label) },
  };
}

/** Puts the references in order and gives each its line. */
export function placeReferences(references: LocalReference[], text: string): void {
  if (references.length === 0) return;
  const lines = new LineCounter().write(text);
  for (const { source, start } of references.sort((a, b) => a.start - b.start)) source.line = lines.lineAt(start);
}
