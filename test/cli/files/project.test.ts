import { describe, expect, test } from "vitest";
import { checkFiles } from "../../../src/cli/files/check-files.ts";
import type { FilesOptions } from "../../../src/cli/files/types.ts";
import { folderWith } from "./folder.ts";

const REPOSITORY = { ".git/HEAD": "" };

/** The reason for each address as written, with `web` for those left to the service. */
async function check(files: Record<string, string>, targets = ["."], options: FilesOptions = {}) {
  const folder = folderWith(files);
  const found = await checkFiles(
    targets.map((target) => `${folder}/${target}`),
    options,
  );
  const links = [...found.local, ...found.web.map((link) => ({ ...link, reason: "web" }))];
  const reasons = Object.fromEntries(
    links.flatMap(({ reason, sources }) => sources.map(({ written }) => [written, reason])),
  );
  return { ...found, reasons, folder, files: found.files.map((file) => file.slice(folder.length + 1)) };
}

describe(".gitignore", () => {
  const files = {
    ...REPOSITORY,
    ".gitignore": "public/\ncli.md\n",
    "docs/.gitignore": "*.md\n!a.md\n",
    "docs/a.md": "[x](../cli.md#run) [y](../gone.md)",
    "docs/notes.md": "",
    "public/index.html": '<a href="/gone/">',
  };

  test("is followed, and a missing file that it lists is not judged", async () => {
    expect(await check(files)).toMatchObject({
      files: ["docs/a.md"],
      reasons: { "../cli.md#run": "not-judged", "../gone.md": "not-found" },
      notJudged: [{ why: expect.stringContaining("git ignores"), links: 1 }],
    });
  });

  test("gives way to a path that is named, where nothing more is to come", async () => {
    expect(await check(files, ["public", "docs/notes.md"])).toMatchObject({
      files: ["public/index.html", "docs/notes.md"],
      reasons: { "/gone/": "not-found" },
    });
  });
});

describe("what only a build could tell", () => {
  test.each([
    [
      "a submodule",
      { ...REPOSITORY, ".gitmodules": "[submodule]\n\tpath = lib\n", "a.md": "[x](lib/a.md) [y](gone.md)" },
    ],
    ["a generator kept elsewhere", { ...REPOSITORY, "docs/a.md": "[x](/guide/moor) [y](/docs/gone)" }],
    ["a template", { "_config.yml": "", "_includes/a.html": "<a href=/old/>", "a.md": "---\n---\n[y](/gone)" }],
    ["another generator", { "astro.config.mjs": "", "a.md": "[x](/api/) [y](gone.md)" }],
    [
      "mkdocstrings",
      { "mkdocs.yml": "plugins: [mkdocstrings]", "docs/a.md": "::: tides.api\n\n[x](#tides.api.Chart) [y](#gone)" },
    ],
    ["gen-files", { "mkdocs.yml": "plugins: [gen-files]", "docs/a.md": "[x](api/chart.md) [y](gone.md)" }],
    [
      "a preprocessor",
      { "book.toml": "[preprocessor.rules]", "src/SUMMARY.md": "[A](a.md)", "src/a.md": "[x](#r-a.b) [y](#gone)" },
    ],
    [
      "intersphinx",
      {
        "conf.py": 'extensions = ["sphinx.ext.intersphinx"]',
        "a.rst": ".. _mooring:\n\n:ref:`tut-errors` :ref:`moorign`",
      },
    ],
    [
      "a shortcode",
      {
        "hugo.toml": "",
        "layouts/_shortcodes/terms.html": '<dt id="{{ .Name }}">',
        "content/a.md": "{{< terms >}}",
        "content/b.md": "[x](/a/#berth) [y](#berth)",
      },
    ],
    ["Liquid", { "_config.yml": "", "a.md": "---\n---\n[x]({{ page.next.url }}) [y](/gone)" }],
  ])("is not judged, and hides no other break: %s", async (_, files) => {
    const { local, notJudged } = await check(files);
    const reasons = local.map(({ reason }) => reason).filter((reason) => reason !== "ok");
    expect(reasons).toEqual(["not-judged", expect.stringMatching(/not-found|missing-fragment/)]);
    expect(notJudged).toMatchObject([{ links: 1 }]);
  });

  test("files of another format are named once", async () => {
    const { notJudged, folder } = await check({ "a.md": "", "b.adoc": "", "c.adoc": "" });
    expect(notJudged).toEqual([
      { why: "We cannot read AsciiDoc.", links: 0, files: [`${folder}/b.adoc`, `${folder}/c.adoc`] },
    ]);
  });
});

describe("a built site", () => {
  const site = {
    "new/index.html": '<h2 id="rates">',
    "old.html":
      '<script>location.replace("new/" + location.hash)</script><meta http-equiv=refresh content="0; url=new/">',
    "lost.html": '<meta http-equiv=refresh content="0;url=gone/">',
    "round.html": '<meta http-equiv=refresh content="0;url=again.html">',
    "again.html": '<meta http-equiv=refresh content="0;url=round.html">',
  };
  const expected = {
    "/proj/new/": "ok",
    "http://tides.test/proj/new#rates": "ok",
    "https://tides.test/proj/gone/": "not-found",
    "/new/": "not-found",
    "/other/": "web",
    "https://tides.test/project": "web",
    "old.html#rates": "ok",
    "old.html#gone": "missing-fragment",
    "lost.html": "not-found",
    "round.html": "not-found",
  };
  const links = Object.keys(expected)
    .map((href) => `<a href="${href}">`)
    .join("");

  test("has its own address lead to its files, through stubs", async () => {
    const { reasons } = await check({ ...site, "index.html": links }, ["."], { baseUrl: "https://tides.test/proj" });
    expect(reasons).toMatchObject(expected);
  });

  test("takes the links of the README beside it too", async () => {
    const files = { "README.md": "[x](https://t.test/new/) [y](/public/new/)", "public/new/index.html": "" };
    const { reasons } = await check({ ...REPOSITORY, ...files }, ["README.md", "public"], {
      baseUrl: "https://t.test/",
    });
    expect(reasons).toEqual({ "https://t.test/new/": "ok", "/public/new/": "ok" });
  });

  test("is known by its home page's canonical link", async () => {
    const { reasons } = await check({
      ...site,
      "index.html": `<link rel=canonical href="https://tides.test/proj/">${links}`,
    });
    expect(reasons).toMatchObject(expected);
  });
});

test("a config beside the sources is found, and its host's redirects count", async () => {
  const { reasons, generators, folder } = await check(
    {
      ...REPOSITORY,
      "website/docusaurus.config.ts":
        'export default { url: "https://t.test", baseUrl: "/", presets: [["classic", { docs: { path: "../docs" } }]] };',
      "website/static/_redirects": "/en/* /docs/:splat 301\n/* /404.html 404\n",
      "docs/a.md": "[x](/en/a) [y](/en/gone) [z](https://t.test/v1/a) [w](https://t.test/docs/gone)",
    },
    ["docs"],
  );
  expect(generators).toEqual([{ name: "Docusaurus", config: `${folder}/website/docusaurus.config.ts`, files: 1 }]);
  expect(reasons).toEqual({
    "/en/a": "ok",
    "/en/gone": "not-found",
    "https://t.test/v1/a": "web",
    "https://t.test/docs/gone": "not-found",
  });
});

test("a part is judged on the page that includes it, also when it is checked alone", async () => {
  const files = {
    "book.toml": "",
    "src/SUMMARY.md": "[A](a.md)",
    "src/a.md": "# Tides\n\n{{#include parts/b.md}}",
    "src/parts/b.md": "[x](#tides) [y](a.md) [z](#gone)",
  };
  expect((await check(files, ["src/parts/b.md"])).reasons).toEqual({
    "#tides": "ok",
    "a.md": "ok",
    "#gone": "missing-fragment",
  });
});

test("a missing file is one finding, with each address as written", async () => {
  const { local, folder } = await check({
    "a.md": "[x](gone.md#a) [y](./gone.md#b) [z](b.md/#rates)",
    "b.md": "# Rates",
  });
  expect(local).toMatchObject([
    { url: `${folder}/gone.md`, sources: [{ written: "gone.md#a" }, { written: "./gone.md#b" }] },
    {
      evidence: `${folder}/b.md is a file, so no slash may follow its name.`,
      sources: [{ written: "b.md/#rates", didYouMean: "b.md#rates" }],
    },
  ]);
});

test.each([
  ["a.md", "[a](1) <!-- doorknock-ignore -->\n[b](2)", "1"],
  ["a.md", "<!-- doorknock-ignore -->\n\n[a](1)\n[b](2)\n\n[c](3)", "12"],
  [
    "a.md",
    "[a](1)\n<!-- doorknock-ignore-start -->\n\n[b](2)\n\n[c](3)\n<!-- doorknock-ignore-end -->\n\n[d](4)",
    "23",
  ],
  ["a.md", "[a](1) https://a.test/\n\n<!-- doorknock-ignore-file -->", "1https://a.test/"],
  ["a.md", "`<!-- doorknock-ignore-file -->` [a](1)\n```\n<!-- doorknock-ignore-file -->\n```", ""],
  ["a.mdx", "{/* doorknock-ignore */}\n[a](1)\n\n[b](2)", "1"],
  ["a.rst", ".. doorknock-ignore\n\n`a <1>`_\n\n`b <2>`_", "1"],
  ["a.html", "<a href=1><!-- doorknock-ignore -->\n<a href=2>", "1"],
])("a comment in %s has links ignored: %j", async (name, text, ignored) => {
  const { reasons } = await check({ [name]: text });
  expect(
    Object.keys(reasons)
      .filter((written) => reasons[written] === "excluded")
      .join(""),
  ).toBe(ignored);
});

test.each([
  ["See [the guide][setup] and [`run`][].", ["setup", "`run`"]],
  ["rows[i][j], [1][2], [a-z][0-9], [word], `[a b][c]`, \\[a b][c]", []],
  ["- [Fix][Core] A crash", []],
  ["$$\nF[g](t)\n$$\n\nSo $f[x](y)$ and \\(f[x](z)\\).", []],
  ["From $5, [see](a.md) up to 9$, or $HOME/[x](b/c)/$USER", ["a.md", "b/c"]],
  ['"http://localhost:1,http://localhost:2"', []],
])("in %j, only what is meant as a link is one", async (text, links) => {
  expect(Object.keys((await check({ "a.md": text })).reasons)).toEqual(links);
});
