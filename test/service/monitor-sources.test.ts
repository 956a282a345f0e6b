// What a source holds, when its pages change, vanish or cannot be read.
import { afterAll, expect, test } from "vitest";
import { scenario } from "../support/calendar.ts";
import { until } from "../support/client.ts";
import { openPage, settle, watch } from "../support/monitors.ts";
import { seedLinks, seedMonitor } from "../support/notices.ts";
import { startService } from "../support/service.ts";
import { ownSite } from "../support/sites.ts";
import { file, html, linksTo, redirect, status } from "../support/web.ts";

const service = await startService({ ownHosts: ["127.0.0.1"] });
afterAll(() => service.stop());

const fixedIn = async ({ reportUrl }) => (await openPage(service, reportUrl)).listed("fixed");
const sitemapOf = (...urls: string[]) =>
  file("application/xml", `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join("")}</urlset>`);

scenario(
  "a page that says Back soon loses nothing, and links that leave are remembered for 90 days",
  async (service, calendar) => {
    const [fine, dead, known] = [html(), status(404), status(404)].map((reply) => calendar.site(() => reply).url());
    const isAway = (day: number) => day === 7 || (day >= 21 && day < 60) || (day >= 70 && day < 200);
    const page = calendar.site((day) => (isAway(day) ? html("Back soon") : linksTo(fine, dead, known)));
    const customer = await service.customer();
    const monitor = await watch(customer, { page: page.url() });
    await monitor.idle();
    await customer.must("POST", `${monitor.path}/dismissals`, { url: known, note: "We know" });
    const lists = { [fine]: "working", [dead]: "dead", [known]: "dismissed" };

    for (const day of [3, 6, 7]) await calendar.goTo(day);
    const doubted = await monitor.read();
    expect([doubted.missingLinks, doubted.summary.label, await monitor.lists()]).toEqual([3, "1 dead", lists]);
    expect((await openPage(service, doubted.reportUrl)).body).toContain("missed over half of the links");
    await calendar.goTo(14);
    expect(await monitor.read()).toMatchObject({ missingLinks: 0, counts: { total: 3 } });

    for (const day of [21, 28]) await calendar.goTo(day);
    expect(await monitor.read()).toMatchObject({
      missingLinks: 0,
      counts: { total: 0 },
      summary: { state: "unverified" },
    });
    await calendar.goTo(60);
    expect(await monitor.lists()).toEqual(lists);
    expect((await monitor.link(known)).note).toBe("We know");
    expect((await monitor.link(dead)).history.map(({ health }) => health)).toEqual([
      "dead",
      "dead",
      "failing",
      "failing",
    ]);
    expect(await monitor.events()).toEqual([`link.dead ${dead}`]);

    for (const day of [70, 77, 170, 200]) await calendar.goTo(day);
    expect(await monitor.lists()).toEqual({ [fine]: "working", [dead]: "unconfirmed", [known]: "unconfirmed" });
  },
);

test.concurrent("while robots.txt on the www twin answers 503, its pages keep their links", async () => {
  const gone = service.web.site({}).url();
  const apex = service.web.site({ "/": linksTo("http://www.quay.test/a", "/") }, { host: "quay.test" });
  const www = service.web.site({ "/a": linksTo(gone) }, { host: "www.quay.test" });
  const customer = await service.customer();
  const claim = await customer.must("POST", "/v1/sites", { host: apex.host });
  await service.sql("UPDATE sites SET proven_until = 9e12, scopes = '[\".quay.test\"]' WHERE id = ?", claim.id);
  const monitor = await watch(customer, { site: apex.url() });
  await monitor.idle();
  www.routes["/robots.txt"] = status(503);
  expect(await monitor.run()).toMatchObject({ unreadPages: 1, summary: { toFix: 1 } });
  expect(await monitor.link(gone)).toMatchObject({ list: "unconfirmed", sources: [{ page: www.url("/a") }] });
});

test.concurrent("the quota erases nothing when it cuts a crawl that another limit has cut", async () => {
  const many = Array.from({ length: 12 }, (_, n) => `/${n}.png`);
  using site = await ownSite({
    "/": linksTo("/a", "/b".repeat(30)),
    "/a": linksTo("/c", ...many),
    "/c": linksTo("/missing"),
    "*": ({ path }) => (path.endsWith(".png") ? file("image/png") : status(404)),
  });
  const customer = await service.customer({ dailyLinks: 19 });
  const monitor = await watch(customer, { site: site.url() });
  expect(await monitor.idle()).toMatchObject({ cutShort: { limit: "endless-paths" }, counts: { total: 16 } });
  const after = await monitor.run();
  expect(after).toMatchObject({ cutShort: { limit: "quota" }, counts: { total: 16 }, summary: { toFix: 1 } });
  expect(await fixedIn(after)).toEqual([]);
});

test.concurrent("beside a 403 page, a link leaves a page that is reached by a redirect or a fragment", async () => {
  const outside = service.web.site({}).url();
  using site = await ownSite({
    "/": linksTo("/private", "/old", "/faq#a", "/"),
    "/private": status(403),
    "/old": redirect("/new"),
    "/new": linksTo("/lost1", outside),
    "/faq": html('<h2 id="a">A</h2><a href="/lost2">x</a>'),
  });
  const monitor = await watch(await service.customer(), { site: site.url() });
  expect((await monitor.idle()).summary.toFix).toBe(3);
  Object.assign(site.routes, { "/new": html(), "/faq": html('<h2 id="a">A</h2>') });
  const after = await monitor.run();
  expect([after.summary.toFix, await monitor.link(outside)]).toEqual([0, undefined]);
  expect((await fixedIn(after)).sort()).toEqual([site.url("/lost1"), site.url("/lost2")]);
});

test.concurrent("pages behind one that is down stay, and their own links are still tested", async () => {
  using site = await ownSite({
    "/": linksTo("/a", "/", "/x", "/y"),
    "/a": linksTo("/b"),
    "/b": linksTo("/c"),
    "/robots.txt": status(404),
    "/sitemap.xml": status(404),
    "*": html(),
  });
  const monitor = await watch(await service.customer(), { site: site.url() });
  await monitor.idle();
  Object.assign(site.routes, { "/a": status(403), "/c": status(404) });
  expect(await monitor.run()).toMatchObject({ unreadPages: 3, counts: { total: 6 } });
  expect(await monitor.link(site.url("/c"))).toMatchObject({ list: "broken", sources: [{ page: site.url("/b") }] });
  site.routes["/"] = linksTo("/", "/x", "/y");
  const after = await monitor.run();
  expect([after.unreadPages, after.counts.total, await fixedIn(after)]).toEqual([0, 3, []]);
});

test.concurrent("a page that only a sitemap lists stays while that sitemap cannot be read", async () => {
  using site = await ownSite({
    "/": linksTo("/", "/x", "/y"),
    "/x": html(),
    "/y": html(),
    "/lonely": linksTo("/lost"),
  });
  site.routes["/sitemap.xml"] = sitemapOf(site.url("/lonely"));
  const monitor = await watch(await service.customer(), { site: site.url() });
  await monitor.idle();
  site.routes["/sitemap.xml"] = status(503);
  for (const _ of [1, 2]) expect(await monitor.run()).toMatchObject({ counts: { total: 5 }, summary: { toFix: 1 } });
  site.routes["/sitemap.xml"] = status(404);
  expect(await monitor.run()).toMatchObject({ counts: { total: 3 }, summary: { label: "all working" } });
});

test.concurrent("Fixed has no link that was only excluded or whose page went missing, and none twice", async () => {
  using site = await ownSite({
    "/": linksTo("/", "/x", "/y", "/a", "/excluded", "/twice"),
    "/a": linksTo("/orphan"),
    "/x": html(),
    "/y": html(),
  });
  const customer = await service.customer();
  const monitor = await watch(customer, { site: site.url() });
  await monitor.idle();
  expect((await customer.must("PATCH", monitor.path, { exclude: ["excluded"] })).summary.toFix).toBe(2);
  site.routes["/a"] = status(404);
  for (const reply of [html(), status(404), html()]) {
    site.routes["/twice"] = reply;
    await monitor.run();
  }
  expect(await fixedIn(await monitor.read())).toEqual([site.url("/twice")]);
  await customer.must("PATCH", monitor.path, { exclude: [] });
  expect(await monitor.link(site.url("/excluded"))).toMatchObject({ list: "broken" });
});

test.concurrent("a run that is asked for during a run follows it", async () => {
  const release = Promise.withResolvers<void>();
  using site = await ownSite({ "/": linksTo("/slow"), "/slow": () => release.promise.then(() => html()) });
  const customer = await service.customer();
  const monitor = await watch(customer, { site: site.url() });
  await until(() => site.requests().includes("GET /slow"));
  site.routes["/"] = linksTo("/slow", "/added");
  await customer.must("POST", `${monitor.path}/run`);
  release.resolve();
  await monitor.idle();
  expect(await monitor.link(site.url("/added"))).toMatchObject({ list: "broken" });
});

test.concurrent("a first read that fails can be tried again at once, and one that succeeds cannot", async () => {
  const page = service.web.site({});
  const customer = await service.customer();
  const monitor = await watch(customer, { page: page.url() });
  expect(await monitor.idle()).toMatchObject({
    sourceError: expect.stringContaining("404"),
    summary: { state: "stale" },
  });
  page.routes["/"] = linksTo(service.web.site().url());
  expect(await monitor.run()).toMatchObject({ sourceError: null, summary: { label: "all working" } });
  expect((await customer.call("POST", `${monitor.path}/run`)).status).toBe(429);
});

scenario("a run that could not be opened is made at the next minute", async (service, calendar) => {
  const page = calendar.site(() => html());
  const monitor = await watch(await service.customer(), { page: page.url() });
  await monitor.idle();
  await service.control({ unreachable: "CHECKS" });
  calendar.day = 7;
  await service.skip(7 * 86_400_000);
  await service.cron();
  await until(() => service.errors().some(({ event }) => event === "message-failed"));
  await service.control({ unreachable: "" });
  await settle(service);
  expect(page.days()).toEqual([0, 7]);
  service.logs.length = 0;
});

scenario("a monitor of release 0.1.0 removes nothing before one complete run", async (service) => {
  using site = await ownSite({ "/": linksTo("/", "/a", "/b"), "/a": status(503), "/b": html() });
  const customer = await service.customer();
  const seeded = await seedMonitor(service, customer, { target: site.url() });
  const sources = [{ page: site.url(), line: 1, label: "link", element: "a" }];
  const kept = ["/", "/a", "/b"].map((path) => ({
    url: site.url(path),
    sources,
    health: "alive",
    reason: "ok" as const,
  }));
  await seedLinks(service, seeded, [
    ...kept,
    { url: "http://old.test/", sources, sourceCount: 300, event: "link.dead" },
  ]);
  const path = `/v1/monitors/${seeded.id}`;
  const run = async () => {
    await customer.must("POST", `${path}/run`);
    await settle(service);
    return (await customer.must("GET", path)).counts;
  };
  expect(await run()).toMatchObject({ total: 4, dead: 1 });
  site.routes["/a"] = html();
  expect(await run()).toMatchObject({ total: 3, dead: 0 });
});

scenario("no password that release 0.1.0 stored survives a monitor's import", async (service) => {
  const customer = await service.customer();
  const target = "https://ada:hunter2@harbour.test/";
  const seeded = await seedMonitor(service, customer, { kind: "page", name: target, target });
  const sources = [{ page: target, line: 1, label: "link", element: "a" }];
  await seedLinks(service, seeded, [
    { url: "https://ada:hunter2@x.test/", event: "link.dead", sources, dismissed: true },
    { url: "https://ada:hunter2-old@x.test/", sources },
    { url: "https://y.test/", sources },
  ]);
  const replies = await Promise.all(
    ["", "/links", "/events", "/pages"].map((path) => customer.must("GET", `/v1/monitors/${seeded.id}${path}`)),
  );
  expect(replies[1].items).toMatchObject([
    { url: "https://ada@x.test/", health: "dead", dismissed: true },
    { list: "dead" },
  ]);
  const rows = await Promise.all(
    ["monitors", "watches", "monitor_events"].map((table) => service.sql(`SELECT * FROM ${table}`)),
  );
  expect([JSON.stringify([replies, rows]).includes("hunter2"), rows[1].length]).toEqual([false, 2]);
});

test.concurrent("a page that was typed with no scheme is read over http in each run, if https fails", async () => {
  const links = linksTo(service.web.site().url());
  const page = service.web.site({ "/": ({ url }) => (url.startsWith("https:") ? { fault: "drop" } : links) });
  const monitor = await watch(await service.customer(), { page: page.host });
  expect(await monitor.idle()).toMatchObject({ sourceError: null, counts: { total: 1 } });
});
