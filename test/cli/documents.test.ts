// What the command says of documents, and how it mends the links between them. No service is needed.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { repositoryAt } from "../support/git.ts";
import { Web } from "../support/web.ts";
import { Folders, run } from "./command.ts";

const folders = new Folders();
const web = await Web.start();
afterAll(() => {
  web.stop();
  folders.remove();
});

const check = (files: Record<string, string>, args: string[], input = "") =>
  run(folders.with(files), ["check", "--offline", ...args], { input });

test.concurrent("a missing file is one finding, with each address as it was written, and a guess", async () => {
  const files = { "docs/a.md": "[one](../Tides.md#high)", "b.md": "[two](Tides.md#low)", "tides.md": "# High\n# Low" };
  expect((await check(files, ["docs", "b.md"])).stdout).toBe(`✗ Broken: The link leads to no file.
  ../Tides.md#high
    docs/a.md:1 "one"
    b.md:1 "two", as Tides.md#low
    There is no file Tides.md.
    Did you mean: ../tides.md#high
  → Correct the path, or remove the link.

1 link: 1 broken.
`);
});

test.concurrent("it says what it took the files for, and what it could not judge", async () => {
  const files = {
    "mkdocs.yml": "site_name: Harbour",
    "docs/index.md": "[a](index.md)",
    "docs/notes.adoc": "",
    "README.md": "",
  };
  const { code, stdout, stderr } = await check(files, ["docs", "README.md", "--format", "json"]);
  expect([code, stderr]).toEqual([
    0,
    "Read 1 file as MkDocs (mkdocs.yml), 1 file as GitHub.\nNot judged: 1 file, such as docs/notes.adoc. We cannot read AsciiDoc.\n",
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    generators: [{ name: "MkDocs" }, { name: "GitHub" }],
    notJudged: [{ files: ["docs/notes.adoc"] }],
  });
});

test.concurrent("a link that a comment ignores in one place is still reported in another", async () => {
  const { stdout } = await check({ "a.md": "[x](x.md) <!-- doorknock-ignore -->\n\n[x](x.md)" }, ["."]);
  expect([stdout.includes("a.md:1"), stdout.includes("a.md:3")]).toEqual([false, true]);
  expect(stdout).toContain("1 skipped: A comment in the file says to ignore it.");
});

test.concurrent("--exclude http leaves http.md to be judged", async () => {
  const { code, stdout } = await check({ "a.md": "[a](http.md) https://a.test/" }, [".", "--exclude", "http"]);
  expect([code, stdout]).toEqual([1, expect.stringContaining("2 links: 1 broken, 1 skipped.")]);
});

test.concurrent("--base-url leads the site's own addresses to the files", async () => {
  const page = '<link rel="canonical" href="https://a.test/docs/new.html"><a href="/docs/deleted.html">old</a>';
  const { stdout } = await check({ "site/new.html": page }, ["site", "--base-url", "a.test/docs"]);
  expect(stdout).toMatch(/\/docs\/deleted\.html\n.*2 links: 1 broken, 1 ok\./s);
});

test.concurrent.for([
  ["Markdown", [], "[a](docs/a.md#a)\n[b](docs/b.md)", "stdin.md:2"],
  ["HTML", [], '\ufeff<!DOCTYPE html>\n\n    <a href="docs/a.md">a</a> <a href="b.html">b</a>', "stdin.html:3"],
  ["a named file", ["--stdin-path", "docs/new.rst"], "`a <a.md>`_ `b <b.md>`_", "docs/new.rst:1"],
] as const)("stdin may hold %s", async ([, args, input, place]) => {
  const { stdout } = await check({ "docs/a.md": "# A" }, ["-", ...args], input);
  expect(stdout).toMatch(new RegExp(`${place}.*2 links: 1 broken, 1 ok`, "s"));
});

test.concurrent("an empty stdin is no pass", async () => {
  expect(await check({}, ["-"])).toMatchObject({ code: 2, stderr: "error: Nothing came on stdin.\n" });
});

test.concurrent("fix mends a letter case, a moved file and a renamed heading, and asks no site for those", async () => {
  const { cwd, git, commit } = repositoryAt(folders.with());
  const text = "[a](Tides.md) [b](ferry.md) [c](tides.md#rates) [d](nowhere.md) https://a.test/\n";
  commit({ "index.md": text, "tides.md": "# Tides\n\n## Rates\n\nPer night.\n", "ferry.md": "# Ferry times\n" });
  git("mv", "ferry.md", "boats.md");
  commit({ "tides.md": "# Tides\n\n## Fees\n\nPer night.\n" });
  const fix = (...args: string[]) => run(cwd, ["fix", ".", "--write", "--upstream", web.address, ...args]);
  const read = () => readFileSync(join(cwd, "index.md"), "utf8");

  await fix("--only", "letter-case");
  expect([read(), existsSync(join(cwd, ".cache"))]).toEqual([text.replace("Tides", "tides"), false]);
  const { code, stderr } = await fix("--offline");
  expect(read()).toBe("[a](tides.md) [b](boats.md) [c](tides.md#fees) [d](nowhere.md) https://a.test/\n");
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/Changed 2 links in 1 file.\nNo repair is known for 1 broken/),
  ]);
});
