/** How a generator's Markdown differs from GitHub's, and the parts that several generators share. */

import type { Draft } from "./draft.ts";
import { isInFence } from "./fences.ts";
import type { LinkPattern, Scan } from "./scan.ts";

export interface Dialect {
  /** Turns the dialect's own syntax into GFM that has the same links and headings. */
  rewrite?(draft: Draft): void;
  /** Found in the text as written, in code too, since a preprocessor does not know what code is. */
  directives?: LinkPattern[];
  /** Found in the rewritten text outside code. */
  patterns?: LinkPattern[];
  /** Also found there. The first group that matches is an id. */
  anchorPatterns?: RegExp[];
  /** Adds what no pattern can find, from the text as written. */
  complete?(scan: Scan, text: string, page: string): void;
}

/** `{#id}` or `{: .class #id}` after a block or a span. */
export const ATTRIBUTE_ID = /\{:?[^{}\n]{0,200}?(?:(?<=[\s:{])#([^\s{}"']+)|\bid=["']?([^\s{}"']+))[^{}\n]{0,200}\}/g;

/** Makes each template tag one word, so that it may stand in a destination or an attribute. */
export function maskTemplates(draft: Draft): void {
  draft.replace(
    /\{\{(?:(?!\{\{)[^`]){0,2000}?\}\}|\{%(?:(?!\{%)[^`]){0,2000}?%\}/g,
    ([tag]) => `{{${"x".repeat(tag.length - 4)}}}`,
  );
}

/** For parsers older than CommonMark, in which a destination may hold spaces. */
export function allowSpacesInDestinations(draft: Draft): void {
  draft.replace(/\]\([^\s<>()"'`]+ [^\n<>()"'`]*[^\s<>()"'`]\)/g, ([link]) => link.replaceAll(" ", "\u2800"));
}

/** For the same parsers, a definition needs no blank line before it. */
export function allowDefinitionsInParagraphs(draft: Draft): void {
  draft.replace(/\n[ \t]{0,3}\[[^\]\n^]+\]:[ \t]/g, ([start]) => `\n${start}`);
}

/** Makes the HTML blocks that start with such a tag part of a paragraph, so that Markdown in them is read. */
export function openHtmlBlocks(draft: Draft, tagStart: RegExp): void {
  draft.replace(tagStart, ({ 0: tag, index, input }) => {
    const isFirst = /(^|\n)[ \t]*$/.test(input.slice(Math.max(0, index - 40), index));
    return isFirst ? `.${tag}` : tag;
  });
}

/** For dialects that have no indented code. Lists lose their nesting, which no link depends on. */
export function removeIndentation(draft: Draft): void {
  draft.replace(/^[ \t]*(?:[-+*]|\d+[.)])[ \t]+(?=```|~~~)|^[ \t]+/gm, "");
}

const BRACES = String.raw`\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}`;
const JSX_VALUE = new RegExp(String.raw`=(?<=\s[\w-]+=)${BRACES}`, "g");
/** A string, perhaps inside one of the calls that leave its meaning alone. */
const JSX_STRING =
  /^(=\{\s*(?:(?:useBaseUrl|withBase|require)\(\s*)?)(["'`])([^"'`$\n]*)\2(?:\s*\)(?:\.default)?)?\s*\}$/;

/** MDX is read as Markdown with tags in it, since a strict parser would refuse files that their generator takes. */
export function rewriteMdx(draft: Draft): void {
  draft.replace(
    /\{\s*\/\*\s*(#[^\s*]+)\s*\*\/\s*\}|<!--\s*(#[^\s>]+)\s*-->(?=[ \t]*$)/gm,
    (id) => `{${id[1] ?? id[2]}}`,
  );
  draft.blank(/(?<!`)\{\s*\/\*(?:(?!```|\{\/\*)[\s\S]){0,20000}?\*\/\s*\}/g);
  draft.blank(/(?<=^|\n\r?\n)(?:import|export)\s.*(?:\r?\n(?![ \t]*(?:```|~~~))[ \t]*\S.*)*/g);
  draft.replace(JSX_VALUE, ([value]) => {
    const [, call = "", , text] = JSX_STRING.exec(value) ?? [];
    if (text !== undefined) return `${"=".padEnd(call.length)}"${text}"`.padEnd(value.length);
    return value.includes("```") ? value : '=""';
  });
  draft.replace(/to(?==)(?<=<[A-Z][\w.]*\s(?:[^<>]{0,500}\s)?to)/g, "href");
  draft.replace(/<[A-Z][\w.]*(?=\s(?:[^<>]{0,500}\s)?href=)/g, "<a");
  draft.replace(/<\/Link>/g, "</a>");
  draft.replace(/<(?:Img|\w*Image)(?=\s)/g, "<img");
  removeIndentation(draft);
  openHtmlBlocks(draft, /<\/?(?!(?:pre|script|style)\b)[A-Za-z]/g);
}

/** `import Part from "./part.mdx"` */
export const MDX_IMPORT: LinkPattern = {
  pattern: /^import\s[^"'`]{1,200}\sfrom\s+["'](?<target>(?:\.|@site\/)[^"'\n]+\.mdx?)["']/dgm,
  names: "include",
  element: "include",
};

/** Takes away the fences whose info string matches, so that what they hold is read as Markdown. */
export function openFences(draft: Draft, holdsMarkdown: RegExp, colons?: "colons too"): void {
  const open: { fence: string; isOpened: boolean }[] = [];
  draft.replace(
    /^([ \t]*)(`{3,}(?!.*`)|~{3,}|:{3,})[ \t]*(.*)/gm,
    ({ 0: line, 1: indent = "", 2: fence = "", 3: info = "" }) => {
      if (fence.startsWith(":") && !colons) return line;
      const inner = open.at(-1);
      const asCode = indent + fence.replaceAll(":", "~");
      if (inner && info.trim() === "" && fence.startsWith(inner.fence)) return open.pop()?.isOpened ? "" : asCode;
      if (inner && !inner.isOpened) return line;
      const isOpened = holdsMarkdown.test(info);
      open.push({ fence, isOpened });
      return isOpened ? "" : asCode + line.slice(asCode.length);
    },
  );
}

/** For HTML that a generator treats as a template. */
export const TEMPLATE: Dialect = {
  rewrite: (draft) =>
    draft.replace(/\{\{[\s\S]{0,2000}?\}\}|\{%[\s\S]{0,2000}?%\}/g, ([tag]) => `{{${"x".repeat(tag.length - 4)}}}`),
};

/** For generators that give each term of a definition list an id. A term is kept as a heading of depth 0. */
export function addTerms(scan: Scan, text: string): void {
  if (!text.includes("\n: ")) return;
  for (const { 1: line = "", index } of text.matchAll(
    /^(?![:#>|-]|\s)(.+)(?=(?:\r?\n[^\s:].*){0,3}\r?\n(?:\r?\n)?: )/gm,
  )) {
    const term = line
      .replace(/`[^`]*`|\]\([^)]*\)|\]\[[^\]]*\]|<[^>]*>|&\w+;/g, (part) => (part.startsWith("`") ? part : ""))
      .replace(/(?<!\w)_(.+?)_(?!\w)/g, "$1");
    if (!isInFence(text, index)) scan.headings.push({ text: term, wholeText: term, customId: null, depth: 0 });
  }
}
