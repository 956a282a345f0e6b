import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkFiles } from "../../../src/cli/files/check-files.ts";
import { planFix, writeFix } from "../../../src/cli/files/fix-file.ts";
import { repositoryAt } from "../../support/git.ts";
import { folderWith } from "./folder.ts";

/** What `fix` makes of the file, and what `check` suggests for its first broken link. */
async function repair(folder: string, name: string) {
  const { repairs, local } = await checkFiles([folder], { isThorough: true });
  await writeFix(await planFix(`${folder}/${name}`, new Map(), repairs));
  const guess = local.flatMap(({ sources }) => sources).find(({ didYouMean }) => didYouMean)?.didYouMean;
  return { text: readFileSync(`${folder}/${name}`, "utf8"), guess };
}

const FILES = {
  "guide/Setup.md": "# Setup\n## Rates and fees\n## Step 1\n## Café hours\n## Lines at bow\n## Lines at stern",
  "img/my map.png": "",
  "one/twin.md": "",
  "two/twin.md": "",
};

test.each([
  ["[x](./Guide/setup.md#step-1)", "[x](./guide/Setup.md#step-1)"],
  ['![x](map/my%20map.png "Map")', '![x](img/my%20map.png "Map")'],
  ["[x][a]\n\n[a]: Setup.md#rates", "[x][a]\n\n[a]: guide/Setup.md#rates-and-fees"],
  [
    '<a href="guide/Setup.md#cafe-hours">x</a> `guide/Setup.md#cafe-hours`',
    '<a href="guide/Setup.md#café-hours">x</a> `guide/Setup.md#cafe-hours`',
  ],
])("%j has one candidate", async (before, after) => {
  expect((await repair(folderWith({ ...FILES, "a.md": before }), "a.md")).text).toBe(after);
});

test.each([
  ["twin.md", "one/twin.md"],
  ["guide/Setpu.md", "guide/Setup.md"],
  ["guide/Setup.md#lines", "guide/Setup.md#lines-at-bow"],
  ["guide/Setup.md#step-2", undefined],
])("%s is left as it is", async (address, guess) => {
  const text = `[x](${address})`;
  expect(await repair(folderWith({ ...FILES, "a.md": text }), "a.md")).toEqual({ text, guess });
});

test.each([
  [{ "hugo.toml": "", "content/new/moor.md": "" }, "content/a.md", '[x](/old/moor/) [y]({{< ref "/old/moor.md" >}})'],
  [
    { "_config.yml": "", "new/moor.md": "---\n---\n" },
    "a.md",
    "---\n---\n[x]({{ site.baseurl }}/old/moor.html) [y]({% link old/moor.md %})",
  ],
  [
    { "conf.py": "project = 1", "new/moor.rst": "" },
    "a.rst",
    ":doc:`x <old/moor>` :doc:`/old/moor` `y <old/moor.html>`_",
  ],
  [
    { "mkdocs.yml": "site_url: https://t.test/", "docs/new/moor.md": "", "docs/old/b.md": "" },
    "docs/a.md",
    "!!! note\n    [x](old/moor.md) <https://t.test/old/moor/>",
  ],
])("a link is mended in its generator's own manner: %j", async (files, name, text) => {
  expect((await repair(folderWith({ ...files, [name]: text }), name)).text).toBe(text.replaceAll("old/", "new/"));
});

test("git knows a file's new name and a heading's successor, and that a deleted heading has none", async () => {
  const text = "[a](moor.md) [b](b.md#prices) [c](b.md#tides)";
  const folder = folderWith({
    "a.md": text,
    "moor.md": "Mooring",
    "b.md": "# B\n## Prices\n## Tides and winds\n## Tides\n## End",
  });
  const { git, commit, write } = repositoryAt(folder);
  commit();
  git("mv", "moor.md", "lines.md");
  commit();
  git("mv", "lines.md", "berth.md");
  write({ "b.md": "# B\n## What it costs\n## Tides and winds\n## End" });
  expect((await repair(folder, "a.md")).text).toBe("[a](berth.md) [b](b.md#what-it-costs) [c](b.md#tides)");
});
