import { detached } from "../../../rules/extraction/decode.ts";
import { asLabel } from "../../../rules/extraction/html-scanner.ts";
import type { Dialect } from "./dialect.ts";
import { countUpTo, Draft } from "./draft.ts";
import { PREAMBLE } from "./front-matter.ts";
import { scanHtml } from "./html.ts";
import { endUrlsWithTheirCells, MarkdownTree, NODE, type Span } from "./markdown-tree.ts";
import { withoutMaths } from "./maths.ts";
import { definitionKey, emptyScan, type LocalReference, placeReferences, referenceAt, type Scan } from "./scan.ts";
import { findUndefinedReferences } from "./undefined-references.ts";

/** Inline tags between which a bare URL is a sample, or the text of another link. */
const QUOTING_TAG = /^<(\/?)(a|code|kbd|samp|tt|pre)[\s>]/i;
/** HTML without these has neither a link nor an anchor, and need not be scanned. */
const HAS_ATTRIBUTES = /\s(?:\S*href|src|srcset|id|name|poster|data|action|cite|background|content)\s*=|url\(|<style/i;
/** `## Title {#name .class}`, as most site generators allow. */
const ATTRIBUTES = /\s*\{:?\s*(?:[#.][^\s{}]|[\w-]+=)[^{}]*\}\s*$/;
const HOLDS_BLOCKS = new Set<number>([NODE.root, NODE.blockquote, NODE.listItem, NODE.footnoteDefinition]);
const DESTINATION = /[\s>]*(?:<((?:\\.|[^\\>\n])*)>|(\S+))/dy;
/** What a dialect puts in place of text that the parser must not see. */
const MASK = /\{\{|\u2800/;

const MOST_LABEL_NODES = 20;

type Place = Pick<LocalReference, "start" | "end" | "syntax">;

/** Finds the links and anchors that GitHub, or a generator with this dialect, would render. */
export function scanMarkdown(text: string, page: string, dialect: Dialect = {}): Scan {
  const draft = new Draft(text);
  const preambleLength = PREAMBLE.exec(text)?.[0].length ?? 0;
  draft.text = text.slice(preambleLength);
  dialect.rewrite?.(draft);
  endUrlsWithTheirCells(draft);
  const scan = new MarkdownScanner(draft.text, page).scan(dialect);
  for (const reference of scan.references) {
    const length = reference.end - reference.start;
    reference.start = preambleLength + draft.originalOffset(reference.start);
    reference.end = length === 0 ? reference.start : preambleLength + draft.originalOffset(reference.end - 1) + 1;
    if (MASK.test(reference.written)) reference.written = detached(text.slice(reference.start, reference.end));
  }
  for (const directive of dialect.directives ?? []) {
    for (const match of text.matchAll(directive.pattern)) scan.references.push(referenceAt(match, directive, page));
  }
  dialect.complete?.(scan, text, page);
  placeReferences(scan.references, text);
  return scan;
}

class MarkdownScanner {
  private readonly found = emptyScan();
  private readonly text: string;
  private readonly page: string;
  private readonly tree: MarkdownTree;
  private readonly definitions = new Map<string, number>();
  /** The first use of each definition. One that is never used is no link. */
  private readonly uses = new Map<string, number>();
  /** Code, HTML and links: the nodes in which no other syntax counts. */
  private readonly literals: number[] = [];
  private readonly quotingTags = new Map<number, { at: number; isStart: boolean }[]>();
  private siblings: { parent: number; nodes: number[] } | undefined;
  private literalSpans: { at: number; end: number }[] | undefined;

  constructor(text: string, page: string) {
    this.text = text;
    this.page = page;
    this.tree = new MarkdownTree(text);
  }

  scan({ patterns = [], anchorPatterns = [] }: Dialect): Scan {
    const { found, text, page, tree } = this;
    for (let node = 1; node < tree.size; node++) this.take(node);
    for (const [key, use] of this.uses) {
      const definition = this.definitions.get(key);
      if (definition) this.addDestination(definition, use);
    }

    const isProse = (offset: number): boolean => this.isProse(offset);
    found.references.push(...findUndefinedReferences(text, page, found.definitions, isProse));
    for (const kind of patterns) {
      for (const match of text.matchAll(kind.pattern)) {
        if (isProse(match.index)) found.references.push(referenceAt(match, kind, page));
      }
    }
    for (const match of anchorPatterns.flatMap((pattern) => [...text.matchAll(pattern)])) {
      if (isProse(match.index)) found.anchors.add(match.slice(1).find(Boolean) ?? "");
    }
    found.references = withoutMaths(found.references, text, isProse);
    return found;
  }

  private take(node: number): void {
    const { tree } = this;
    switch (tree.typeOf(node)) {
      case NODE.link:
        this.addLink(node);
        break;
      case NODE.image:
        this.addDestination(node, node);
        break;
      case NODE.definition: {
        const key = definitionKey(tree.labelOfDefinition(node));
        this.definitions.getOrInsert(key, node);
        this.found.definitions.getOrInsert(key, tree.valueOf(node));
        this.literals.push(node);
        break;
      }
      case NODE.linkReference:
      case NODE.imageReference:
        this.uses.getOrInsert(definitionKey(tree.valueOf(node)), node);
        this.literals.push(node);
        break;
      case NODE.heading:
        this.addHeading(node);
        break;
      case NODE.footnoteDefinition:
        this.found.footnotes.push(tree.valueOf(node));
        break;
      case NODE.html:
        this.literals.push(node);
        this.takeHtml(node);
        break;
      case NODE.code:
      case NODE.inlineCode:
        this.literals.push(node);
        break;
    }
  }

  private takeHtml(node: number): void {
    const { tree } = this;
    const html = tree.valueOf(node);
    const tag = QUOTING_TAG.exec(html);
    if (tag) this.quotingTags.getOrInsert(tree.parentOf(node), []).push({ at: tree.spanOf(node)[0], isStart: !tag[1] });
    if (HAS_ATTRIBUTES.test(html)) this.addHtml(this.withLinkText(node));
  }

  private isProse(offset: number): boolean {
    this.literalSpans ??= this.literals
      .map((node) => this.tree.spanOf(node))
      .map(([at, end]) => ({ at, end }))
      .sort((a, b) => a.at - b.at);
    return offset >= (this.literalSpans[countUpTo(this.literalSpans, offset) - 1]?.end ?? 0);
  }

  private addHeading(node: number): void {
    const wholeText = detached(this.tree.textOf(node, "without images"));
    let [text, customId]: [string, string | null] = [wholeText, null];
    if (wholeText.includes("}")) {
      // In the source, where `{#__init__}` has not turned bold and a brace in code is no attribute.
      const source = this.text.slice(...this.tree.spanOf(node)).replace(/\s+#+\s*$|\s+[=-]+\s*$/, "");
      const attributes = ATTRIBUTES.exec(source)?.[0];
      if (attributes) text = wholeText.slice(0, wholeText.lastIndexOf("{")).trimEnd();
      customId = attributes?.match(/(?:[\s:{]#|\bid=["']?)([^\s{}"']+)/)?.[1]?.replaceAll("\\", "") ?? null;
      customId &&= detached(customId);
    }
    this.found.headings.push({ text, customId, wholeText, depth: this.tree.depthOfHeading(node) });
  }

  private addLink(node: number): void {
    const { tree, text } = this;
    const [start, end] = tree.spanOf(node);
    if (text[start] === "[") this.addDestination(node, node);
    else if (this.isQuoted(node, start)) return;
    else if (text[start] === "<") this.add(node, { start: start + 1, end: end - 1, syntax: "autolink" }, node);
    else {
      const isExact = end > start && tree.valueOf(node).endsWith(text.slice(start, end));
      this.add(node, { start, end, syntax: isExact ? "bare" : "unplaced" }, node);
    }
  }

  private isQuoted(node: number, start: number): boolean {
    // The value of an attribute in a tag that isn't HTML, such as a component's.
    if (this.text.endsWith('="', start) || this.text.endsWith("='", start)) return true;
    const tags = this.quotingTags.get(this.tree.parentOf(node)) ?? [];
    return tags[countUpTo(tags, start) - 1]?.isStart ?? false;
  }

  /** The tree says where a link stands, but not where its destination does. */
  private addDestination(node: number, use: number): void {
    const { tree, text } = this;
    if (tree.valueOf(node) === "") return;
    const [start, end] = tree.spanOf(node);
    const isDefinition = node !== use;
    DESTINATION.lastIndex = this.endOfLabel(node, start) + 2;
    const [, inBrackets, plain] = DESTINATION.exec(text)?.indices ?? [];
    const span: Span = inBrackets ?? [plain?.[0] ?? start, Math.min(plain?.[1] ?? start, isDefinition ? end : end - 1)];
    this.add(node, { start: span[0], end: span[1], syntax: "destination" }, use);
  }

  private endOfLabel(node: number, start: number): number {
    const { tree, text } = this;
    const lastChild = tree.childrenOf(node).at(-1);
    if (lastChild !== undefined) return text.indexOf("](", tree.spanOf(lastChild)[1]);
    const brackets = /\\.|`[^`]*`|[[\]]/g;
    brackets.lastIndex = start;
    for (let depth = 0, match = brackets.exec(text); match; match = brackets.exec(text)) {
      if (match[0] === "[") depth++;
      else if (match[0] === "]" && --depth === 0) return match.index;
    }
    return start;
  }

  private add(node: number, { start, end, syntax }: Place, use: number): void {
    const { tree, page } = this;
    const isImage = tree.typeOf(use) === NODE.image || tree.typeOf(use) === NODE.imageReference;
    const source = { page, line: 0, element: isImage ? "img" : "a", label: asLabel(tree.textOf(use, "with images")) };
    const role = isImage ? "asset" : "content";
    this.found.references.push({
      written: detached(tree.valueOf(node)),
      start,
      end,
      syntax,
      quote: null,
      role,
      source,
    });
  }

  /** An inline `<a href>` with the nodes up to its end tag, which are its label. Any other HTML stands alone. */
  private withLinkText(node: number): number[] {
    const { tree } = this;
    const parent = tree.parentOf(node);
    if (HOLDS_BLOCKS.has(tree.typeOf(parent)) || !/^<a\s[^>]*href/i.test(tree.valueOf(node))) return [node];
    const siblings = this.siblings?.parent === parent ? this.siblings.nodes : tree.childrenOf(parent);
    this.siblings = { parent, nodes: siblings };
    const following = siblings.slice(siblings.indexOf(node), siblings.indexOf(node) + MOST_LABEL_NODES);
    const end = following.findIndex(
      (one, index) =>
        index > 0 &&
        tree.typeOf(one) === NODE.html &&
        (/^<\/a/i.test(tree.valueOf(one)) || HAS_ATTRIBUTES.test(tree.valueOf(one))),
    );
    return end < 0 ? following : following.slice(0, end);
  }

  /** Scans the HTML among `nodes` in a copy of their text where all other markup is blank, so that offsets hold. */
  private addHtml(nodes: number[]): void {
    const { tree } = this;
    const [offset] = tree.spanOf(nodes[0] ?? 0);
    let html = "";
    for (const node of nodes) {
      const [start, end] = tree.spanOf(node);
      html += " ".repeat(Math.max(0, start - offset - html.length));
      if (tree.typeOf(node) === NODE.html) html += withoutLinePrefixes(tree.valueOf(node), this.text.slice(start, end));
      else
        html += tree
          .textOf(node, "with images")
          .replace(/[<&]/g, " ")
          .slice(0, end - start);
    }
    const { references, anchors } = scanHtml(html, this.page);
    for (const name of anchors) this.found.anchors.add(name);
    for (const found of references) {
      this.found.references.push({ ...found, start: offset + found.start, end: offset + found.end });
    }
  }
}

/** Blanks the `>` of block quotes, which would end a tag that runs over several lines. */
function withoutLinePrefixes(value: string, written: string): string {
  if (value.length === written.length) return written;
  const lines = value.split(/\r\n?|\n/);
  return written
    .split(/(\r\n?|\n)/)
    .map((part, index) => (index % 2 ? part : (lines[index / 2] ?? "").trimStart().padStart(part.length)))
    .join("");
}
