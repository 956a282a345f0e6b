import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkFiles } from "../../../src/cli/files/check-files.ts";
import { scanMarkdown } from "../../../src/cli/files/formats/markdown.ts";
import { folderWith } from "./folder.ts";

const findFiles = async (paths: string[]) => (await checkFiles(paths)).files;

describe("finding files", () => {
  test("a folder gives each HTML and Markdown file once, without dependencies and dot folders", async () => {
    const names = ["b.HTML", "a (1)/c.md", "d.txt", "x/node_modules/e.md", ".git/f.md"];
    const folder = folderWith(Object.fromEntries(names.map((name) => [name, ""])));
    symlinkSync(`${folder}/b.HTML`, `${folder}/a.html`);
    symlinkSync(folder, `${folder}/x/loop`);
    expect(await findFiles([folder, `${folder}/a (1)`])).toEqual([`${folder}/a (1)/c.md`, `${folder}/b.HTML`]);
    expect(await findFiles([`${folder}/.git`, `${folder}/x/node_modules`])).toHaveLength(2);
  });

  test("a wrong path is refused by name", async () => {
    const folder = folderWith({ "a.txt": "" });
    await expect(findFiles([`${folder}/gone`])).rejects.toThrow(`${folder}/gone does not exist`);
    await expect(findFiles([`${folder}/a.txt`])).rejects.toThrow(
      "not named as an HTML, Markdown or reStructuredText file",
    );
    await expect(findFiles([folder])).rejects.toThrow("holds no HTML, Markdown or reStructuredText files");
    await expect(checkFiles([folder], { root: `${folder}/a.txt` })).rejects.toThrow("is not a folder");
  });

  test("a file that is nested too deeply is named", async () => {
    const folder = folderWith({ "a.md": `${">".repeat(15_000)} x` });
    expect((await checkFiles([folder])).unread).toMatchObject([{ message: expect.stringContaining("too deeply") }]);
  });

  test("a file that is too large doesn't stop the others", async () => {
    const folder = folderWith({ "a.md": "[x](big.md#y)", "big.md": "x".repeat(3 << 20) });
    expect(await checkFiles([folder])).toMatchObject({
      files: [`${folder}/a.md`],
      unread: [{ message: `${folder}/big.md is over the limit of 2 MB.` }],
      local: [{ reason: "ok" }],
    });
  });
});

describe("Markdown", () => {
  test.each([
    ['[*Tide* table](a\\_b "t") ![Map](<c d>) []()', ["1 a a_b a\\_b Tide table", "1 img c d c d Map"]],
    ["[![Badge](b)](a)", ["1 img b b Badge", "1 a a a Badge"]],
    ["[Text][R] [r]\n\n[r]:\n  a\n[r]: second\n[unused]: no", ["4 a a a Text"]],
    [
      "<http://a.test> www.b.test.",
      ["1 a http://a.test http://a.test http://a.test", "1 a http://www.b.test www.b.test www.b.test"],
    ],
    ["[see\nhttp://a.test/x now", ["2 a http://a.test/x http://a.test/x http://a.test/x"]],
    ["`http://no.test`\n\n    http://no.test\n\n```\n<a href=no>\n```\n<!-- [x](no) -->", []],
    ["A <code>http://no.test</code> \\<a href=no>", []],
    ["\ufeff---\r\nurl: http://no.test\r\n---\r\n[x](a)", ["4 a a a x"]],
    ["---\n\n[x](a)\n\n---", ["3 a a a x"]],
    [
      '> <img alt=Map\n>   src="a&amp;b">\n\n- A <title> tag\n- <a href=c>*Far* off</a>',
      ["2 img a&b a&amp;b Map", "5 a c c Far off"],
    ],
  ])("%j", (text, expected) => {
    const found = scanMarkdown(text, "a.md").references.map(
      ({ source, written, start, end }) =>
        `${source.line} ${source.element} ${written} ${text.slice(start, end)} ${source.label}`,
    );
    expect(found).toEqual(expected);
  });
});

describe("links on disk", () => {
  const site = {
    "guide/index.html": '<h1 id="café">',
    "guide/a b%.html": "",
    "pictures/map.png": "",
    "notes.md": "# Tides & `time`\n## Tides & time\n# Own {#mine}\n<a name=Old></a>\n\n```\n# code\n```",
  };
  const judge = async (name: string, text: string, hasRoot = true) => {
    const folder = folderWith({ ...site, [name]: text });
    const { local } = await checkFiles([`${folder}/${name}`], { root: hasRoot ? folder : undefined });
    expect(local).toHaveLength(1);
    return `${local[0]?.reason}: ${local[0]?.evidence.replaceAll(`${folder}/`, "")}`;
  };

  test.each([
    ["a%20b%25.html?q=1", "ok"],
    ["a b%.html", "ok"],
    ["./#caf%C3%A9", "ok"],
    ["/guide#café", "ok"],
    ["/../guide/index", "ok"],
    ["..\\pictures\\map.png#x", "ok"],
    ["#top", "ok"],
    ["#nope", 'missing-fragment: guide/page.html has no id "nope".'],
    ["/guide/#nope", 'missing-fragment: guide/index.html has no id "nope".'],
    ["gone.html", "not-found: There is no file guide/gone.html."],
    ["index.html/", "not-found"],
    ["a%00b", "not-found"],
    ["/pictures/", "not-found: The folder pictures has no index.html."],
    ["a%2Fb", "invalid-url"],
    ["http://[", "invalid-url"],
    ["//", "invalid-url"],
    ["mailto:a@b.test", "unsupported"],
    ["https://{{ host }}/a", "not-judged"],
  ])("in HTML, %s is %s", async (href, expected) => {
    expect((await judge("guide/page.html", `<a href="${href}">`)).slice(0, expected.length)).toBe(expected);
  });

  test.each([
    ...["#tides--time", "#Tides--Time-1", "#mine", "#old", "#L3"].map((hash) => [`notes.md${hash}`, "ok"]),
    ...["notes", "notes.html#mine", "notes/", "pictures"].map((path) => [path, "ok"]),
    ["notes.md#code", "missing-fragment"],
    ["notes.md#tides--time-2", "missing-fragment"],
    ["gone.md", "not-found"],
  ])("in Markdown, %s is %s", async (destination, reason) => {
    expect((await judge("README.md", `[x](${destination})`)).split(":")[0]).toBe(reason);
  });

  test("a base applies", async () => {
    expect(await judge("page.html", "<img src=map.png><base href=/pictures/>")).toMatch(/^ok/);
  });

  test("without a root, a root-relative link starts at the site", async () => {
    expect(await judge("page.html", "<a href=/gone>", false)).toBe("not-found: There is no file gone.");
    expect(await judge("guide/page.html", "<a href=/a%20b%25.html>", false)).toMatch(/^ok/);
  });
});

test("web links are gathered over all files, each with its places", async () => {
  const folder = folderWith({
    "a.html": "<base href=https://a.test/>\n<img src=x alt=Map><a href=//b.test>",
    "b.md": "\n\n[Chart](HTTPS://A.test/x) [B](//b.test)",
  });
  expect(await checkFiles([folder])).toMatchObject({
    local: [],
    web: [
      {
        url: "https://a.test/x",
        role: "content",
        sources: [
          { page: `${folder}/a.html`, line: 2, element: "img", label: "Map" },
          { page: `${folder}/b.md`, line: 3, element: "a", label: "Chart" },
        ],
      },
      { url: "https://b.test/", sourceCount: 2 },
    ],
  });
});
