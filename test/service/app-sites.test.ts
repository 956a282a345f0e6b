import { describe, expect, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/rules/limits.ts";
import { Client, until } from "../support/client.ts";
import { OPEN_SIGN_UP, Person } from "../support/person.ts";
import { startService } from "../support/service.ts";
import { sharedService } from "../support/shared-service.ts";
import { prove } from "../support/sites.ts";
import { html, linksTo, type Reply } from "../support/web.ts";

const service = await sharedService(OPEN_SIGN_UP);
const { web } = service;

/** Opens a page until it no longer waits for anything. */
const settled = (person: Person, path: string) =>
  until(async () => {
    const page = await person.open(path);
    return page.attribute("#live", "data-refresh-seconds") === null && page;
  });

describe.concurrent("sites", () => {
  test("a site is added once, however it is typed, and a bad address says why", async () => {
    const owner = await Person.signedIn(service);
    const { host } = web.site();
    const { path } = await owner.post("/app/sites", { address: ` ${host.toUpperCase()} ` });
    expect(path).toMatch(/^\/app\/sites\/mon_/);
    expect(await owner.post("/app/sites", { address: `https://ann:pass@${host}/#top` })).toMatchObject({
      path,
      told: "You are watching this already.",
    });
    for (const address of ["", "no address", "localhost", "co.uk", "mailto:a@b.test"]) {
      const page = await owner.post("/app/sites", { address });
      expect([page.status, page.textOf(".fault").length, page.attribute("#address", "value")], address).toEqual([
        400,
        1,
        address,
      ]);
    }
  });

  test("the plan's sites hold in the app and in the API", async () => {
    const owner = await Person.signedIn(service);
    const api = new Client(service.url, await owner.makeKey());
    await service.admin.must("PUT", "/admin/plans/one", { dailyLinks: 9, storedLinks: 9, monitors: 1, people: 1 });
    await service.admin.must("PATCH", `/admin/accounts/${await owner.teamId()}`, { plan: "one" });
    const replies = await Promise.all([1, 2, 3].map(() => api.call("POST", "/v1/monitors", { urls: [] })));
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 429, 429]);
    expect((await owner.post("/app/sites", { address: "another.test" })).told).toContain("Your plan has room");
  });

  test("a pattern that would exclude the site itself is refused, and settings are kept as typed", async () => {
    const owner = await Person.signedIn(service);
    const site = web.site({ "/": linksTo("/", "/gone") });
    const { path } = await owner.post("/app/sites", { address: site.host });
    await settled(owner, path);
    const patterns = (await owner.post(`${path}/exclude`, { url: `https://${site.host}/` })).textOf("textarea");
    expect((await owner.post(`${path}/excludes`, { patterns })).textOf(".fault").join()).toContain("own address");

    const settings = { name: "Ann & Co", schedule: "monthly", exclude: "/gone\r\n\r\n /old/* ", maxPages: "0" };
    const refused = await owner.post(`${path}/settings`, settings);
    expect([
      refused.textOf(".fault").length,
      refused.attribute("#name", "value"),
      refused.attribute("[name=schedule][checked]", "value"),
    ]).toEqual([1, "Ann & Co", "monthly"]);
    expect((await owner.post(`${path}/settings`, { ...settings, maxPages: "50" })).textOf("textarea")).toEqual([
      "/gone /old/*",
    ]);
    expect((await settled(owner, path)).textOf(".rows li")).toEqual([]);

    const shownExclude = (await owner.open(`${path}/settings`)).attribute("[name=shownExclude]", "value");
    await owner.post(`${path}/excludes`, { patterns: "/meanwhile" });
    const late = await owner.post(`${path}/settings`, { ...settings, maxPages: "50", exclude: "/gone", shownExclude });
    expect(late.textOf("textarea")).toEqual(["/gone /meanwhile"]);
  });

  test("a client report is under the team's name, holds no note, and can be revoked", async () => {
    const owner = await Person.signedIn(service);
    await owner.post("/app/team/name", { name: "Ann & Co" });
    const { host } = web.site({ "/": linksTo("/gone", "/known") });
    const { path } = await owner.post("/app/sites", { address: host });
    await settled(owner, path);
    await owner.post(`${path}/dismiss`, { url: `https://${host}/known`, note: "The client never pays" });
    const [shared] = (await owner.open(`${path}/settings`)).textOf(".copyable code");
    const client = new Person(service);
    const report = await client.open(shared);
    expect(report.text).toMatch(/^Ann & Co.*1 link to fix.*one page of the site.*\/gone/);
    expect(report.body).not.toMatch(/Doorknock|never pays|mon_/);
    await owner.post(`${path}/revoke`);
    expect((await client.open(shared)).status).toBe(404);
  });

  test("a proof is given up with the last site that goes by it", async () => {
    const owner = await Person.signedIn(service);
    const { host } = web.site();
    const { path: site } = await owner.post("/app/sites", { address: host });
    const { path: page } = await owner.post("/app/sites/new", { address: `${host}/news`, kind: "page" });
    const guide = (await owner.open(`${site}/proof`)).textOf("code").at(-1);
    await owner.post(`${page}/delete`, { proof: "on" });
    expect((await owner.open(guide)).status).toBe(200);
    await owner.post(`${site}/delete`, { proof: "on" });
    expect((await owner.open(guide)).status).toBe(404);
  });

  test("a run's findings show while it is still under way", async () => {
    const owner = await Person.signedIn(service);
    const { promise: reply, resolve } = Promise.withResolvers<Reply>();
    const [gone, slow] = [web.site({}), web.site({ "*": () => reply })];
    const { path } = await owner.post("/app/sites", {
      address: web.site({ "/": linksTo(gone.url(), slow.url()) }).host,
    });
    await until(async () => (await owner.open(path)).textOf(".run .name").join().includes(gone.host));
    resolve(html());
    expect((await settled(owner, path)).textOf(".watched .name")).toEqual([`link ${gone.url()}`]);
  });

  test("a crawl that the API started can be read by page", async () => {
    const owner = await Person.signedIn(service);
    const api = new Client(service.url, await owner.makeKey());
    const site = web.site({ "/": linksTo("/gone") });
    await prove(api, site);
    const { id } = await api.check({ site: site.url() });
    const page = await owner.open((await owner.open(`/app/checks/${id}`)).attribute("[href$='/pages']", "href"));
    expect(page.textOf(".name")).toEqual([`link ${site.url("/gone")}`]);
    expect((await owner.open(page.attribute("[href$='.csv']", "href"))).body).toContain("/gone");
  });

  test("a list is read as a spreadsheet saves it, and one that is no list says why", async () => {
    const owner = await Person.signedIn(service);
    const { host } = web.site({ "/a": html() });
    const csv = `\ufeffOur links\r\nName;URL\r\nA;${host}/a\r\n\r\nB;"https://${host}/b"\r\n`;
    const { path } = await owner.post("/app/checks", {
      list: "",
      file: new File([Buffer.from(csv, "utf16le")], "links.csv"),
    });
    expect((await settled(owner, path)).textOf(".name")).toEqual([`https://${host}/b`, `https://${host}/a`]);
    for (const fields of [{ list: " " }, { list: "some words" }, { file: new File(["PK\0\0"], "links.xlsx") }]) {
      const page = await owner.post("/app/checks", fields);
      expect([page.status, page.textOf("details[open] .fault").length]).toEqual([400, 1]);
    }
  });
});

test.concurrent("a proof is looked for by itself, ever more seldom, and the site is then crawled", async () => {
  const own = await startService(OPEN_SIGN_UP);
  try {
    const owner = await Person.signedIn(own);
    const site = own.web.site({ "/": linksTo("/deep"), "/deep": linksTo("/gone") });
    const { path } = await owner.post("/app/sites", { address: site.host });
    expect((await settled(owner, path)).text).toContain("only its first page");
    const guide = await until(async () => {
      const page = await owner.open(`${path}/proof`);
      return page.text.includes("No proof yet") && page;
    });
    expect(guide.textOf(".found")).toEqual(
      ["no doorknock-verification meta tag", "no TXT record", "404"].map((part) => expect.stringContaining(part)),
    );

    const gapAfter = async (ms: number) => {
      await own.skip(ms);
      const now = await own.now();
      await own.cron();
      await until(async () => (await own.sql("SELECT min(found_at) AS at FROM proof_findings"))[0].at >= now);
      const [{ look_at }] = await own.sql("SELECT look_at FROM proof_guides");
      return look_at && Math.round((look_at - now) / HOUR_MS);
    };
    expect([await gapAfter(4 * HOUR_MS), await gapAfter(2 * DAY_MS)]).toEqual([1, 6]);

    const webmaster = new Person(own);
    const shared = guide.textOf("code").at(-1);
    const value = guide.textOf("code").find((text) => text.startsWith("doorknock-verification="));
    own.web.dns.set(`_doorknock.${site.host}`, { TXT: [value] });
    await own.skip(6 * HOUR_MS + MINUTE_MS);
    await own.cron();
    await until(async () => (await owner.open(path)).textOf(".watched .name").join().includes("/gone"));
    expect((await webmaster.open(shared)).text).toContain("is proven");
    expect(await own.sql("SELECT look_at FROM proof_guides")).toEqual([{ look_at: null }]);
    expect(own.errors()).toEqual([]);
  } finally {
    await own.stop();
  }
});
