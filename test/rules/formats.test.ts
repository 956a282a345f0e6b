import { text } from "node:stream/consumers";
import * as fc from "fast-check";
import { DomUtils, parseDocument } from "htmlparser2";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import { judged, toFindings } from "../../src/cli/check/findings.ts";
import type { LinkView } from "../../src/contract/checks.ts";
import { FORMAT_NAMES, FORMATS, type FormatName } from "../../src/contract/formats/formats.ts";
import { type Report, WORST_FIRST } from "../../src/contract/formats/report.ts";

const linkAt = (url: string, label = "", reason: LinkView["reason"] = "not-found") =>
  judged({ url, sources: [{ page: "a.md", line: 3, element: "a", label }], sourceCount: 1 }, reason);

function write(format: FormatName, links: LinkView[], more: Partial<Report> = {}, error: string | null = null) {
  const findings = toFindings(links, 0, { state: "done", target: null, error, cutShort: null, leftOut: 0 });
  return text(FORMATS[format].write({ ...findings, verdicts: WORST_FIRST, failOn: ["broken"], ...more }));
}

const PIECES = [
  "`",
  "``",
  "<b>",
  "&amp;",
  '"',
  "]]>",
  "\n",
  "\r",
  "\0",
  "\x1b",
  "[a](b)",
  "@a",
  "www.a.test",
  " ",
  "*a*",
];
const hostile = fc.string({ unit: fc.constantFrom(...PIECES) });

test.each(FORMAT_NAMES)("%s shows the suggestions of a working link", async (format) => {
  const link = {
    ...linkAt("http://a.test/", "", "ok"),
    suggestions: [{ kind: "https" as const, url: "https://a.test/" }],
  };
  expect(await write(format, [link])).toContain("https://a.test/");
});

test.each([
  ["=1+1", "'=1+1"],
  ["@SUM(A1)", "'@SUM(A1)"],
  ["a;=1+1", '"a;=1+1"'],
  ['say "a"\n', '"say ""a""\n"'],
])("CSV keeps %j as text", async (label, cell) => {
  expect(await write("csv", [linkAt("http://a.test/", label)])).toContain(`,a.md,3,${cell},1,`);
});

test("JUnit's counts are those of its cases, and a check that is not whole is an error", async () => {
  const links = [linkAt("a"), linkAt("b"), linkAt("c", "", "login"), linkAt("d", "", "ok")];
  const xml = await write("junit", links, { excused: new Set(["b"]) }, "big.md is too large.");
  expect(xml).toContain('tests="5" failures="1" errors="1" skipped="2"');
  expect(["<testcase", "<failure", "<error", "<skipped"].map((tag) => xml.split(tag).length - 1)).toEqual([5, 1, 1, 2]);
});

test("no text adds an element or a control character to JUnit", async () => {
  const property = fc.asyncProperty(hostile, hostile, async (url, label) => {
    const xml = await write("junit", [linkAt(url, label)]);
    const names = DomUtils.findAll(() => true, parseDocument(xml, { xmlMode: true })).map(({ name }) => name);
    expect(names).toEqual(["testsuites", "testsuite", "testcase", "failure"]);
    expect(xml).not.toMatch(/(?!\n)\p{Cc}|\]\]>/u);
  });
  await fc.assert(property, { seed: 1 });
});

test("no text becomes markup in Markdown", async () => {
  const shapeOf = (node) => [node.type, node.type === "text" ? node.value : node.children?.map(shapeOf)];
  const shapeFor = async (url: string, label: string) => {
    const markdown = await write("markdown", [{ ...linkAt(url, label), evidence: label }]);
    return shapeOf(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));
  };
  const usual = await shapeFor("a", "b");
  const property = fc.asyncProperty(hostile, hostile, async (url, label) => {
    expect(await shapeFor(url, label)).toEqual(usual);
  });
  await fc.assert(property, { seed: 1 });
});
