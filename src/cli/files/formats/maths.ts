import { countUpTo } from "./draft.ts";
import type { LocalReference } from "./scan.ts";

const DISPLAYED =
  /\$\$(?:[^$`]|\$(?!\$)){1,5000}\$\$|^[ \t]*\\\[[ \t]*$[^`]{1,5000}?\\\]|\\begin\{[^`]{1,5000}?\\end\{/;
const INLINE = /(?<![\\\w])\$(?!\s)[^$`\n]{1,500}(?<!\s)\$(?!\d)|\\\([^`\n]{1,500}?\\\)|\\\[[^`\n]{1,500}?\\\]/;
const MATHS = new RegExp(`(${DISPLAYED.source})|${INLINE.source}`, "gm");
/** Two prices or escaped brackets look like inline maths too, so a link between them that has a path is kept. */
const HAS_PATH = /[/#]|\.[a-z]{2}/i;

/** Leaves out what only looks like a link, such as `F[g](t)` in a formula. */
export function withoutMaths(
  references: LocalReference[],
  text: string,
  isProse: (offset: number) => boolean,
): LocalReference[] {
  const mayBeMaths = ({ written }: LocalReference): boolean =>
    !/^(https?:|\.{0,2}\/|#)|\.(md|html|png)\b/.test(written);
  if (!references.some(mayBeMaths) || !(text.includes("$") || text.includes("\\"))) return references;
  const formulas = [...text.matchAll(MATHS)]
    .filter(({ index }) => isProse(index))
    .map((match) => ({ at: match.index, end: match.index + match[0].length, isDisplayed: match[1] !== undefined }));
  return references.filter((reference) => {
    const formula = formulas[countUpTo(formulas, reference.start) - 1];
    if (!formula || reference.start >= formula.end || !mayBeMaths(reference)) return true;
    return !formula.isDisplayed && HAS_PATH.test(reference.written);
  });
}
