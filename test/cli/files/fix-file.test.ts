import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { applyPatch } from "diff";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fixDocument, planFix, writeFix } from "../../../src/cli/files/fix-file.ts";
import { parseLocalDocument, webUrlOf } from "../../../src/cli/files/local-document.ts";
import { folderWith } from "./folder.ts";

const OLD = "http://old.test/a";
const NEW = "https://new.test/b";

const fix = (name: string, content: string | Uint8Array, ...pairs: [string, string][]) =>
  fixDocument(parseLocalDocument(name, Buffer.from(content)), new Map(pairs));
const fixed = (...args: Parameters<typeof fix>) => Buffer.from(fix(...args).after).toString();

/** Places for a link, which stands at the `@`. */
const PLACES = {
  "a.html": [
    ...['<a href=" @ ">', "<a href='@'>", "<a href=@>", '<img srcset="x 1x,@ 2x">', "<img srcset='@, x 2x'>"],
    ...['<p style="a:&quot;&quot;;b:url(@)">', `<p style="b:url('@')">`, "<p style='b:url(&quot;@&quot;)'>"],
    ...["<style>a{b:url( @ )}</style>", '<style>@import "@";</style>'],
    `<meta http-equiv=refresh content="0;url='@'">`,
  ],
  "a.md": [
    ...["[x](@)", '![x](<@> "t")', "<@>", "@", "(see @).", "**@**", "|a|b|\n|-|-|\n|@|[x](@)|", "[open @ x"],
    ...['x <a href="@">y</a>', "<div><a href=@>", "> <img\n> src='@'>", "- a\n\t- [x](\n\t@)"],
  ],
};
const filled = (place: string, url: string) => place.replace(/@(?!import)/g, () => url);
/** The old URL where it is no link, or only part of one. */
const DECOYS = {
  "a.html": [`<code>${OLD}</code>`, `<!-- <a href="${OLD}"> -->`, `<script>"${OLD}"</script>`, `<a href="${OLD}/b">`],
  "a.md": [`\`${OLD}\``, `~~~\n[x](${OLD})\n~~~`, `${OLD}b`, `<https://web.archive.org/web/2020/${OLD}>`],
};
/** How a file starts, some bytes that aren't ASCII, and how its ASCII is encoded. */
const latin1 = (text: string) => Buffer.from(text, "latin1");
const ENCODINGS = [
  { start: "", foreign: "\xf0\x9f\x8c\x8a\xc3\xa9", encode: latin1 },
  { start: "\xef\xbb\xbf", foreign: "\xe6\x97\xa5", encode: latin1 },
  { start: "", foreign: "\xe9 \xf0\x9f", encode: latin1 },
  { start: "<meta charset=latin1>\n\n", foreign: "\xe9\x81", encode: latin1 },
  { start: "<meta charset=shift_jis>\n\n", foreign: "\x95\x5c\x87\x90\xfa\x5b", encode: latin1 },
  { start: "<meta charset=iso-2022-jp>\n\n", foreign: "\x1b$BF|\x1b(B", encode: latin1 },
  { start: "\ufeff", foreign: "🌊\ud800", encode: (text: string) => Buffer.from(text, "utf16le") },
  { start: "\ufeff", foreign: "日🌊", encode: (text: string) => Buffer.from(text, "utf16le").swap16() },
];

const documents = fc.constantFrom("a.html" as const, "a.md" as const).chain((name) =>
  fc
    .record({
      parts: fc.array(fc.constantFrom(...PLACES[name], ...DECOYS[name], "foreign"), { minLength: 1, maxLength: 8 }),
      lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
      encoding: fc.constantFrom(...ENCODINGS),
    })
    .map(({ parts, lineEnd, encoding: { start, foreign, encode } }) => ({
      name,
      withUrl: (url: string) => {
        const text = parts.map((part) => (part === "foreign" ? foreign : filled(part, url))).join("\n\n");
        return encode(start + text.replaceAll("\n", lineEnd));
      },
    })),
);

test("only the link's bytes change, in any place, encoding and line end", async () => {
  await fc.assert(
    fc.property(documents, ({ name, withUrl }) => {
      expect(Buffer.from(fix(name, withUrl(OLD), [OLD, NEW]).after).toString("latin1")).toBe(
        withUrl(NEW).toString("latin1"),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("any new URL reads back as itself, and a second run changes nothing", async () => {
  const tails = fc.string({ unit: fc.constantFrom(..."a/?#&;=,.'\"()[]<>*_~|`\\ $é!:", "&amp;", "&copy", "</style>") });
  await fc.assert(
    fc.property(documents, tails, ({ name, withUrl }, tail) => {
      const pair: [string, string] = [OLD, `https://new.test/${tail}`];
      const urlsIn = (bytes: Uint8Array) => {
        const document = parseLocalDocument(name, bytes);
        return document.references.map((reference) => decodeURIComponent(webUrlOf(reference, document) ?? ""));
      };
      const { before, after } = fix(name, withUrl(OLD), pair);
      const expected = decodeURIComponent(new URL(pair[1]).href);
      expect(urlsIn(after)).toEqual(urlsIn(before).map((url) => (url === OLD ? expected : url)));
      expect(fix(name, after, pair)).toMatchObject({ changes: [], leftAlone: [], diff: "" });
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ["a.html", '<a href="@">', "/it's?a&b", `<a href="https://n.test/it's?a&amp;b">`],
  ["a.html", "<p style='b:url(@)'>", "/(it's)", "<p style='b:url(https://n.test/\\(it\\&#39;s\\))'>"],
  ["a.md", "[x](@)", "/Tide_(sea)?a&b", "[x](https://n.test/Tide_(sea)?a&b)"],
  ["a.md", "[x][r]\n\n[r]: @ 't'", "/a)", "[x][r]\n\n[r]: https://n.test/a\\) 't'"],
  ["a.md", "See @.", "/Inc.", "See <https://n.test/Inc.>."],
])("in %s, %s takes %s", (name, place, path, expected) => {
  expect(fixed(name, filled(place, OLD), [OLD, `https://n.test${path}`])).toBe(expected);
});

test("a link is known by where it leads, however it is spelt", () => {
  expect(fixed("a.html", '<a href="&#104;ttp://OLD.test:80/x/../\n&#97;">', [OLD, NEW])).toBe(`<a href="${NEW}">`);
});

test("a link that ends in an invalid byte is replaced whole", () => {
  expect(fixed("a.html", latin1(`<meta charset=utf-8><a href="${OLD}\xe9">`), [`${OLD}%EF%BF%BD`, NEW])).toBe(
    `<meta charset=utf-8><a href="${NEW}">`,
  );
});

test("a chain is followed to its end, and a circle or a script is not", () => {
  expect(fixed("a.md", OLD, [OLD, "http://mid.test/"], ["http://mid.test/", NEW], [NEW, NEW])).toBe(NEW);
  expect(fixed("a.md", OLD, [OLD, NEW], [NEW, OLD])).toBe(OLD);
  expect(fixed("a.md", OLD, [OLD, "javascript:alert(1)"])).toBe(OLD);
});

test.each([`\\${OLD}`, "[open http://old.test/&#97;"])("%s can't be changed safely, and the rest still is", (text) => {
  const result = fix("a.md", `${text}\n\n[x](${OLD})`, [OLD, `${NEW}.`]);
  expect(Buffer.from(result.after).toString()).toBe(`${text}\n\n[x](${NEW}.)`);
  expect(result).toMatchObject({ changes: [{ source: { line: 3 } }], leftAlone: [{ from: OLD, source: { line: 1 } }] });
});

test("the diff turns the old text into the new", () => {
  const text = `\ufeff# Tides\r\n\r\n[x](${OLD})`;
  const { diff } = fix("docs/a.md", text, [OLD, NEW]);
  expect(diff).toMatch(/^--- a\/docs\/a.md\n\+\+\+ b\/docs\/a.md\n@@ /);
  expect(applyPatch(text, diff)).toBe(text.replace(OLD, NEW));
});

test("planning writes nothing; writing keeps the mode and follows a symbolic link", async () => {
  const folder = folderWith({ "real.md": OLD });
  chmodSync(`${folder}/real.md`, 0o664);
  symlinkSync("real.md", `${folder}/link.md`);
  const planned = await planFix(`${folder}/link.md`, new Map([[OLD, NEW]]));
  expect(readFileSync(`${folder}/real.md`, "utf8")).toBe(OLD);
  await writeFix(planned);
  expect(readFileSync(`${folder}/real.md`, "utf8")).toBe(NEW);
  expect(statSync(`${folder}/real.md`).mode & 0o777).toBe(0o664);
  expect(lstatSync(`${folder}/link.md`).isSymbolicLink()).toBe(true);
  expect(readdirSync(folder)).toEqual(["link.md", "real.md"]);
});

test("an edit made meanwhile is not lost", async () => {
  const path = `${folderWith({ "a.md": OLD })}/a.md`;
  const planned = await planFix(path, new Map([[OLD, NEW]]));
  writeFileSync(path, "edited");
  await expect(writeFix(planned)).rejects.toThrow("changed while its links were checked");
  expect(readFileSync(path, "utf8")).toBe("edited");
});
