import GithubSlugger from "github-slugger";
import type { Definition, Html, Image, Link, Nodes, Parents } from "mdast";
import { type CompileContext, fromMarkdown, type Token } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { asLabel } from "../../rules/extraction/html-scanner.ts";
import { LineCounter } from "../../rules/extraction/line-counter.ts";
import { type LocalReference, type Scan, scanHtml } from "./scan-html.ts";

/** A BOM, then YAML or TOML front matter. A rule with a blank line after it is only a rule. */
const PREAMBLE = /^\uFEFF*(?:(---|\+\+\+)[ \t]*\r?\n(?![ \t]*\r?\n)(?:[^\n]*\n)*?(?:\1|\.\.\.)[ \t]*(?:\r?\n|$))?/;
/** Inline tags between which a bare URL is a sample, or the text of another link. */
const QUOTING_TAG = /^<(\/?)(a|code|kbd|samp|tt|pre)[\s>]/i;
/** `## Title {#name}`, as most site generators allow. */
const CUSTOM_ID = /\{:?\s*#([^\s{}]+)[^{}]*\}$/;
const HOLDS_BLOCKS = new Set(["root", "blockquote", "listItem", "footnoteDefinition"]);

type Span = [start: number, end: number];
type Place = Pick<LocalReference, "start" | "end" | "syntax">;

/** Finds the links and anchors that GitHub would render. Code and front matter hold none. */
export function scanMarkdown(text: string, page: string): Scan {
  const preambleLength = PREAMBLE.exec(text)?.[0].length ?? 0;
  const { references, anchors } = new MarkdownScanner(text.slice(preambleLength), page);
  const lines = new LineCounter().write(text);
  for (const reference of references.sort((a, b) => a.start - b.start)) {
    reference.start += preambleLength;
    reference.end += preambleLength;
    reference.source.line = lines.lineAt(reference.start);
  }
  return { references, anchors, base: null };
}

class MarkdownScanner {
  readonly references: LocalReference[] = [];
  readonly anchors = new Set<string>();
  private readonly slugger = new GithubSlugger();
  private readonly destinations = new Map<unknown, Span>();
  private readonly definitions = new Map<string, Definition>();
  /** The first use of each definition. One that is never used is no link. */
  private readonly uses = new Map<string, Nodes>();

  constructor(
    private readonly text: string,
    private readonly page: string,
  ) {
    const { destinations } = this;
    // The tree says where a link stands, but only the parser's tokens say where its destination does.
    function noteDestination(this: CompileContext, { start, end }: Token): undefined {
      const brackets = text[start.offset] === "<" ? 1 : 0;
      destinations.set(this.stack.at(-1), [start.offset + brackets, end.offset - brackets]);
    }
    const enter = { resourceDestination: noteDestination, definitionDestination: noteDestination };
    this.visit(fromMarkdown(text, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown(), { enter }] }), false);
    for (const [identifier, use] of this.uses) {
      const definition = this.definitions.get(identifier);
      if (definition) this.addDestination(definition, use);
    }
  }

  private visit(parent: Parents, isInQuotingTag: boolean): void {
    let isQuoted = isInQuotingTag;
    let cursor = spanOf(parent)[0];
    for (const node of parent.children) {
      if (node.type === "html") {
        const tag = QUOTING_TAG.exec(node.value);
        if (HOLDS_BLOCKS.has(parent.type)) this.addHtml([node]);
        else if (tag) isQuoted = tag[1] === "";
      } else if (node.type === "link" && !this.destinations.has(node)) {
        const place = this.placeOfAutolink(node, [cursor, spanOf(parent)[1]]);
        if (place && !isQuoted) this.add(node.url, place, node);
        cursor = place?.end ?? cursor;
      } else this.take(node);
      if ("children" in node) this.visit(node, isQuoted);
      if (node.position) cursor = spanOf(node)[1];
    }
    if (!HOLDS_BLOCKS.has(parent.type) && parent.children.some(({ type }) => type === "html")) {
      this.addHtml(parent.children);
    }
  }

  private take(node: Nodes): void {
    switch (node.type) {
      case "link":
      case "image":
        this.addDestination(node, node);
        break;
      case "definition":
        if (!this.definitions.has(node.identifier)) this.definitions.set(node.identifier, node);
        break;
      case "linkReference":
      case "imageReference":
        if (!this.uses.has(node.identifier)) this.uses.set(node.identifier, node);
        break;
      case "heading": {
        const title = textOf(node, "without images");
        const custom = CUSTOM_ID.exec(title)?.[1];
        if (custom) this.addAnchor(custom);
        this.addAnchor(this.slugger.slug(title));
        break;
      }
      case "footnoteDefinition":
        this.addAnchor(`fn-${node.identifier}`);
        this.addAnchor(`fnref-${node.identifier}`);
        break;
    }
  }

  private placeOfAutolink(node: Link, [from, to]: Span): Place | null {
    if (node.position) {
      const [start, end] = spanOf(node);
      if (this.text[start] === "[") return null;
      return this.text[start] === "<"
        ? { start: start + 1, end: end - 1, syntax: "autolink" }
        : { start, end, syntax: "bare" };
    }
    // Some bare URLs are found after parsing, in text that no longer knows its place.
    const shown = textOf(node, "with images");
    const index = this.text.slice(from, to).indexOf(shown);
    if (index < 0) return { start: from, end: from, syntax: "unplaced" };
    return { start: from + index, end: from + index + shown.length, syntax: "bare" };
  }

  private addDestination(node: Link | Image | Definition, use: Nodes): void {
    const span = this.destinations.get(node);
    if (span) this.add(node.url, { start: span[0], end: span[1], syntax: "destination" }, use);
  }

  private add(written: string, place: Place, use: Nodes): void {
    const isImage = use.type === "image" || use.type === "imageReference";
    const label = asLabel(textOf(use, "with images"));
    const source = { page: this.page, line: 0, element: isImage ? "img" : "a", label };
    this.references.push({ written, ...place, quote: null, role: isImage ? "asset" : "content", source });
  }

  private addAnchor(name: string): void {
    // With GitHub's prefix too, by which a fragment matches in any letter case, as it does there.
    this.anchors.add(name).add(`user-content-${name.toLowerCase()}`);
  }

  /** Scans the HTML among `nodes` in a copy of their text where all other markup is blank, so that offsets hold. */
  private addHtml(nodes: Nodes[]): void {
    const placed = nodes.filter((node) => node.position);
    const offset = placed[0] ? spanOf(placed[0])[0] : 0;
    let html = "";
    for (const node of placed) {
      const [start, end] = spanOf(node);
      const written = this.text.slice(start, end);
      html += " ".repeat(Math.max(0, start - offset - html.length));
      if (node.type === "html") html += withoutLinePrefixes(node, written);
      else html += textOf(node, "with images").replace(/[<&]/g, " ").slice(0, written.length);
    }
    const { references, anchors } = scanHtml(html, this.page);
    for (const name of anchors) this.addAnchor(name);
    for (const found of references) {
      this.references.push({ ...found, start: offset + found.start, end: offset + found.end });
    }
  }
}

/** Blanks the `>` of block quotes, which would end a tag that runs over several lines. */
function withoutLinePrefixes(node: Html, written: string): string {
  const lines = node.value.split(/\r\n?|\n/);
  return written
    .split(/(\r\n?|\n)/)
    .map((part, index) => (index % 2 ? part : (lines[index / 2] ?? "").trimStart().padStart(part.length)))
    .join("");
}

function spanOf({ position }: Nodes): Span {
  return [position?.start.offset ?? 0, position?.end.offset ?? 0];
}

function textOf(node: Nodes, images: "with images" | "without images"): string {
  if ("children" in node) return node.children.map((child) => textOf(child, images)).join("");
  if ("alt" in node) return images === "with images" ? (node.alt ?? "") : "";
  return node.type === "text" || node.type === "inlineCode" ? node.value : "";
}
