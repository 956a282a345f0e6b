import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { until } from "../support/client.ts";
import { type Service, startService } from "../support/service.ts";
import { html, linksTo, redirect, status } from "../support/web.ts";
import { Folders, launch, run } from "./command.ts";

const folders = new Folders();
let service: Service;
let env: Record<string, string>;

beforeAll(async () => {
  service = await startService();
  env = { DOORKNOCK_API: service.url, DOORKNOCK_KEY: (await service.customer()).key as string };
});
afterAll(async () => {
  expect(service.web.tooSoon()).toEqual([]);
  await service.stop();
  folders.remove();
});

const check = (args: string[], files = {}, input = "") => run(folders.with(files), ["check", ...args], { env, input });

describe.concurrent("what is checked", () => {
  test("a list's links keep their lines, and a bad one does not fail the rest", async () => {
    const site = service.web.site({ "*": html() });
    const list = `\ufeffOur links\r\n\r\n${site.host}/a\r\nnot a link\r\n${site.url("/b^c|d")}\r\n${site.host}/a`;
    const { code, stdout } = await check(["--urls", "-", "--format", "JSON"], {}, list);
    expect(code).toBe(1);
    const { links } = JSON.parse(stdout);
    expect(links.map((link) => [link.reason, link.sources.map(({ line }) => line)])).toEqual([
      ["invalid-url", [4]],
      ["ok", [3, 6]],
      ["ok", [5]],
    ]);
  });

  test("more links than one check takes", async () => {
    const list = Array.from({ length: 20_001 }, (_, index) => `mailto:${index}@harbour.test`).join("\n");
    const { stdout } = await check(["--urls", "-"], {}, `${service.web.site().url()}\n${list}`);
    expect(stdout).toContain("20,002 links: 20,001 skipped, 1 ok.");
  });

  test("pages and files together give one report, with each place of a link", async () => {
    const gone = service.web.site({}).url("/gone");
    const site = service.web.site({ "/": linksTo(gone) });
    const files = { "docs/a.md": `# A\n\n[old](${gone}) [b](b.md) [top](/a.md#a)` };
    const { code, stdout } = await check([site.url(), "docs", "--root", "docs"], files);
    expect(code).toBe(1);
    for (const part of [`${site.url()}:1 "link"`, 'docs/a.md:3 "old"', "There is no file docs/b.md."]) {
      expect(stdout).toContain(part);
    }
    expect(stdout).toContain("3 links: 2 broken, 1 ok.");
  });

  test("a glob that the shell left alone is expanded", async () => {
    const files = { "docs/deep/a.md": "[a](a.md)", "docs/b.html": "<a href=gone>", "c.md": "[c](gone)" };
    expect(await check(["docs/**/*.md"], files)).toMatchObject({ code: 0, stdout: "1 link: 1 ok.\n" });
  });

  test("other people's text cannot steer the terminal", async () => {
    const { stdout } = await check(["--urls", "-"], {}, "mailto:a@harbour.test\n\x1b]0;title\x07\u202e");
    expect(stdout).toContain("  \ufffd]0;title\ufffd\ufffd\n");
  });
});

describe.concurrent("the exit code", () => {
  test("--fail-on adds verdicts, and --output takes the format from the file's name", async () => {
    const files = { "a.md": service.web.site({ "*": status(401) }).url() };
    const cwd = folders.with(files);
    expect((await run(cwd, ["check", "."], { env })).code).toBe(0);
    const strict = await run(cwd, ["check", ".", "--fail-on", "unknown, Blocked", "--output", "links.xml"], { env });
    expect([strict.code, strict.stdout]).toEqual([1, expect.stringContaining("! Blocked")]);
    expect(readFileSync(join(cwd, "links.xml"), "utf8")).toContain('tests="1" failures="1"');
  });

  test("is 2 when the page cannot be read, or a quota cuts the check short", async () => {
    const site = service.web.site({ "/": linksTo("#top", "#", "mailto:a@harbour.test") });
    expect(await check([site.url("/gone")])).toMatchObject({ code: 2, stdout: expect.stringMatching(/not be read/) });
    const { key } = await service.customer({ dailyLinks: 2 });
    const cut = await check([site.url(), "--key", key as string, "--format", "csv"]);
    expect(cut).toMatchObject({ code: 2, stderr: expect.stringContaining("Cut short") });
  });

  test("is 2 when no site answers, whatever is fine on disk", async () => {
    const urls = [1, 2, 3].map(() => service.web.site({}, { dns: "unreachable" }).url());
    const { code, stdout } = await check(["."], { "a.md": `[self](a.md) ${urls.join(" ")}` });
    expect([code, stdout]).toEqual([2, expect.stringContaining("Not complete")]);
  });

  test.each([
    ["No file was read", { "a.md": "[a](a.md)", "doorknock.toml": 'exclude-file = "a.md"' }],
    ["over the limit", { "a.md": "[a](a.md)", "big.md": "x".repeat(2 ** 21 + 1) }],
  ])("is 2 when: %s", async (message, files) => {
    expect(await check(["."], files)).toMatchObject({ code: 2, stdout: expect.stringContaining(message) });
  });

  test("is 0 for files with nothing to judge, and 2 for such a list", async () => {
    expect(await check(["."], { "a.md": "Only words." })).toMatchObject({ code: 0, stdout: "No links.\n" });
    expect((await check(["."], { "a.md": "<mailto:a@harbour.test>" })).code).toBe(0);
    const list = await check(["--urls", "-"], {}, "mailto:a@harbour.test");
    expect(list).toMatchObject({ code: 2, stdout: expect.stringContaining("No link could be checked") });
  });

  test("--accept passes a status, but no dead link behind a 200", async () => {
    const site = service.web.site({ "/": html(), "/walled": status(403), "/old/tide/tables": redirect("/") });
    const files = { "a.md": ["/walled", "/gone", "/old/tide/tables"].map((path) => site.url(path)).join("\n") };
    const { stdout } = await check([".", "--accept", "200..=204, 403", "--format", "json"], files);
    expect(JSON.parse(stdout).links.map((link) => [link.status, link.verdict])).toEqual([
      [404, "broken"],
      [200, "broken"],
      [403, "ok"],
    ]);
  });

  test("Ctrl-C cancels the service's check", async () => {
    const customer = await service.customer();
    const site = service.web.site();
    const input = Array.from({ length: 200 }, (_, index) => site.url(`/${index}`)).join("\n");
    const running = launch(folders.with(), ["check", "--urls", "-", "--key", customer.key as string], { env, input });
    await until(() => site.visits().length > 0);
    running.signal("SIGINT");
    expect((await running.ended).code).toBe(2);
    expect((await customer.must("GET", "/v1/checks")).items).toMatchObject([{ state: "cancelled" }]);
  });

  test.each([
    [[], "Name a page"],
    [["README.md"], "README.md does not exist."],
    [["docs/**/*.md"], "matches no HTML, Markdown or reStructuredText files."],
    [["ftp://a.test/"], "neither a valid web address nor a path."],
    [["a.test", "--output", "."], "is a folder."],
    [["a.test", "--depth", "deep"], "status, content"],
    [["a.test", "--exclude", "^https://(a"], "not a valid regular expression: Unterminated group."],
    [["a.test", "--accept", "4xx"], "such as 403,429,500-504"],
    [["a.test", "--offline"], "cannot be read with --offline"],
    [["a.test", "--key", "dk_wrong"], "this key is not known"],
    [["a.test", "--site"], "See: doorknock sites --help"],
    [["a.test", "--allow-host", "a.test"], "Only a server on this machine"],
    [["a.test", "--output", "missing/links.csv"], "missing does not exist."],
  ])("is 2, with one line, for %j", async (args, message) => {
    const { code, stdout, stderr } = await check(args);
    expect([code, stdout, stderr.trim().split("\n")]).toEqual([2, "", [expect.stringContaining(message)]]);
  });
});

describe.concurrent("a project's settings", () => {
  test("the config file's paths start at its folder, and the command line adds to its lists", async () => {
    const files = {
      "ci/links.toml": 'root = "../site"\nexclude = "DRAFT"\nexclude-file = ["old/"]\nmax-age = "12h"',
      "site/a.html": '<a href="/a.html">a</a> <a href="draft.html">b</a> <a href="http://b.test/">c</a>',
      "site/old/a.html": '<a href="gone.html">a</a>',
    };
    const { code, stdout } = await check(["site", "--config", "ci/links.toml", "--exclude", "b.test"], files);
    expect([code, stdout]).toEqual([0, expect.stringContaining("3 links: 2 skipped, 1 ok.")]);
  });

  test.each([
    ['api = "https://a.test"', "doorknock.toml: There is no setting api."],
    ['depth = "deep"', "doorknock.toml: depth: Give one of"],
    ["\ndepth = content", "doorknock.toml:2:"],
    ['root = ["a", "b"]', "doorknock.toml: root: Give one value"],
  ])("a fault in it is named: %s", async (config, message) => {
    const reply = await check(["."], { "doorknock.toml": config, "a.md": "" });
    expect(reply).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });

  test("a .lycheeignore keeps its links from being asked, unless they are included", async () => {
    const site = service.web.site({ "*": html() });
    const files = {
      ".lycheeignore": `\ufeff# Ours\r\n\r\n^https?://${RegExp.escape(site.host)}/(a|b)$ \r\n`,
      "a.md": ["/a", "/b", "/c"].map((path) => site.url(path)).join("\n"),
    };
    expect((await check([".", "--include", "/b$"], files)).stdout).toContain("3 links: 1 skipped, 2 ok.");
    expect(site.visits().map(({ path }) => path)).not.toContain("/a");
    const faulty = await check(["."], { ...files, ".lycheeignore": "fine\n*.pdf" });
    expect(faulty).toMatchObject({ code: 2, stderr: expect.stringContaining(".lycheeignore:2: *.pdf is not a valid") });
  });

  test("a regular expression also leaves out a page's links", async () => {
    const site = service.web.site({ "/": linksTo("/gone-1", "#top") });
    const { code, stdout } = await check([site.url(), "--exclude", "gone-\\d$"]);
    expect([code, stdout]).toEqual([0, expect.stringContaining("2 links: 1 skipped, 1 ok.")]);
  });
});
