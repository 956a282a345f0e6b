import { existsSync, mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { pruneGates } from "../../src/cli/runtime/prune-gates.ts";
import { until } from "../support/client.ts";
import { html, linksTo, type Reply, redirect, status, type Visit, Web } from "../support/web.ts";
import { Folders, launch, run } from "./command.ts";

const folders = new Folders();
let web: Web;
let check: string[];

beforeAll(async () => {
  web = await Web.start();
  check = ["check", "--upstream", web.address];
});
afterAll(() => {
  web.stop();
  folders.remove();
  expect(web.tooSoon()).toEqual([]);
});

const manyLinks = (site: { url(path: string): string }) =>
  Array.from({ length: 200 }, (_, index) => site.url(`/${index}`)).join("\n");

test.concurrent("a page is checked with no set-up, and the next run reuses ok answers", async () => {
  const other = web.site({ "/fine": html() });
  const site = web.site({ "/": linksTo(other.url("/fine"), other.url("/gone")) });
  const cwd = folders.with();
  const first = await run(cwd, [...check, site.url()]);
  expect(first.code).toBe(1);
  expect(first.stdout).toBe(`✗ Broken: The site says that there is no such page.
  ${other.url("/gone")} (404)
    line 2 "link"
  → Link to the page's new address or an archive copy, or remove the link.

2 links: 1 broken, 1 ok.
`);
  other.routes["/gone"] = html();
  expect(await run(cwd, [...check, site.url()])).toMatchObject({ code: 0, stdout: "2 links: 2 ok.\n" });
  expect(other.requests().filter((request) => request.endsWith("/fine"))).toHaveLength(1);
});

test.concurrent("Ctrl-C ends the requests and reports what was found", async () => {
  const site = web.site({});
  const running = launch(folders.with(), [...check, "--urls", "-"], { input: manyLinks(site) });
  await until(() => running.output.stderr.includes("broken"));
  running.signal("SIGINT");
  const { code, stdout } = await running.ended;
  expect(code).toBe(2);
  expect(stdout).toMatch(/✗ Broken.*pending\.\nNot complete: The check was cancelled\.\n$/s);
});

test.concurrent("a second run waits its turn, and does not resume what a killed run left", async () => {
  const [slow, other] = [web.site(), web.site()];
  const cwd = folders.with();
  const first = launch(cwd, [...check, "--urls", "-"], { input: manyLinks(slow) });
  await until(() => slow.visits().length > 0);
  const second = launch(cwd, [...check, "--urls", "-"], { input: `${other.url("/a")}\n${other.url("/b")}` });
  await until(() => second.output.stderr.includes("Waiting for another run"));
  first.signal("SIGKILL");
  await first.ended;
  const killedAt = performance.now();
  expect(await second.ended).toMatchObject({ code: 0, stdout: "2 links: 2 ok.\n" });
  expect(slow.visits().filter(({ at }) => at > killedAt + 1000)).toEqual([]);
});

test.concurrent("a server on this machine needs --allow-host, and a deleted database is made again", async () => {
  const cwd = folders.with();
  const own = await Web.start();
  own.site({ "/": linksTo("/about"), "/about": html() }, { host: "127.0.0.1" });
  const refused = await run(cwd, [...check, own.address]);
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining(`add --allow-host ${own.address}`)]);
  const allowed = [...check, own.address, "--allow-host", `http://${own.address}/`];
  expect((await run(cwd, allowed)).stdout).toBe("1 link: 1 ok.\n");
  rmSync(join(cwd, ".cache/doorknock/embedded/d1"), { recursive: true });
  expect((await run(cwd, allowed)).stdout).toBe("1 link: 1 ok.\n");
  own.stop();
});

test.concurrent("headers and a login go to the user's own server, and not where it redirects", async () => {
  const [own, other] = [await Web.start(), web.site()];
  const login = `Basic ${btoa("me:pass word")}`;
  const guarded = (reply: Reply) => (visit: Visit) => (visit.headers.authorization === login ? reply : status(401));
  const routes = { "/": guarded(linksTo("/away", other.url("/b"))), "/away": guarded(redirect(other.url("/a"))) };
  const site = own.site(routes, { host: "127.0.0.1" });
  const secrets = ["--header", "X-Token:  abc", "--basic-auth", `http://${own.address} me:pass word`];
  const { code, stdout } = await run(folders.with(), [...check, own.address, "--allow-host", own.address, ...secrets]);
  own.stop();
  expect([code, stdout]).toEqual([0, expect.stringContaining("2 links: 2 ok.")]);
  expect(new Set(site.visits().map(({ headers }) => headers["x-token"]))).toEqual(new Set(["abc"]));
  expect(JSON.stringify(other.visits())).not.toMatch(/authorization|x-token/);
});

test.concurrent.for([
  [["--header", "Cookie: hush"], "Name it with --allow-host"],
  [["--allow-host", "localhost", "--header", "hush"], "Give a header"],
  [["--allow-host", "localhost", "--basic-auth", "hush"], "user:password"],
  [["--allow-host", "localhost", "--basic-auth", "https://a.test me:hush"], "only to a server on this machine"],
] as const)("%j is refused, and not repeated", async ([args, message]) => {
  const { code, stderr } = await run(folders.with(), [...check, "a.test", ...args]);
  expect([code, stderr.includes(message), stderr.includes("hush")]).toEqual([2, true, false]);
});

test.concurrent("no Worker is started for local links alone", async () => {
  const cwd = folders.with({ "a.md": "[b](b.md)", "b.md": "# B" });
  expect((await run(cwd, [...check, "."])).code).toBe(0);
  expect(existsSync(join(cwd, ".cache"))).toBe(false);
});

test.concurrent("nor offline, nor for addresses that are never asked", async () => {
  const site = web.site();
  const cwd = folders.with({ "a.md": site.url() });
  const offline = await run(cwd, [...check, "a.md", "--offline"]);
  expect(offline).toMatchObject({ code: 0, stdout: expect.stringContaining("1 skipped: Web links are not checked") });
  expect((await run(cwd, ["fix", "a.md", "--offline", "--upstream", web.address])).code).toBe(0);
  expect((await run(cwd, [...check, "--urls", "-"], { input: "http://localhost:3000/\nhttp://" })).stdout).toContain(
    "2 links: 1 broken, 1 skipped.",
  );
  expect([existsSync(join(cwd, ".cache")), site.visits()]).toEqual([false, []]);
});

test("a gate's files go once nothing in them can matter", () => {
  const folder = join(folders.with(), "gates");
  mkdirSync(folder);
  const [old, mixed] = ["a".repeat(64), "b".repeat(64)];
  for (const name of [`${old}.sqlite`, `${old}.sqlite-wal`, `${mixed}.sqlite`, "metadata.sqlite"]) {
    writeFileSync(join(folder, name), "");
    utimesSync(join(folder, name), 1, 1);
  }
  writeFileSync(join(folder, `${mixed}.sqlite-wal`), "");
  pruneGates(join(folder, ".."));
  expect(readdirSync(folder).sort()).toEqual([`${mixed}.sqlite`, `${mixed}.sqlite-wal`, "metadata.sqlite"]);
});
