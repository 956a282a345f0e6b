import { expect, test } from "vitest";
import { MonitorView, WatchedLinkView } from "../../src/contract/monitors.ts";
import { until } from "../support/client.ts";
import { watch } from "../support/monitors.ts";
import { sharedService } from "../support/shared-service.ts";
import { html, linksTo, redirect, status } from "../support/web.ts";

const service = await sharedService();

test.concurrent("a page monitor runs at once, and watches the links that can be tested", async () => {
  const customer = await service.customer();
  const other = service.web.site({ "/fine": html(), "/wall": status(403) });
  const urls = ["/fine", "/gone", "/wall", "/ads"].map(other.url);
  const site = service.web.site({ "/": linksTo(...urls, "mailto:a@b.test") });
  const monitor = await watch(customer, { page: site.url(), exclude: ["/ads"] });
  expect(monitor.created).toMatchObject({ name: site.url(), kind: "page", schedule: "weekly", running: true });

  const view = MonitorView.parse(await monitor.idle());
  expect(view.counts).toEqual({ total: 3, alive: 1, failing: 1, dead: 0, unreachable: 0, undecided: 1, dismissed: 0 });
  expect(view.reportUrl).toMatch(/\/m\/\w{30,}$/);
  expect(view.badgeUrl).not.toContain(view.reportUrl.split("/").at(-1));
  expect((await customer.finish(view.lastCheckId as string)).reasons[other.url("/gone")]).toBe("not-found");
  expect((await monitor.links("health=Failing,dead")).map((link) => WatchedLinkView.parse(link))).toMatchObject([
    {
      url: other.url("/gone"),
      health: "failing",
      verdict: "broken",
      status: 404,
      sources: [{ page: site.url() }],
      history: [{ reason: "not-found", health: "failing" }],
    },
  ]);
  expect(await monitor.links("verdict=blocked")).toMatchObject([{ url: other.url("/wall"), health: null }]);
  expect(await monitor.events()).toEqual([]);
  expect((await customer.must("GET", `${monitor.path}/trend`)).items.at(-1)).toMatchObject(view.counts);

  expect((await customer.must("GET", "/v1/checks")).items).toEqual([]);
  expect(await service.sql("SELECT links_stored FROM accounts WHERE id = ?", customer.id)).toEqual([
    { links_stored: 0 },
  ]);
});

test.concurrent("a list can start empty, and takes links as people type them", async () => {
  const customer = await service.customer();
  const site = service.web.site({ "/a": html() });
  const monitor = await watch(customer, { urls: [], name: " Wiki ", schedule: "Daily" });
  expect(monitor.created).toMatchObject({ name: "Wiki", running: false, counts: { total: 0 } });

  const typed = ` HTTP://${site.host.toUpperCase()}/a`;
  const add = [typed, site.url("/a"), "", { url: site.url("/b"), citedAt: "2019-03-28" }, "not an address"];
  await customer.must("POST", `${monitor.path}/links`, { add });
  expect((await monitor.idle()).counts).toMatchObject({ total: 3, alive: 1, failing: 2 });
  await customer.must("POST", `${monitor.path}/links`, { add, remove: [site.url("/a")] });
  expect((await monitor.idle()).counts).toMatchObject({ total: 3, alive: 1 });
  expect(site.requests().sort()).toEqual(["GET /b", "HEAD /a", "HEAD /b"]);

  const urls = [typed, site.url("/b"), site.url("/c")];
  const healthFor = async (client) => (await client.must("POST", "/v1/link-health", { urls })).items;
  expect(await healthFor(customer)).toEqual([
    { url: typed, health: "alive", since: expect.any(String) },
    { url: site.url("/b"), health: "failing", since: expect.any(String) },
    { url: site.url("/c"), health: null, since: null },
  ]);
  expect((await healthFor(await service.customer())).map((item) => item.health)).toEqual([null, null, null]);

  const { counts } = await customer.must("POST", `${monitor.path}/links`, { remove: [site.url("/b")] });
  expect(counts).toMatchObject({ total: 2, failing: 1 });
  expect(await service.sql("SELECT 1 FROM health WHERE url = ?", site.url("/b"))).toEqual([]);
});

test.concurrent("a list longer than one batch is worked through, and can be read a page at a time", async () => {
  const customer = await service.customer();
  const urls = Array.from({ length: 1100 }, (_, n) => `mailto:${n}@example.test`);
  const monitor = await watch(customer, { urls });
  await until(async () => (await monitor.links("verdict=skipped")).length > 0);
  const seen = await until(async () => {
    const links: any[] = [];
    for (let next = ""; next !== null; ) {
      const page = await customer.must("GET", `${monitor.path}/links?limit=500&cursor=${next}`);
      links.push(...page.items);
      next = page.next;
    }
    return links.every((link) => link.verdict === "skipped") && links;
  });
  expect(seen.map((link) => link.url)).toEqual(urls.toSorted());
});

test.concurrent("a second customer gets a link's health without a request, and none of its history", async () => {
  const site = service.web.site({});
  const first = await watch(await service.customer(), { urls: [site.url("/gone")] });
  await first.idle();
  const second = await watch(await service.customer(), { urls: [site.url("/gone")] });
  await second.idle();
  expect(await second.links()).toMatchObject([{ health: "failing", since: second.created.createdAt, history: [] }]);
  expect(site.requests()).toEqual(["HEAD /gone", "GET /gone"]);

  const deeper = await watch(await service.customer(), { urls: [site.url("/gone")], depth: "content" });
  await deeper.idle();
  expect(site.requests()).toHaveLength(3);
});

test.concurrent("an answer with a query string in any hop stays with its customer", async () => {
  let visits = 0;
  const site = service.web.site({ "/door": () => redirect(`/room?key=${++visits}`), "*": html() });
  const urls = [site.url("/door"), site.url("/own?key=9")];
  const first = await watch(await service.customer(), { urls });
  await first.idle();
  const second = await watch(await service.customer(), { urls });
  await second.idle();
  expect((await first.links())[0].finalUrl).toBe(site.url("/room?key=1"));
  expect((await second.links())[0].finalUrl).toBe(site.url("/room?key=2"));
  expect(site.requests().filter((request) => request === "HEAD /own?key=9")).toHaveLength(2);
});

test.concurrent("an ok on demand revives a link, but HEAD does not vouch for a page that was read", async () => {
  const site = service.web.site({});
  const url = site.url("/back");
  const [shallow, deep] = await Promise.all(
    ["status", "content"].map(async (depth) => watch(await service.customer(), { urls: [url], depth })),
  );
  await Promise.all([shallow.idle(), deep.idle()]);
  site.routes["/back"] = html();

  const stranger = await service.customer();
  await stranger.checkOne(url, { depth: "status" });
  await until(async () => (await shallow.link(url)).health === "alive");
  expect((await deep.link(url)).health).toBe("failing");
  await stranger.checkOne(url, { depth: "content" });
  await until(async () => (await deep.link(url)).health === "alive");
});

test.concurrent("a dismissed link counts under no health until that is taken back", async () => {
  const customer = await service.customer();
  const url = service.web.site({}).url("/known");
  const monitor = await watch(customer, { urls: [url] });
  await monitor.idle();
  const dismiss = (body) => customer.call("POST", `${monitor.path}/dismissals`, body);
  expect((await dismiss({ url, dismissed: true })).body).toMatchObject({ dismissed: true, health: "failing" });
  expect((await monitor.read()).counts).toMatchObject({ failing: 0, dismissed: 1, undecided: 0 });
  expect(await monitor.links("dismissed=false")).toEqual([]);
  await dismiss({ url, dismissed: false });
  expect((await monitor.read()).counts).toMatchObject({ failing: 1, dismissed: 0 });
  expect((await dismiss({ url: `${url}/other`, dismissed: true })).status).toBe(404);
});

test.concurrent("without proof, there is no crawl, and no way to have a page read more than weekly", async () => {
  const customer = await service.customer();
  const site = service.web.site();
  const create = async (body) => (await customer.call("POST", "/v1/monitors", body)).status;
  expect(await create({ site: site.url() })).toBe(403);
  expect(await create({ page: site.url(), schedule: "daily" })).toBe(403);
  const monitor = await watch(customer, { page: site.url() });
  await monitor.idle();
  expect(await create({ page: site.url("/#top") })).toBe(409);
  expect((await customer.call("PATCH", monitor.path, { schedule: "daily" })).status).toBe(403);
  const run = await customer.call("POST", `${monitor.path}/run`);
  expect([run.status, run.body.detail]).toEqual([429, expect.stringContaining("weekly")]);
  expect((await customer.call("POST", `${monitor.path}/links`, { add: [site.url()] })).status).toBe(409);
  expect(site.requests()).toEqual(["GET /"]);
});

test.concurrent("a change leaves the other settings as they are", async () => {
  const customer = await service.customer();
  const monitor = await watch(customer, { urls: [], exclude: ["ads"], suggest: ["archive"] });
  const changed = await customer.must("PATCH", monitor.path, { name: "Docs", schedule: "monthly" });
  expect(changed).toMatchObject({ name: "Docs", schedule: "monthly", exclude: ["ads"], suggest: ["archive"] });
  expect(Date.parse(changed.nextRunAt) - Date.parse(changed.lastRunAt)).toBe(30 * 86_400_000);
  expect(await customer.must("PATCH", monitor.path, { exclude: [] })).toEqual({ ...changed, exclude: [] });
  expect(await customer.must("PATCH", monitor.path, { depth: "content" })).toEqual({
    ...changed,
    exclude: [],
    depth: "content",
  });
  const refusal = await customer.call("PATCH", monitor.path, { page: "https://example.org/" });
  expect([refusal.status, refusal.body.detail]).toEqual([400, expect.stringContaining("page")]);
});

test.concurrent("watched links count against the quota, over all of an account's monitors", async () => {
  const customer = await service.customer({ storedLinks: 3 });
  const mail = (...names) => names.map((name) => `mailto:${name}@example.test`);
  const monitor = await watch(customer, { urls: mail("a", "b") });
  const refusal = await customer.call("POST", "/v1/monitors", { urls: mail("c", "d") });
  expect([refusal.status, refusal.body.limit]).toEqual([429, "watched-links"]);
  const edit = (body) => customer.call("POST", `${monitor.path}/links`, body);
  expect((await edit({ add: mail("c", "d") })).status).toBe(429);
  expect((await edit({ add: mail("b", "c", "d"), remove: mail("a") })).body.counts.total).toBe(3);
  await edit({ remove: mail("b") });

  const other = service.web.site();
  const site = service.web.site({ "/": linksTo(other.url("/1"), other.url("/2")) });
  const page = await watch(customer, { page: site.url() });
  expect(await page.idle()).toMatchObject({ counts: { total: 1 }, cutShort: { limit: "quota" } });
});

test.concurrent("a monitor is its owner's alone, and nothing of it outlasts its deletion", async () => {
  const [customer, stranger] = await Promise.all([service.customer(), service.customer()]);
  const url = service.web.site().url();
  const monitor = await watch(customer, { urls: [url] });
  await monitor.idle();
  for (const [method, path, body] of [
    ["GET", ""],
    ["PATCH", "", {}],
    ["DELETE", ""],
    ["POST", "/run"],
    ["POST", "/report-url"],
    ["GET", "/links"],
    ["POST", "/links", {}],
    ["POST", "/dismissals", { url }],
    ["POST", "/rechecks", { urls: [url] }],
    ["GET", "/pages"],
    ["GET", `/places?url=${url}`],
    ["GET", "/export"],
    ["GET", "/events"],
    ["GET", "/trend"],
  ] as const) {
    expect((await stranger.call(method, monitor.path + path, body)).status).toBe(404);
  }
  expect((await stranger.must("GET", "/v1/monitors")).items).toEqual([]);
  expect((await customer.must("GET", "/v1/monitors")).items).toMatchObject([{ id: monitor.id }]);

  await customer.must("DELETE", monitor.path);
  expect((await customer.call("GET", monitor.path)).status).toBe(404);
  const left = await service.sql(
    `SELECT 1 FROM monitors WHERE id = ?1 UNION SELECT 2 FROM watches WHERE monitor_id = ?1
     UNION SELECT 3 FROM monitor_trends WHERE monitor_id = ?1 UNION SELECT 4 FROM health WHERE url = ?2`,
    monitor.id,
    url,
  );
  expect(left).toEqual([]);
  expect((await service.meter()).objectsWithStorage).not.toHaveProperty(monitor.id);
});

test.concurrent("a report can be given a new address, which ends the old one", async () => {
  const customer = await service.customer();
  const { path, created } = await watch(customer, { urls: [] });
  const renewed = await customer.must("POST", `${path}/report-url`);
  const statusOf = async (url: string) => (await service.anyone.call("GET", new URL(url).pathname)).status;
  expect(await Promise.all([created.reportUrl, renewed.reportUrl, created.badgeUrl].map(statusOf))).toEqual([
    404, 200, 200,
  ]);
});
