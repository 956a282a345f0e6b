import { afterAll, expect, test } from "vitest";
import { sharedService } from "../support/shared-service.ts";
import { prove } from "../support/sites.ts";
import { html, linksTo } from "../support/web.ts";
import { Folders, run } from "./command.ts";

const service = await sharedService();
const folders = new Folders();
afterAll(() => folders.remove());

/** `doorknock monitors`, for a customer of its own. */
async function commandLine(files = {}) {
  const customer = await service.customer();
  const env = { DOORKNOCK_API: service.url, DOORKNOCK_KEY: customer.key as string };
  return { customer, monitors: (...args: string[]) => run(folders.with(files), ["monitors", ...args], { env }) };
}

test.concurrent("a page is watched, a link dismissed, and the monitor removed", async () => {
  const { customer, monitors } = await commandLine();
  const other = service.web.site({ "/fine": html() });
  const gone = other.url("/gone");
  const page = service.web.site({ "/": linksTo(other.url("/fine"), gone) });
  const add = () => monitors("add", page.url(), "--name", "Club links", "--schedule", "Daily", "--wait");
  expect((await add()).stderr).toMatch(/weekly at most.*See: doorknock sites --help/);
  await prove(customer, page);
  const added = await add();
  expect(added.stdout).toMatch(
    /^Monitor +Club links .*, daily\nLinks +2: 1 unconfirmed, 1 working\nState +1 link to fix, not yet confirmed\n/s,
  );
  expect(added.stdout).toContain(`\n${gone}\n  The site says that there is no such page.\n  Health: failing since`);
  expect((await monitors("list")).stdout).toMatch(/^NAME .*\nClub links +1 broken +2 +1 +0 /);

  await monitors("dismiss", page.url(), gone);
  expect(JSON.parse((await monitors("show", page.url(), "--json")).stdout).problems).toEqual([]);
  await monitors("dismiss", page.url(), gone, "--undo");
  page.routes["/"] = linksTo(gone);
  const again = JSON.parse((await monitors("run", page.url(), "--wait", "--json")).stdout);
  expect(again).toMatchObject({ counts: { total: 1 }, problems: [{ url: gone }] });

  await monitors("remove", again.id);
  expect((await monitors("list")).stdout).toContain("You have no monitors.");
});

test.concurrent("a saved list is watched, and its name fits one monitor or none is touched", async () => {
  const site = service.web.site();
  const { monitors } = await commandLine({ "list.csv": `\ufeffName;URL\r\nA;${site.host}/a\r\n` });
  const add = async () => JSON.parse((await monitors("add", "--urls", "list.csv", "--name", "List", "--json")).stdout);
  const first = await add();
  expect(first).toMatchObject({ kind: "urls", counts: { total: 1 } });
  const second = await add();
  const { code, stderr } = await monitors("remove", "LIST");
  expect([code, stderr.includes(first.id), stderr.includes(second.id)]).toEqual([2, true, true]);
});

test.concurrent("recipients come and go, and the overview opens until it is revoked", async () => {
  const { monitors } = await commandLine();
  await monitors("add", service.web.site().url(), "--name", "News");
  expect((await monitors("recipients", "add", "news", "Ed@club.test")).stdout).toContain("until it confirms");
  expect((await monitors("recipients", "remove", "news", "ed@CLUB.test")).stdout).toContain("Removed");
  expect((await monitors("recipients", "list", "news")).stdout).toContain("no recipients");

  const overview = new URL((await monitors("overview")).stdout).pathname;
  expect((await service.anyone.call("GET", overview)).body).toContain("News");
  await monitors("overview", "--revoke");
  expect((await service.anyone.call("GET", overview)).status).toBe(404);
});

test.concurrent.each([
  [["add"], "Give a page"],
  [["add", "a.test", "--site"], "proof"],
  [["show", "nothing"], 'You have no monitor "nothing"'],
  [["list", "--api", ""], "Monitors need a service that stays up"],
])("%j is refused in one line", async (args, message) => {
  const { code, stderr } = await (await commandLine()).monitors(...args);
  expect([code, stderr.trim().split("\n")]).toEqual([2, [expect.stringContaining(message)]]);
});
