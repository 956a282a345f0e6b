/** The Markdown of MkDocs. */

import { field, textField } from "../config/fields.ts";
import {
  ATTRIBUTE_ID,
  allowDefinitionsInParagraphs,
  allowSpacesInDestinations,
  type Dialect,
  maskTemplates,
  openHtmlBlocks,
} from "./dialect.ts";
import { headingIds, withoutCustomIds, withoutEmojiNames, withoutSmartDashes } from "./ids.ts";
import type { LinkPattern, Scan } from "./scan.ts";

/** The settings of each extension that is on. */
type Extensions = ReadonlyMap<string, unknown>;

const SNIPPETS: LinkPattern[] = [
  /^[ \t>]*-+8<-+[ \t]+["'](?<target>(?!https?:|;)[^"'\n:]+)(?::[^"'\n]*)?["']/dgm,
  /^[ \t]*(?<target>[\w./-]+\.\w+)(?<=8<-+[ \t]*\r?\n(?:[ \t]*\S+\r?\n){0,20}[ \t]*\S+)(?=\S*\r?\n(?:[ \t]*\S+\r?\n){0,20}?[ \t]*-+8<-+[ \t]*$)/dgm,
].map((pattern) => ({ pattern, names: "include", element: "include" }));
/** Of the plugins include-markdown and macros, and the extensions markdown_include and mdx_include. */
const INCLUDE: LinkPattern = {
  pattern: /(?:\{%-?\s*include(?:-markdown)?\s+["']|^\{!>?\s*)(?<target>[\w./-]+\.md)(?=["'!\s])/dgm,
  names: "include",
  element: "include",
};

export function pythonMarkdown(extensions: Extensions, hasTemplates: boolean): Dialect {
  return {
    rewrite(draft) {
      if (hasTemplates) maskTemplates(draft);
      // Admonitions, tabs and definitions hold what is indented by four, as an item of a list does.
      draft.replace(
        /^([ \t]*)(?:!!!|\?\?\?\+?|===[+!]{0,2}|:(?= ))[ \t]*(?=[^\s=?!])/gm,
        ({ 1: indent }) => `${indent}-   `,
      );
      draft.replace(/^#{1,6}(?=[^\s#!])/gm, ([marks]) => `${marks} `);
      allowSpacesInDestinations(draft);
      allowDefinitionsInParagraphs(draft);
      openHtmlBlocks(draft, /<\w+\s[^<>]{0,500}\bmarkdown\b/g);
    },
    directives: [...(extensions.has("pymdownx.snippets") ? SNIPPETS : []), INCLUDE],
    anchorPatterns: hasAttributes(extensions) ? [ATTRIBUTE_ID] : [],
  };
}

export function pythonMarkdownIds({ headings, footnotes }: Scan, extensions: Extensions): string[] {
  const toc = extensions.get("toc");
  const slugOf = slugifier(field(toc, "slugify"), textField(toc, "separator") ?? "-");
  const shown = (text: string): string => {
    const plain = extensions.has("pymdownx.emoji") ? withoutEmojiNames(text) : text;
    return extensions.has("smarty") ? withoutSmartDashes(plain) : plain;
  };
  const named = hasAttributes(extensions) ? headings : withoutCustomIds(headings);
  // A heading that leaves no letters is numbered from the first.
  const empty = { text: "", wholeText: "", customId: null, depth: 1 };
  const ids = headingIds([empty, ...named], (text) => slugOf(shown(text)), "_").slice(1);
  return [...ids, ...footnotes.flatMap((name) => [`fn:${name}`, `fnref:${name}`])];
}

/** Material's marks for an image's colour scheme, and the ids of tabs and lines of code. */
export function isExtensionId(fragment: string, text: string, extensions: Extensions): boolean {
  if (/^(only-(light|dark)$|__(tabbed|codelineno|span|code|comments|consent))/.test(fragment)) return true;
  const setting = field(extensions.get("pymdownx.tabbed"), "slugify");
  const tabs = setting
    ? (text.match(/(?<=^[ \t]*===\S* +").*(?=")/gm) ?? []).map(withoutEmojiNames).map(slugifier(setting, "-"))
    : [];
  return tabs.some((tab) => tab !== "" && fragment.replace(/_\d+$/, "").endsWith(tab));
}

export function hasCustomSlugs(extensions: Extensions): boolean {
  return /python\/(?!.*(pymdownx|markdown\.ext))/.test(JSON.stringify(field(extensions.get("toc"), "slugify") ?? ""));
}

function hasAttributes(extensions: Extensions): boolean {
  return ["attr_list", "extra", "pymdownx.extra"].some((name) => extensions.has(name));
}

/** `setting` names the function that makes ids, or holds its arguments. */
export function slugifier(setting: unknown, separator: string): (text: string) => string {
  const named = JSON.stringify(setting ?? "");
  if (/pymdownx|kwds/.test(named)) {
    const isLower = /lower|fold|uslugify(?!_cased)|gfm/.test(named);
    return (text) =>
      (isLower ? text.toLowerCase() : text)
        .normalize("NFC")
        .trim()
        .replace(/[^\p{L}\p{N}_\- ]/gu, "")
        .replaceAll(" ", separator);
  }
  return (text) => {
    const letters = named.includes("unicode")
      ? text.replace(/[^\p{L}\p{N}_\s-]/gu, "")
      : text.normalize("NFKD").replace(/[^\w\s-]/g, "");
    return letters
      .trim()
      .toLowerCase()
      .replace(new RegExp(`[${RegExp.escape(separator)}\\s]+`, "g"), separator);
  };
}
