// Crawls of a server on this machine, and the settings that only a command's own service takes.
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { file, html, linksTo, type Routes, redirect, Web } from "../support/web.ts";
import { Folders, run } from "./command.ts";

const folders = new Folders();
let web: Web;

beforeAll(async () => {
  web = await Web.start();
});
afterAll(() => {
  web.stop();
  folders.remove();
});

/** Each link's verdict, with the server's origin left out, and the paths that the server was asked for. */
async function crawl(routes: Routes, args: string[]) {
  const own = await Web.start();
  onTestFinished(() => own.stop());
  const site = own.site(routes, { host: "127.0.0.1" });
  const common = ["--allow-host", own.address, "--upstream", web.address, "--format", "json"];
  const { stdout } = await run(folders.with(), ["check", "--site", own.address, ...common, ...args]);
  const { links, error } = JSON.parse(stdout.replaceAll(`http://${own.address}`, ""));
  expect(error).toBeNull();
  for (const { page } of links.flatMap(({ sources }) => sources)) expect(page).toMatch(/^\//);
  const verdicts = Object.fromEntries(links.map(({ url, verdict }) => [url, verdict]));
  return { verdicts, asked: site.visits().map(({ path }) => path) };
}

test.each([
  ["under its base path", "/docs"],
  ["at the server's root", ""],
])("--base-url leads a site's own links to a server that has it %s", async (_, at) => {
  const live = web.site();
  const base = `https://${live.host}/docs`;
  const sitemap = `<urlset><url><loc>${base}/orphan</loc></url></urlset>`;
  const { verdicts } = await crawl(
    {
      "/": redirect("/docs/"),
      "/robots.txt": file("text/plain", `Sitemap: ${base}/map.xml`),
      [`${at}/map.xml`]: file("application/xml", sitemap),
      [`${at}/`]: linksTo(`${base}/new`, "new", "/docs/docs/a", `${base}/deleted`, "/docs/alias", `${base}-v1/`),
      [`${at}/new`]: linksTo(`${base}/#top`),
      [`${at}/docs/a`]: linksTo("b"),
      [`${at}/docs/b`]: html(),
      [`${at}/alias`]: redirect(`${base}/new`),
      [`${at}/orphan`]: html(),
    },
    ["--base-url", base],
  );
  const working = ["/#top", "/new", "/docs/a", "/docs/b", "/alias", "/orphan"].map((path) => [at + path, "ok"]);
  expect(verdicts).toEqual({ ...Object.fromEntries(working), [`${at}/deleted`]: "broken", [`${base}-v1/`]: "ok" });
  expect(live.visits().map(({ path }) => path)).toEqual(["/docs-v1/"]);
});

test("its robots.txt does not stop its owner, and a regular expression does", async () => {
  const { verdicts, asked } = await crawl(
    {
      "/robots.txt": file("text/plain", "User-agent: *\nDisallow: /\nCrawl-delay: 600"),
      "/": linksTo("/a", "/api/1", "/api/2"),
      "/a": html(),
      "/api/2": html(),
    },
    ["--exclude", "/api/\\d$", "--include", "/api/2"],
  );
  expect(verdicts).toEqual({ "/a": "ok", "/api/1": "skipped", "/api/2": "ok" });
  expect(asked).not.toContain("/api/1");
});

test("--timeout sets how long a site may take", async () => {
  const site = web.site({ "*": { ...html(), delayMs: 1500 } });
  const args = ["check", "--urls", "-", "--upstream", web.address, "--depth", "content", "--format", "json"];
  const reasonAfter = async (timeout: string) => {
    const { stdout } = await run(folders.with(), [...args, "--timeout", timeout], { input: site.url() });
    return JSON.parse(stdout).links[0].reason;
  };
  expect(await Promise.all(["1", "1m"].map(reasonAfter))).toEqual(["timeout", "ok"]);
});
