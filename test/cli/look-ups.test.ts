import { afterAll, expect, test } from "vitest";
import { adviseOnToken } from "../../src/cli/check/token-advice.ts";
import { addGitHub, TOKEN } from "../support/github.ts";
import { Web } from "../support/web.ts";
import { Folders, run } from "./command.ts";

const names = Array.from({ length: 10 }, (_, n) => `harbour/boat${n}`);
const urls = names.map((name) => `https://github.com/${name}`);
const folders = new Folders();
afterAll(() => folders.remove());

async function checkWith(env: object) {
  const web = await Web.start();
  addGitHub(web, Object.fromEntries(names.map((name) => [name, {}])));
  const cwd = folders.with({ "README.md": urls.map((url) => `- <${url}>`).join("\n") });
  const ended = await run(cwd, ["check", "README.md", "--upstream", web.address], { env });
  web.stop();
  return { ...ended, requests: web.log.length };
}

test.concurrent("the command looks links up with the user's token", async () => {
  const { code, stderr, requests } = await checkWith({ GITHUB_TOKEN: TOKEN });
  expect([code, requests]).toEqual([0, 1]);
  expect(stderr).not.toContain("GITHUB_TOKEN");
});

test.concurrent("without one, it says once what a token would save", async () => {
  const { code, stderr, requests } = await checkWith({});
  expect([code, requests]).toEqual([0, 10]);
  expect(stderr.match(/10 links to GitHub took a request each.*With GITHUB_TOKEN set/g)).toHaveLength(1);
});

test("the advice doubts a token that was of no use, and counts only links that one would have spared", () => {
  const links = (more = {}): any[] => urls.map((url) => ({ url, verdict: "ok", cached: false, ...more }));
  expect(adviseOnToken(links(), true)).toContain("GITHUB_TOKEN may be wrong");
  const withHeadings = links().map((link) => ({ ...link, url: `${link.url}#install` }));
  for (const some of [links().slice(1), links({ cached: true }), links({ verdict: "broken" }), withHeadings]) {
    expect(adviseOnToken(some, false)).toBeNull();
  }
});
