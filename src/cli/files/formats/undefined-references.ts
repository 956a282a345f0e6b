import { definitionKey, type LocalReference, referenceAt } from "./scan.ts";

/** `[text][label]` or `[text][]`, where it is no index into something, as in `rows[i][j]`. */
const REFERENCE = /\[(?<![\w\])\\]\[)(?<label>(?:`[^`\n]*`|[^[\]`]){1,300})\]\[(?<target>[^[\]\n]{0,200})\](?![[(])/dg;

/** The references without a definition that are plainly meant as links. A lone `[word]` never is. */
export function findUndefinedReferences(
  text: string,
  page: string,
  definitions: ReadonlyMap<string, string>,
  isProse: (offset: number) => boolean,
): LocalReference[] {
  if (!text.includes("][")) return [];
  const found: LocalReference[] = [];
  for (const match of text.matchAll(REFERENCE)) {
    const { label = "", target = "" } = match.groups ?? {};
    if (definitions.has(definitionKey(target || label)) || !isProse(match.index)) continue;
    const before = text.slice(Math.max(0, match.index - 4), match.index);
    if (!isMeantAsLink(label, target, before, definitions)) continue;
    const reference = referenceAt(match, { names: "definition", element: "a" }, page);
    const [start, end] = match.indices?.groups?.label ?? [0, 0];
    found.push(target ? reference : { ...reference, written: label, start, end, syntax: "unplaced" });
  }
  return found;
}

function isMeantAsLink(text: string, label: string, before: string, definitions: ReadonlyMap<string, string>): boolean {
  // Citations, footnotes, matrices and classes of characters: [1][2], [^a][^b], [i][j], [a-z][0-9]
  if (!/\p{L}.*\p{L}/su.test(text) || [text, label].some((part) => /^[\^@]|^(\\?\w-\w|[_.\\-])+$|\n\s*\n/.test(part))) {
    return false;
  }
  if (/[\s`]/.test(text) || label === "") return true;
  // Tags at the start of a changelog's line: [Fix][Core]
  if (/(^|\n|[-*+#] )$/.test(before) && /^\p{Lu}/u.test(label)) return false;
  return !/^\d+$/.test(label) || definitions.size > 0;
}
