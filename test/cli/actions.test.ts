import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Folders, run } from "./command.ts";

const folders = new Folders();
afterAll(() => folders.remove());

/** Runs in the workspace's folder `site`, as a step with a working directory does. */
async function step(files: Record<string, string>, args: string[], input = "") {
  const workspace = folders.with({ "site/.keep": "", "summary.txt": "Earlier.\n", ...files });
  const summaryPath = join(workspace, "summary.txt");
  const env = { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: workspace, GITHUB_STEP_SUMMARY: summaryPath };
  const ended = await run(join(workspace, "site"), ["check", "--offline", ...args], { env, input });
  return { ...ended, summary: readFileSync(summaryPath, "utf8") };
}

/** The lines that the runner would obey. */
const commandsIn = (text: string) => text.split("\n").filter((line) => /^\s*::|##\[/.test(line));

test.concurrent("each place of a failing link is marked on its line, and the summary lists the link", async () => {
  const files = { "site/a,b.md": "# A\n\n[x](50%25.md)\n[x](50%25.md) [y](y.md) https://a.test/" };
  const { code, stdout, summary } = await step(files, ["."]);
  expect(code).toBe(1);
  expect(commandsIn(stdout).map((line) => line.split("::")[1])).toEqual([
    expect.stringMatching(/^error file=site\/a%2Cb.md,line=3,title=Broken link%3A 50%25/),
    "error file=site/a%2Cb.md,line=4,title=Broken link%3A y.md",
    expect.stringContaining("line=4,title=Broken link%3A 50%25"),
  ]);
  expect(summary).toMatch(/^Earlier\.\n# Link check.*## Broken.*`y\.md`/s);
  expect(summary).not.toContain("a.test");
});

test.concurrent("another format keeps stdout to itself", async () => {
  const { stdout, stderr } = await step({ "site/a.md": "[x](x.md)" }, [".", "--format", "json"]);
  expect([JSON.parse(stdout).counts.broken, commandsIn(stderr).length]).toEqual([1, 1]);
});

test.concurrent("other people's text gives the runner no command", async () => {
  const files = { "site/a.md": "[##\\[warning\\]hello](x.md)" };
  const { stdout } = await step(files, [".", "--urls", "-", "--verbose"], "https://a.test/\n::warning::hello");
  expect(stdout).toContain("hello");
  expect(commandsIn(stdout).filter((line) => !line.startsWith("::error "))).toEqual([]);
});

test.concurrent("a summary that --output writes is not written twice", async () => {
  const { summary } = await step({ "site/a.md": "[x](x.md)" }, [
    ".",
    "--format",
    "markdown",
    "--output",
    "../summary.txt",
  ]);
  expect(summary.match(/# Link check/g)).toHaveLength(1);
});

test.concurrent("a large report stays within GitHub's limits, and says so", async () => {
  const links = Array.from({ length: 3000 }, (_, index) => `[x](${"long-name-".repeat(10)}${index}.md)\n\n`);
  const { stdout, summary } = await step({ "site/a.md": links.join("") }, ["."]);
  expect(Buffer.byteLength(summary)).toBeLessThan(2 ** 20);
  expect(summary).toContain("The rest does not fit here.");
  expect(commandsIn(stdout).at(-1)).toContain("::notice::GitHub marks 10 lines at most.");
});
