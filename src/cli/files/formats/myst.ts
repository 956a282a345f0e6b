import { ATTRIBUTE_ID, type Dialect, openFences } from "./dialect.ts";
import { PREAMBLE } from "./front-matter.ts";
import { docutilsId, FILE_DIRECTIVES, ROLES, scanRst, toctreeEntries } from "./rst.ts";
import { definitionKey, referenceAt, type Scan } from "./scan.ts";

/** Every directive but those whose body is code, data or a list of pages. */
const HOLDS_MARKDOWN =
  /^\{(?!(?:code|sourcecode|literalinclude|include|math|raw|eval-rst|toctree|mermaid|graphviz|autosummary|doctest|test\w+|csv-table|program-output|ipython|myst-example|towncrier)[}-])[^}]+\}|^(note|tip|warning)$/;
const FENCE = /^[ \t]*(?<fence>`{3,}|:{3,}|~{3,})[ \t]*(?:\{(?<name>[\w:-]+)\})?[ \t]*(?<target>.*?)[ \t]*$/dgm;

/** Markdown with the directives, roles and labels of Sphinx. */
export const MYST: Dialect = {
  rewrite(draft) {
    draft.blank(/^%.*/gm);
    openFences(draft, HOLDS_MARKDOWN, "colons too");
  },
  patterns: Object.entries(ROLES).map(([role, names]) => ({
    pattern: new RegExp(`\\{${role}\\}\`(?!!)(?:(?<label>[^<\`]*?)\\s*<)?(?<target>[^<>\`]+)>?\``, "dg"),
    names,
    element: "a",
  })),
  anchorPatterns: [ATTRIBUTE_ID],
  complete(scan, text, page) {
    for (const { 1: label, 2: name = "" } of text.matchAll(
      /^[ \t>]*\((.+)\)=[ \t]*$|^[ \t]*:?(?:name|label): +(\S+)/gm,
    )) {
      scan.labels.push(definitionKey(label ?? name));
      scan.anchors.add(docutilsId(label ?? name));
    }
    scan.labels.push(...scan.anchors);
    addDirectives(scan, text, page);
  },
};

function addDirectives(scan: Scan, text: string, page: string): void {
  let endOfCode = PREAMBLE.exec(text)?.[0].length ?? 0;
  const unclosed = new Set<string>();
  const closings = new Set<number>();
  for (const match of text.matchAll(FENCE)) {
    const { fence = "", name = "", target = "" } = match.groups ?? {};
    if (match.index < endOfCode || closings.has(match.index)) continue;
    const start = match.index + match[0].length;
    const closing = new RegExp(`^[ \\t]*${fence}+[ \\t]*$`, "gm");
    closing.lastIndex = start;
    const end = unclosed.has(fence) ? text.length : (closing.exec(text)?.index ?? text.length);
    if (end === text.length) unclosed.add(fence);
    closings.add(end);
    const body = text.slice(start, end);
    if (!HOLDS_MARKDOWN.test(name ? `{${name}}` : target)) endOfCode = end;
    const kind = FILE_DIRECTIVES[name];
    if (kind)
      scan.references.push(referenceAt(match, /^https?:/.test(target) ? { ...kind, names: "address" } : kind, page));
    if (name === "toctree") scan.references.push(...toctreeEntries(body, page, start));
    if (name === "glossary")
      scan.terms.push(...(body.match(/^[^\s:].*/gm) ?? []).map((term) => definitionKey(term.replaceAll("`", ""))));
    if (name !== "eval-rst") continue;
    const { references, labels, terms, anchors } = scanRst(body, page, start);
    scan.references.push(...references);
    scan.labels.push(...labels);
    scan.terms.push(...terms);
    scan.anchors = scan.anchors.union(anchors);
  }
}
