import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { repositoryAt } from "../support/git.ts";
import { Folders, run } from "./command.ts";

const folders = new Folders();
afterAll(() => folders.remove());

const DOCS = {
  "docs/guide.md": "# Guide\n\n## Rates\n\n![map](map.png)\n",
  "docs/index.md": "[rates](guide.md#rates)\n\n[old](gone.md)\n\n<https://a.test/old>\n",
  "docs/map.png": "",
};

function project() {
  const repository = repositoryAt(folders.with());
  repository.commit(DOCS);
  return repository;
}

/** The exit code, and the places of all links that do not work on disk. */
async function reported(cwd: string, ...args: string[]) {
  const { code, stdout, stderr } = await run(cwd, ["check", "--offline", "--format", "json", ...args]);
  expect(stdout, stderr).not.toBe("");
  const links = JSON.parse(stdout).links.filter(({ verdict }) => verdict !== "ok");
  return [code, ...links.flatMap(({ sources }) => sources.map(({ page, line }) => `${page}:${line}`)).sort()];
}

describe.concurrent("--since", () => {
  test("old faults and old web links are left out, wherever their lines have moved", async () => {
    const { cwd, write } = project();
    write({ "docs/index.md": `# Start\n\n${DOCS["docs/index.md"]}` });
    expect(await reported(cwd, "--since", "main")).toEqual([0]);
    const { stderr } = await run(cwd, ["check", "--offline", "--since", "main"]);
    expect(stderr).toContain("unchanged since main: 1 broken link and 1 web link.");
  });

  test("a renamed heading and a deleted image break links in files that did not change", async () => {
    const { cwd, commit } = project();
    commit({ "docs/guide.md": DOCS["docs/guide.md"].replace("Rates", "Fees"), "docs/map.png": null });
    expect(await reported(cwd, "docs", "--since", "HEAD^")).toEqual([1, "docs/guide.md:5", "docs/index.md:1"]);
    expect(await reported(join(cwd, "docs"), "--since", "HEAD^")).toEqual([1, "guide.md:5", "index.md:1"]);
  });

  test("a new place of an old link is new, in a file that git does not know yet too", async () => {
    const { cwd, write } = project();
    write({ "docs/index.md": `[again](gone.md)\n\n${DOCS["docs/index.md"]}`, "new.md": "<https://a.test/old>" });
    expect(await reported(cwd, "--since", "main")).toEqual([1, "docs/index.md:1", "new.md:1"]);
  });

  test("a baseline hides no new place, until it is written again", async () => {
    const { cwd, write } = project();
    const baseline = ["--baseline", "known.json"];
    await run(cwd, ["check", "docs", "--offline", ...baseline, "--write-baseline"]);
    write({ "docs/index.md": `[again](gone.md)\n\n${DOCS["docs/index.md"]}`, "list.json": '["docs/gone.md"]' });
    expect(await reported(cwd, "--since", "main", ...baseline)).toEqual([1, "docs/index.md:1"]);
    expect(await reported(cwd, "--since", "main", "--baseline", "list.json")).toEqual([1, "docs/index.md:1"]);
    await run(cwd, ["check", "docs", "--offline", ...baseline, "--write-baseline"]);
    expect((await reported(cwd, "--since", "main", ...baseline))[0]).toBe(0);
  });

  test("a renamed file keeps its old faults, and a moved one answers for the links that the move broke", async () => {
    const { cwd, git } = project();
    git("mv", "docs/index.md", "docs/start.md");
    expect(await reported(cwd, "--since", "main")).toEqual([0]);
    git("mv", "docs/start.md", "start.md");
    expect(await reported(cwd, "--since", "main")).toEqual([1, "start.md:1"]);
  });

  test("a file that git ignores has no earlier state, so its faults are not hidden", async () => {
    const { cwd, commit } = project();
    commit({ ".gitignore": "built/", "built/site/a.html": '<a href="gone.html">gone</a>' });
    for (const path of ["built", "built/site", "built/site/a.html"]) {
      expect(await reported(cwd, path, "--since", "main")).toEqual([1, "built/site/a.html:1"]);
    }
  });

  test("what others mended on the branch meanwhile is not taken for this change", async () => {
    const { cwd, git, commit } = project();
    git("branch", "topic");
    commit({ "docs/gone.md": "# Back" });
    git("switch", "topic");
    expect(await reported(cwd, "--since", "main")).toEqual([0]);
  });

  test("no document at all is a pass, but a mistyped path or revision is not", async () => {
    const { cwd, commit } = project();
    commit({ "docs/guide.md": null, "docs/index.md": null });
    expect(await reported(cwd, "docs", "docs/index.md", "--since", "HEAD^")).toEqual([0]);
    const faults = await Promise.all([
      run(cwd, ["check", "dcos", "--since", "main"]),
      run(cwd, ["check", "--since", "mian"]),
      run(cwd, ["check", "docs"]),
    ]);
    expect(faults).toMatchObject([
      { code: 2, stderr: expect.stringContaining("dcos does not exist") },
      { code: 2, stderr: expect.stringContaining("no revision mian") },
      { code: 2 },
    ]);
  });
});

describe.concurrent("--pre-commit", () => {
  test("a named file answers for all its links, and the others for what the commit broke", async () => {
    const { cwd, write } = project();
    write({ "docs/guide.md": "# Guide", "draft.md": "[x](x.md)" });
    expect(await reported(cwd, "--pre-commit", "docs/guide.md")).toEqual([1, "docs/index.md:1"]);
    const all = await reported(cwd, "--pre-commit", "docs/index.md");
    expect(all).toEqual([1, "docs/index.md:1", "docs/index.md:3", "docs/index.md:5"]);
    expect(await reported(cwd, "--pre-commit", "--since", "HEAD", "docs/index.md")).toEqual([1, "docs/index.md:1"]);
  });

  test("a commit may name no file, or only excluded ones", async () => {
    const { cwd, write } = project();
    expect(await reported(cwd, "--pre-commit", "docs/index.md", "--exclude-file", "index")).toEqual([0]);
    write({ "docs/map.png": null });
    expect(await reported(cwd, "--pre-commit")).toEqual([1, "docs/guide.md:5"]);
  });

  test("a repository's first commit has nothing to compare with", async () => {
    const { cwd, write } = repositoryAt(folders.with());
    write({ ".github/a.md": "[x](x.md)", "b.md": "[y](y.md)" });
    expect(await reported(cwd, "--pre-commit", ".github/a.md")).toEqual([1, ".github/a.md:1"]);
  });
});
