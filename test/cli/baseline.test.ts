import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { applyBaseline } from "../../src/cli/check/baseline.ts";
import { judged, toFindings } from "../../src/cli/check/findings.ts";
import { Folders, run } from "./command.ts";

const folders = new Folders();
afterAll(() => folders.remove());

function project(files: Record<string, string>) {
  const cwd = folders.with({ "doorknock.toml": 'baseline = "known.json"\noffline = true', ...files });
  return {
    check: (...args: string[]) => run(cwd, ["check", ...args]),
    write: (name: string, text: string) => writeFileSync(join(cwd, name), text),
    saved: () => JSON.parse(readFileSync(join(cwd, "known.json"), "utf8")),
  };
}

test.concurrent("a baseline excuses only what it holds", async () => {
  const { check, saved } = project({ "a.md": "[x](x.md)", "b.md": "[y](y.md)" });
  expect((await check("a.md")).stderr).toContain("--write-baseline");
  expect((await check("a.md", "--write-baseline")).code).toBe(0);
  expect(saved()).toEqual({ links: { "x.md": { "a.md": 1 } } });
  const { code, stdout } = await check(".");
  expect([code, stdout.includes("x.md"), stdout.includes("y.md")]).toEqual([1, false, true]);
  expect((await check("a.md", "--baseline", "b.md", "--write-baseline")).stderr).toContain("not a baseline");
});

test.concurrent("a known link fails in a new place, and not on a new line", async () => {
  const { check, write } = project({ "a.md": "[x](x.md)", "b.md": "" });
  await check(".", "--write-baseline");
  write("a.md", "# Moved down\n\n[renamed](x.md)");
  expect((await check(".")).code).toBe(0);
  write("b.md", "[x](x.md)");
  const { code, stdout } = await check(".");
  expect([code, stdout.includes("a.md:"), stdout.includes("b.md:1")]).toEqual([1, false, true]);
  write("a.md", "[x](x.md)\n[x](x.md)");
  expect(await check("a.md")).toMatchObject({ code: 1, stdout: expect.stringContaining("a.md:2") });
});

test.concurrent("writing it again keeps what was not looked at, and drops what is mended", async () => {
  const links = { "https://a.test/": { "a.md": 1 }, "x.md": { "a.md": 1, "b.md": 1, "deleted.md": 1 } };
  const files = { "a.md": "https://a.test/", "b.md": "[x](x.md)", "known.json": JSON.stringify({ links }) };
  const { check, saved } = project(files);
  await check("a.md", "--write-baseline");
  expect(saved()).toEqual({ links: { "https://a.test/": { "a.md": 1 }, "x.md": { "b.md": 1 } } });
});

test.concurrent("the list of release 0.1.0 still excuses its links, and gains their places when written", async () => {
  const { check, saved } = project({
    "docs/a.md": "[x](../x.md#rates) [y](y%20z.md) [top](#gone)",
    "known.json": JSON.stringify(["docs/a.md#gone", "docs/y z.md", "x.md#rates"]),
  });
  expect(await check(".")).toMatchObject({ code: 0, stderr: expect.stringContaining("lists no places") });
  await check(".", "--write-baseline");
  expect(Object.values(saved().links)).toEqual(Array(3).fill({ "docs/a.md": 1 }));
});

test("of a link with more places than a crawl lists, the total decides", () => {
  const url = "https://a.test/gone";
  const baseline = { path: "", places: new Map([[url, new Map([["*", 150]])]]), urls: new Set<string>() };
  const isExcused = (sourceCount: number) => {
    const sources = [{ page: "https://a.test/", line: 1, element: "a", label: "" }];
    const about = { state: "done", target: null, error: null, cutShort: null, leftOut: 0 } as const;
    const findings = toFindings([judged({ url, sources, sourceCount }, "not-found")], 0, about);
    return applyBaseline(baseline, { ...findings, verdicts: [], failOn: ["broken"] }).excused?.has(url);
  };
  expect([149, 150, 151].map(isExcused)).toEqual([true, true, false]);
});
