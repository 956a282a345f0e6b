/** The Markdown of Jekyll, with Liquid in it. */

import {
  ATTRIBUTE_ID,
  allowDefinitionsInParagraphs,
  allowSpacesInDestinations,
  type Dialect,
  maskTemplates,
  openHtmlBlocks,
} from "./dialect.ts";
import type { Draft } from "./draft.ts";
import { dropUnclosedFence } from "./fences.ts";
import { headingIds, withoutSmartDashes } from "./ids.ts";
import type { Scan } from "./scan.ts";

export const KRAMDOWN: Dialect = {
  rewrite(draft) {
    draft.replace(/\{%-?\s*(highlight|comment)\b[\s\S]*?\{%-?\s*end\1\s*-?%\}/g, ([block]) =>
      block.replace(/[^\r\n]/g, " "),
    );
    // Liquid takes these out before Markdown looks for a fence beside them.
    if (draft.text.includes("raw %}"))
      draft.replace(/\{%-?\s*(?:end)?raw\s*-?%\}(?=`{3})|(?<=`{3})\{%-?\s*endraw\s*-?%\}/g, "");
    dropUnclosedFence(draft);
    maskTemplates(draft);
    allowSpacesInDestinations(draft);
    // Attributes on the line below a heading are the heading's.
    if (draft.text.includes("\n{:")) draft.replace(/\r?\n(?=\{:)(?<=^#.*\r?\n)/gm, " ");
    nameHeadingsInHtml(draft);
    openHtmlBlocks(draft, /<\w+\s[^<>]{0,500}\bmarkdown=["']?[1bs]/g);
    allowDefinitionsInParagraphs(draft);
  },
  anchorPatterns: [ATTRIBUTE_ID],
  directives: [
    {
      pattern: /\{%(?<!(?:`|raw ?-?%\})\{%)-?\s*include(?:_relative|_cached)?\s+(?<target>[\w./-]+\.\w+)(?=[\s%])/dg,
      names: "include",
      element: "include",
    },
  ],
  complete(scan, text) {
    if (!scan.references.some(({ names }) => names === "include")) return;
    const samples = [...text.matchAll(/\{%-?\s*(raw|comment)\s*-?%\}[\s\S]*?\{%-?\s*end\1/g)];
    const isSample = (start: number): boolean =>
      samples.some(({ 0: block, index }) => start > index && start < index + block.length);
    scan.references = scan.references.filter(({ names, start }) => names !== "include" || !isSample(start));
  },
};

/** `input` is kramdown's setting of that name. */
export function kramdownIds({ headings, footnotes }: Scan, input: string): string[] {
  const ids = headingIds(headings, /^kramdown$/i.test(input) ? kramdownId : gfmId);
  // Only the newest Ruby takes a zero-width joiner for part of a word.
  const withoutJoiners = ids.filter((id) => /\u200c|\u200d/.test(id)).map((id) => id.replace(/\u200c|\u200d/g, ""));
  return [...ids, ...withoutJoiners, "markdown-toc", ...footnotes.flatMap((name) => [`fn:${name}`, `fnref:${name}`])];
}

function gfmId(text: string): string {
  const letters = withoutSmartDashes(text).trim().toLowerCase();
  return letters.replace(/[^\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}\- \t]/gu, "").replace(/[ \t]/g, "-");
}

/** kramdown's own rule, which knows only ASCII. */
function kramdownId(text: string): string {
  return (
    text
      .replace(/^[^a-z]+|[^a-z\d -]/gi, "")
      .replaceAll(" ", "-")
      .toLowerCase() || "section"
  );
}

/** Inside an HTML element, the parser for GFM leaves a heading's id to kramdown. */
function nameHeadingsInHtml(draft: Draft): void {
  const blocks = [
    ...draft.text.matchAll(/<(div|section|details|article)\s[^<>]{0,500}\bmarkdown=["']?[1b][\s\S]*?(?:\n<\/\1>|$)/g),
  ];
  if (blocks.length === 0) return;
  const uses = new Map<string, number>();
  draft.replace(/^#{1,6} +(.*[^}\s])[ \t]*$/gm, ({ 0: line, 1: text = "", index }) => {
    if (!blocks.some((block) => index > block.index && index <= block.index + block[0].length)) return line;
    const id = kramdownId(text.replace(/\]\([^)]*\)/g, ""));
    const count = uses.get(id) ?? 0;
    uses.set(id, count + 1);
    return `${line} {#${count === 0 ? id : `${id}-${count}`}}`;
  });
}
