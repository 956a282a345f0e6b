import { createMdastHandle, dropHandle, MdastReader, serializeHandle } from "satteri";
import type { Draft } from "./draft.ts";

/** satteri's numbers for the kinds of mdast node, which it does not export. Its version is pinned for this reason. */
export const NODE = {
  root: 0,
  heading: 2,
  blockquote: 4,
  listItem: 6,
  html: 7,
  code: 8,
  definition: 9,
  text: 10,
  inlineCode: 13,
  link: 15,
  image: 16,
  linkReference: 17,
  imageReference: 18,
  footnoteDefinition: 19,
} as const;

/** The parser's time grows with the square of the depth. */
const TOO_DEEP = /^(?:[ \t]{0,3}(?:>|[-+*] |\d{1,9}[.)] )){1000}/m;

/** satteri lets a bare URL run on into a table's next cell, unless a space stands between them. */
export function endUrlsWithTheirCells(draft: Draft): void {
  if (!draft.text.includes("|")) return;
  draft.replace(/:\/\/[^\s|]{1,2000}(?<!\\)(?=\|)/g, ({ 0: url, index, input }) => {
    const block =
      input
        .slice(Math.max(0, index - 20_000), index)
        .split(/(?:\r\n|\r(?!\n)|\n){2}/)
        .at(-1) ?? "";
    return /-:? *\||\| *:?-/.test(block) ? `${url} ` : url;
  });
}

export type Span = [start: number, end: number];

/**
 * A parsed GFM document, whose nodes are numbers. They are read from the native parser's buffer as they are needed,
 * which takes a third of the time of building mdast objects.
 */
export class MarkdownTree {
  readonly size: number;
  private readonly reader: MdastReader;

  /** Throws a `RangeError` if the text is nested too deeply. */
  constructor(text: string) {
    if (TOO_DEEP.test(text)) throw new RangeError("Too deep");
    const handle = createMdastHandle(text, { gfm: true, frontmatter: false });
    this.reader = new MdastReader(serializeHandle(handle));
    dropHandle(handle);
    this.size = this.reader.nodeCount;
  }

  typeOf(node: number): number {
    return this.reader.getNodeType(node);
  }

  parentOf(node: number): number {
    return this.reader.getParentId(node);
  }

  childrenOf(node: number): number[] {
    return this.reader.getChildIds(node);
  }

  spanOf(node: number): Span {
    const position = this.reader.getPosition(node);
    return [position?.start.offset ?? 0, position?.end.offset ?? 0];
  }

  /** The URL of a link, image or definition, the label of a reference or footnote, or the value of a leaf. */
  valueOf(node: number): string {
    return this.reader.fieldString(node, 0);
  }

  labelOfDefinition(node: number): string {
    return this.reader.fieldString(node, 16);
  }

  depthOfHeading(node: number): number {
    return this.reader.fieldU8(node, 0, 1);
  }

  textOf(node: number, images: "with images" | "without images"): string {
    const type = this.typeOf(node);
    if (type === NODE.text || type === NODE.inlineCode) return this.valueOf(node);
    if (type === NODE.image || type === NODE.imageReference) {
      return images === "with images" ? this.reader.fieldString(node, type === NODE.image ? 8 : 20) : "";
    }
    let text = "";
    for (const child of this.childrenOf(node)) text += this.textOf(child, images);
    return text;
  }
}
