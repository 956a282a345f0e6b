import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { type Service, startService } from "../../support/service.ts";
import { setUpBot, upgradable } from "./bot.ts";
import { type BotRequest, startWiki, type Wiki } from "./wiki.ts";

const SHUTOFF = "User:LinkBot/shutoff";

let service: Service;
let wiki: Wiki;
beforeAll(async () => {
  service = await startService();
  wiki = await startWiki();
});
afterAll(() => Promise.all([service?.stop(), wiki?.stop()]));
afterEach(async () => {
  wiki.hooks.before = undefined;
  wiki.hooks.refuse = undefined;
  wiki.requests.length = 0;
  await wiki.save(SHUTOFF, "Run <!-- Write anything else here to stop the bot. -->");
});

const edits = () => wiki.requests.filter(({ params }) => params.action === "edit");
const asAdmin = (params: object) => wiki.admin.request({ ...params, token: wiki.admin.csrfToken });

/** Makes pages that each want an edit. */
async function pages(...titles: string[]) {
  const link = upgradable(service);
  for (const title of titles) await wiki.save(title, link.url);
  return link;
}

/** Acts just before the wiki gets the bot's first edit, or the parse by which it prepares that edit. */
function beforeFirst(action: "edit" | "parse", act: () => unknown) {
  wiki.hooks.before = ({ params }) => {
    if (params.action !== action || !params.text) return;
    wiki.hooks.before = undefined;
    return act();
  };
}

test("it names itself, sends maxlag, marks its edits as a bot's, and keeps its rate from run to run", async () => {
  await pages("Rate 1", "Rate 2", "Rate 3");
  const bot = await setUpBot(service, wiki, { edits_per_minute: 12, contact: "bot@harbour.test" });
  await bot.run("Rate 1", "Rate 2", "--write");
  await bot.run("Rate 3", "--write");

  const times = edits().map(({ at }) => at);
  expect(times).toHaveLength(3);
  for (const index of [1, 2]) expect(times[index] - times[index - 1]).toBeGreaterThanOrEqual(5000);
  for (const { userAgent, params } of wiki.requests) {
    expect(userAgent).toMatch(/^Doorknock-wiki\/[\d.]+ \(User:LinkBot; bot@harbour.test\)/);
    // The login goes without it, as mwn has it.
    if (!/login|siteinfo/.test(`${params.action} ${params.type} ${params.meta}`)) expect(params.maxlag).toBe("5");
  }
  const { query } = await wiki.admin.query({ list: "recentchanges", rcuser: "LinkBot", rcprop: "flags" });
  expect(query?.recentchanges.map(({ bot }) => bot)).toEqual([true, true, true]);
});

test("it waits while the wiki lags, and then reads the shut-off page again", async () => {
  const { url } = await pages("Lag");
  beforeFirst("edit", async () => {
    wiki.setLagging(true);
    await wiki.save(SHUTOFF, "stop");
    let refused = 0;
    wiki.hooks.before = () => wiki.setLagging(++refused < 2);
  });
  const { stderr } = await (await setUpBot(service, wiki)).run("Lag", "--write");
  expect(stderr).toMatch(/maxlag.*Stopped: the shut-off page/s);
  const [edit, first, second] = wiki.requests.slice(wiki.requests.indexOf(edits()[0]));
  expect(Math.min(first.at - edit.at, second.at - first.at)).toBeGreaterThan(4900);
  expect(await wiki.text("Lag")).toBe(url);
});

test("it waits out a 429 for as long as it is asked to, in reading and in editing", async () => {
  const { twin } = await pages("Busy");
  const waits = { parse: () => "2", edit: () => new Date(Date.now() + 4000).toUTCString() };
  const refused: BotRequest[] = [];
  wiki.hooks.refuse = (request) => {
    const { action } = request.params;
    if (!(action in waits) || refused.some(({ params }) => params.action === action)) return;
    refused.push(request);
    return waits[action]();
  };
  await (await setUpBot(service, wiki)).run("Busy", "--write");
  expect(await wiki.text("Busy")).toBe(twin);
  const gaps = refused.map((request) => wiki.requests[wiki.requests.indexOf(request) + 1].at - request.at);
  expect(gaps).toHaveLength(2);
  for (const gap of gaps) expect(gap).toBeGreaterThan(1950);
});

test("it asks for headings as tocdata, which has replaced sections", async () => {
  await pages("Headings");
  await (await setUpBot(service, wiki)).run("Headings");
  const props = wiki.requests.filter(({ params }) => params.pst).flatMap(({ params }) => params.prop.split("|"));
  expect(props).toContain("tocdata");
  expect(props).not.toContain("sections");
});

test("it does not make a change again that an editor has undone, whoever keeps its state", async () => {
  const [first, second, third] = [1, 2, 3].map(() => upgradable(service));
  await wiki.save("Undone", `[${first.url} a] [${second.url} b]`);
  await (await setUpBot(service, wiki)).run("Undone", "--write");
  await wiki.save("Undone", `Reworded: [${first.url} c] [${second.twin} b] [${third.url} d]`);
  const { stderr } = await (await setUpBot(service, wiki)).run("Undone", "--write");
  expect(await wiki.text("Undone")).toBe(`Reworded: [${first.url} c] [${second.twin} b] [${third.twin} d]`);
  expect(stderr).toContain(`${first.url} is left, since an editor has undone the bot's change`);
});

test("it does not write without the bot right, unless it is told that this is a trial", async () => {
  const { twin } = await pages("Trial");
  const user = "Newcomer@doorknock";
  const refused = await (await setUpBot(service, wiki, { user })).run("Trial", "--write");
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("can't mark edits as a bot's") });
  await (await setUpBot(service, wiki, { user, require_bot_flag: false })).run("Trial", "--write");
  expect(await wiki.history("Trial")).toMatchObject([{ user: "Newcomer", text: twin }, {}]);
});

test("it leaves alone the pages that turn it away or are protected, and goes on", async () => {
  const { url, twin } = await pages("Protected");
  const notices = { Nobots: "{{nobots}}", Denied: "{{bots|deny=Other,LinkBot}}", Welcome: "{{bots|deny=Other}}" };
  for (const [title, notice] of Object.entries(notices)) await wiki.save(title, `${notice} ${url}`);
  await asAdmin({ action: "protect", title: "Protected", protections: "edit=sysop" });
  const titles = ["Protected", ...Object.keys(notices)];
  const { code, stderr } = await (await setUpBot(service, wiki)).run(...titles, "--write");
  expect(code).toBe(0);
  expect(stderr).toContain("Protected: the wiki refused the edit: protectedpage");
  const texts = await Promise.all(titles.map((title) => wiki.text(title)));
  expect(texts.map((text) => text.split(" ").at(-1))).toEqual([url, url, url, twin]);
});

test("it never overwrites an edit that lands just before its own", async () => {
  const { url, twin } = await pages("Conflict");
  beforeFirst("edit", () => wiki.save("Conflict", `An editor was here. ${url}`));
  await (await setUpBot(service, wiki)).run("Conflict", "--write");
  expect(await wiki.text("Conflict")).toBe(`An editor was here. ${twin}`);
  expect(edits()).toHaveLength(2);
});

test("it respects a {{nobots}} that is added while it works, and does not bring back a deleted page", async () => {
  const { url } = await pages("Deleted");
  const bot = await setUpBot(service, wiki);
  await wiki.save("Late", `${url}\n\nOne.\n\nTwo.`);
  beforeFirst("parse", () => wiki.save("Late", `${url}\n\nOne.\n\nTwo. {{nobots}}`));
  expect((await bot.run("Late", "--write")).stderr).toContain("Late: left alone, it turns bots away");
  expect(edits()).toEqual([]);

  beforeFirst("edit", () => asAdmin({ action: "delete", title: "Deleted" }));
  expect(await bot.run("Deleted", "--write")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("deleted meanwhile"),
  });
  expect(await wiki.admin.read("Deleted")).toMatchObject({ missing: true });
});

test("it halts on the shut-off page, even in the middle of a page, and resumes there when allowed", async () => {
  const { twin } = await pages("Halt");
  const bot = await setUpBot(service, wiki);
  const halted = { code: 2, stderr: expect.stringContaining(`the shut-off page ${SHUTOFF} says "Please stop."`) };
  beforeFirst("parse", () => wiki.save(SHUTOFF, "Please stop."));
  expect(await bot.run("Halt", "--write")).toMatchObject(halted);
  expect(await bot.run("Halt", "--write")).toMatchObject(halted);
  expect(edits()).toEqual([]);

  await wiki.save(SHUTOFF, "");
  expect((await bot.run("Halt", "--write")).stderr).toContain("resuming");
  expect(await wiki.text("Halt")).toBe(twin);
});

test("it stops when its account is blocked", async () => {
  await pages("Block 1", "Block 2");
  const bot = await setUpBot(service, wiki);
  beforeFirst("edit", () => asAdmin({ action: "block", user: "LinkBot", reason: "Misbehaving" }));
  const run = () => bot.run("Block 1", "Block 2", "--write");
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringMatching(/Stopped.*blocked/) });
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining("blocked by Admin. Misbehaving") });
  expect(edits()).toHaveLength(1);
  await asAdmin({ action: "unblock", user: "LinkBot" });
});

test("a mistake in setting it up is named", async () => {
  const bot = await setUpBot(service, wiki);
  expect((await bot.command("run", "port")).stderr).toContain('no wiki named "port". It has: harbour.');
  expect((await bot.run("No such page")).stderr).toContain("No such page: passed over, there is no such page");
  expect((await bot.run(" ", "--write")).stderr).toContain("The title is empty");
  bot.env.DOORKNOCK_WIKI_PASSWORD = "";
  expect((await bot.run("--write")).stderr).toContain("needs the password of LinkBot@doorknock");
  bot.env.DOORKNOCK_WIKI_PASSWORD = "a".repeat(32);
  expect((await bot.run("--write")).stderr).toContain("the login as LinkBot@doorknock was refused");
  const lost = await setUpBot(service, wiki, { api: wiki.api.replace("api.php", "load.php") });
  expect((await lost.run()).stderr).toContain("not the address of its api.php");
});
