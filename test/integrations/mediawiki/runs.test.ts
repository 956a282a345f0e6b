import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { type Service, startService } from "../../support/service.ts";
import { setUpBot, upgradable } from "./bot.ts";
import { startWiki, type Wiki } from "./wiki.ts";

let service: Service;
let wiki: Wiki;
const made = new Set<string>();
beforeAll(async () => {
  service = await startService();
  wiki = await startWiki();
});
afterAll(() => Promise.all([service?.stop(), wiki?.stop()]));
afterEach(async () => {
  for (const title of made) await wiki.save(title, "No links.");
  made.clear();
});

async function save(title: string, text: string) {
  made.add(title);
  return (await wiki.save(title, text)).pageid;
}

const visited = ({ stderr }: { stderr: string }) =>
  [...stderr.matchAll(/^\[\d+\/\d+\] (.*?): /gm)].map(([, title]) => title);

test("a run over the listing keeps to articles and files, and resumes, whatever a dry run has done", async () => {
  const { url, twin } = upgradable(service);
  const titles = ["Buoy", "File:Chart.png", "Quay"];
  for (const title of [...titles, "Talk:Quay"]) await save(title, url);
  const bot = await setUpBot(service, wiki);

  const anonymous = await setUpBot(service, wiki, { password_env: "NOT_SET" });
  expect((await anonymous.run("Buoy")).stdout).toContain(`+${twin}`);
  expect(visited(await bot.run("--max-edits", "1"))).toHaveLength(1);
  const first = await bot.run("--write", "--max-edits", "2");
  expect((await bot.command("status")).stdout).toMatch(/^harbour: 2 pages done, 2 edits made\n.*2 of 3 pages done/s);
  const second = await bot.run("--write");

  expect([...visited(first), ...visited(second)].sort()).toEqual(titles);
  expect(second.stderr).toContain("harbour: 3 of 3 pages done, 3 edits made.");
  for (const title of titles) expect(await wiki.text(title)).toBe(twin);
  expect(await wiki.text("Talk:Quay")).toBe(url);
  expect(await bot.watched()).toEqual([twin]);
  expect(visited(await bot.run("--restart"))).toHaveLength(3);
});

test("a dump names the pages, and the wiki says which are in the namespaces", async () => {
  const { url, twin } = upgradable(service);
  const ids = [await save("Help:Tides", url), await save("Tides", url), 70_000];
  await save("Help:Not in the dump", url);
  const bot = await setUpBot(service, wiki, { namespaces: [12] });
  const rows = ids.map((id) => `(${id},'http://test.site.','/')`).join();
  const sql = `INSERT INTO externallinks (el_from, el_to_domain_index, el_to_path) VALUES ${rows};`;
  writeFileSync(join(bot.cwd, "externallinks.sql.gz"), gzipSync(sql));
  expect(visited(await bot.run("--dump", "externallinks.sql.gz", "--write"))).toEqual(["Help:Tides"]);
  expect(await wiki.text("Help:Tides")).toBe(twin);
});

test("a link is watched until it has left every page", async () => {
  const { host } = service.web.site();
  const [shared, own, longer] = ["/caf%C3%A9?a=%7E", "/own", "/owner"].map((path) => `https://${host}${path}`);
  await save("Pier", `${shared} ${own} [[Jetty]] [[wikipedia:Pier]] [mailto:pier@harbour.test mail]`);
  await save("Jetty", `https://${host}/café?a=~ ${longer}`);
  const bot = await setUpBot(service, wiki);
  await bot.run("Pier");
  expect(await bot.watched()).toEqual([shared, own]);

  await save("Pier", "No links.");
  await bot.run("Pier");
  expect(await bot.watched()).toEqual([shared]);

  await wiki.admin.delete("Jetty", "Washed away");
  await bot.run();
  expect(await bot.watched()).toEqual([]);
});

test("links that the service cannot check do not hold up a page", async () => {
  const { url, twin } = upgradable(service);
  const odd = [
    `${url}${"long/".repeat(2000)}`,
    "http://intranet/",
    "http://a..test/",
    "http://%zz/",
    "ftp://files.test/",
  ];
  await save("Oddities", [...odd, url].join("\n\n"));
  const run = await (await setUpBot(service, wiki)).run("Oddities", "--write");
  expect(run, run.stderr).toMatchObject({ code: 0 });
  expect(await wiki.text("Oddities")).toBe([...odd, twin].join("\n\n"));
});

test("one run serves several wikis, and goes on when one of them fails", async () => {
  const { url, twin } = upgradable(service);
  await save("Beacon", url);
  const bot = await setUpBot(service, wiki);
  const table = (name: string, api: string) => `\n[wikis.${name}]\napi = "${api}"\nuser = "LinkBot@doorknock"`;
  const more = table("mirror", wiki.api) + table("lost", wiki.api.replace("api.php", "load.php"));
  appendFileSync(join(bot.cwd, "doorknock-wiki.toml"), more);

  const dry = await bot.command("run", "harbour, Mirror", "Beacon");
  expect(dry.code).toBe(0);
  for (const name of ["harbour", "mirror"]) expect(dry.stdout).toContain(`+++ ${name}: Beacon\n`);
  const all = await bot.command("run", "--all", "--write");
  expect(all).toMatchObject({ code: 2, stderr: expect.stringContaining("The run did not finish on lost.") });
  expect(await wiki.text("Beacon")).toBe(twin);
  expect((await bot.command("status")).stdout).toMatch(/^harbour: 1 page done.*\nmirror: 1 page done.*\nlost: 0/);
  expect((await bot.command("run")).stderr).toContain("Name a wiki, or give --all");
});

test("a monitor that an earlier release made is kept, and switched to reading pages", async () => {
  await save("Slipway", "No links.");
  const bot = await setUpBot(service, wiki);
  const { id } = await bot.customer.must("POST", "/v1/monitors", { name: "wiki harbour", urls: [], depth: "status" });
  await bot.run("Slipway");
  expect((await bot.customer.must("GET", "/v1/monitors")).items).toMatchObject([{ id, depth: "content" }]);
});
