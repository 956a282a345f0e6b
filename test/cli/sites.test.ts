import { afterAll, expect, test } from "vitest";
import { sharedService } from "../support/shared-service.ts";
import { html, linksTo } from "../support/web.ts";
import { Folders, run } from "./command.ts";

const service = await sharedService();
const folders = new Folders();
afterAll(() => folders.remove());

/** The command, for a customer of its own. */
async function commandLine() {
  const env = { DOORKNOCK_API: service.url, DOORKNOCK_KEY: (await service.customer()).key as string };
  return (...args: string[]) => run(folders.with(), args, { env });
}

test.concurrent("a site is claimed, proven, crawled and given up", async () => {
  const doorknock = await commandLine();
  const site = service.web.site({ "/": linksTo("/a"), "/a": linksTo("/gone") });
  const claim = await doorknock("sites", "add", ` HTTPS://${site.host.toUpperCase()}/about `);
  const [token] = /dkproof_\w+/.exec(claim.stdout) ?? [];
  expect(claim.stdout).toContain(`Then run: doorknock sites verify ${site.host}\n`);

  const early = await doorknock("sites", "verify", site.host, "--method", "dns");
  expect([early.code, early.stdout]).toEqual([1, expect.stringMatching(/No proof was found.*\n {2}dns /s)]);
  site.routes["/.well-known/doorknock.txt"] = { body: token };
  expect((await doorknock("sites", "verify", site.host)).stdout).toContain(`${site.host} is proven, by file.`);
  expect((await doorknock("sites", "list")).stdout).toMatch(new RegExp(`^HOST .*\n${site.host} +proven +file `));

  const crawl = await doorknock("check", "--site", site.url());
  expect([crawl.code, crawl.stdout]).toEqual([1, expect.stringContaining(`${site.url("/gone")} (404)`)]);
  await doorknock("sites", "remove", site.host);
  expect(JSON.parse((await doorknock("sites", "list", "--json")).stdout)).toEqual([]);
});

test.concurrent("rewrite patterns are added, listed and removed", async () => {
  const doorknock = await commandLine();
  const { host } = service.web.site();
  const add = ["sites", "rewrites", "add", `${host}/old/*`];
  expect((await doorknock(...add, `${host}/new/$1`)).code).toBe(2);
  const { token } = JSON.parse((await doorknock("sites", "add", host, "--json")).stdout);
  service.web.dns.set(`_doorknock.${host}`, { TXT: [`doorknock-verification=${token}`] });
  await doorknock("sites", "verify", host);

  expect((await doorknock(...add, `${host}/new/`)).stderr).toContain("Were the single quotes missing?");
  expect((await doorknock(...add, `${host}/new/$1`)).stderr).toBe("");
  expect((await doorknock("sites", "rewrites", "list")).stdout).toMatch(/^ID .*\n\S+ +active .*\/new\/\$1\n$/);
  expect((await doorknock("sites", "rewrites", "remove", `${host}/old/*`)).stdout).toContain("Removed");
});

test.concurrent("without --api, the proof lives in the state folder that a crawl uses", async () => {
  const cwd = folders.with();
  const doorknock = (...args: string[]) => run(cwd, [...args, "--upstream", service.web.address]);
  const site = service.web.site({ "/": linksTo("/a"), "/a": html() });
  expect((await doorknock("check", "--site", site.url())).stderr).toContain("no current proof");
  expect(site.requests()).toEqual([]);
  const { token } = JSON.parse((await doorknock("sites", "add", site.host, "--json")).stdout);
  service.web.dns.set(`_doorknock.${site.host}`, { TXT: [`doorknock-verification=${token}`] });
  await doorknock("sites", "verify", site.host);
  expect(await doorknock("check", "--site", site.url())).toMatchObject({ code: 0, stdout: "1 link: 1 ok.\n" });
});

test.concurrent.each([
  [["verify", "other.test"], "To claim it: doorknock sites add other.test"],
  [["verify", "a.test", "--method", "mail"], "dns, meta, file, wordpress"],
  [["add", "not a host"], "host"],
  [["rewrites", "remove", "a.test/*"], "You have no pattern"],
])("%j is refused in one line", async (args, message) => {
  const { code, stderr } = await (await commandLine())("sites", ...args);
  expect([code, stderr.trim().split("\n")]).toEqual([2, [expect.stringContaining(message)]]);
});
