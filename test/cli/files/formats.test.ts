import * as fc from "fast-check";
import { expect, test } from "vitest";
import { COMPUTED, choicesOf, objectsIn } from "../../../src/cli/files/config/script.ts";
import { rewriteMdx } from "../../../src/cli/files/formats/dialect.ts";
import { KRAMDOWN } from "../../../src/cli/files/formats/kramdown.ts";
import { scanMarkdown } from "../../../src/cli/files/formats/markdown.ts";
import { MYST } from "../../../src/cli/files/formats/myst.ts";
import { pythonMarkdown } from "../../../src/cli/files/formats/python-markdown.ts";

const DIALECTS = [{}, { rewrite: rewriteMdx }, KRAMDOWN, MYST, pythonMarkdown(new Map(), true)];
const BLOCKS = [
  ...[
    "# Title",
    "#Tight\n{: #id}",
    "  - [a](to/one)",
    "!!! note\n    [a](to/two)",
    "[a][r]\n\n[r]: to/three",
    "é🌊 ![a](<to/four>)",
  ],
  ...[
    '<div markdown="1">\n[a](to/five)\n</div>',
    '<Link a={{ b: 1 }} to="to/six">x</Link>',
    "```{note}\n[a](to/seven)\n```",
  ],
  ...["{/* a */}", "% a", 'import a from "b"', "{{ a | b }}", "|a|\n|-|\n|http://a.test/|", '> <a\n> href="to/eight">'],
];

test("however a dialect rewrites a text, each link keeps its place in the original", async () => {
  const texts = fc.tuple(fc.array(fc.constantFrom(...BLOCKS), { minLength: 1 }), fc.constantFrom("\n", "\r\n"));
  await fc.assert(
    fc.property(texts, fc.constantFrom(...DIALECTS), ([blocks, lineEnd], dialect) => {
      const text = `\uFEFF${blocks.join("\n\n").replaceAll("\n", lineEnd)}`;
      for (const { written, start, end, source } of scanMarkdown(text, "a.md", dialect).references) {
        expect(text.slice(start, end)).toBe(written);
        expect(source.line).toBe(text.slice(0, start).split("\n").length);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a config's values are read without running it", () => {
  const [, root] = objectsIn(`
    import { type Config } from "x"; // base: "/no/"
    const name: string = "tides";
    export default define({
      base: \`/\${name}/\` + "v1/", url: process.env.URL ?? "https://t.test", name,
      edit: ({ path }) => { throw new Error(/}/.source) }, run() { return 1 },
      path: isPreview ? "a" : "b", list: [...["x"], require.resolve("y")] } satisfies Config);`);
  expect(root).toMatchObject({
    base: "/tides/v1/",
    url: "https://t.test",
    name: "tides",
    edit: COMPUTED,
    list: ["x", "y"],
  });
  expect(choicesOf(root?.path)).toEqual(["a", "b"]);
});

test("reading ends on any script", async () => {
  const tokens = fc.constantFrom(..."{}[](),:?=+.!`'/", "${", "const ", "a", "...", "=>", '"b"');
  await fc.assert(
    fc.property(fc.string({ unit: tokens, maxLength: 40 }), (script) => Array.isArray(objectsIn(script))),
    { seed: 1, numRuns: 2000 },
  );
});
