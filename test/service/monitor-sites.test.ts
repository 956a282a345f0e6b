// Monitors of the customer's own site, and what a proof of control does and does not allow.
import { expect } from "vitest";
import { scenario } from "../support/calendar.ts";
import { until } from "../support/client.ts";
import { addWebhook } from "../support/endpoint.ts";
import { watch } from "../support/monitors.ts";
import { prove } from "../support/sites.ts";
import { html, linksTo, redirect, status } from "../support/web.ts";

const PROOF = "/.well-known/doorknock.txt";

scenario("60 days of a site whose proof lapses and is put back", async (service, calendar) => {
  const outside = calendar.site(() => html());
  const site = calendar.site((day, path) => {
    if (path === "/") return linksTo("/a", outside.url());
    return path === "/news" || (path === "/a" && day !== 7) ? html() : status(404);
  });
  const customer = await service.customer();
  const { id } = await prove(customer, site);
  const token = site.routes[PROOF];
  const proofIs = (test: (proof) => boolean) => until(async () => test(await customer.must("GET", `/v1/sites/${id}`)));
  const crawl = await watch(customer, { site: site.url() });
  const daily = await watch(customer, { page: site.url("/news"), schedule: "daily" });

  await calendar.goTo(7);
  await proofIs(({ provenUntil }) => Date.parse(provenUntil) > Date.now() + 36 * 86_400_000);
  await calendar.goTo(8);
  site.routes[PROOF] = status(404);
  await calendar.goTo(15);
  await proofIs(({ state }) => state === "lapsing");
  for (const day of [36, 38, 43, 44, 50]) await calendar.goTo(day);
  expect(await crawl.read()).toMatchObject({ sourceError: expect.stringContaining("proof"), counts: { alive: 2 } });
  site.routes[PROOF] = token;
  await customer.must("POST", `/v1/sites/${id}/verify`, { method: "file" });
  await calendar.goTo(60);

  const wholeCrawl = ["GET /", "GET /a", "GET /news", "GET /robots.txt", "GET /sitemap.xml"];
  expect([site.log[0], site.log[60]]).toEqual([wholeCrawl, wholeCrawl]);
  expect(site.days("GET /a")).toEqual([0, 7, 15, 36, 60]);
  expect(site.days("GET /news")).toEqual([0, 7, 8, 15, 36, 43, 50, 60]);
  expect([38, 43, 44, 50].map((day) => site.log[day])).toEqual([undefined, ["GET /news"], undefined, ["GET /news"]]);
  expect(outside.days()).toEqual([0, 7, 15, 36, 43, 50, 60]);
  expect(await calendar.notices(null)).toEqual(["15 proof.lapsing", "38 proof.lapsed"]);
  expect(await calendar.notices(daily.id)).toEqual([]);
  expect(await calendar.notices(crawl.id)).toEqual([
    "7 link.broken",
    "15 link.recovered",
    "43 source.unreadable",
    "60 source.readable",
  ]);
});

scenario("a break on the customer's own host reaches their webhook at once, and nobody else's", async (service) => {
  const site = service.web.site({ "/a": html() });
  const [owner, stranger] = await Promise.all([service.customer(), service.customer()]);
  const [hook] = await Promise.all([addWebhook(service.web, owner), prove(owner, site)]);
  const [own, other] = await Promise.all([owner, stranger].map((one) => watch(one, { urls: [site.url("/a")] })));
  await Promise.all([own.idle(), other.idle()]);

  for (const [index, route] of [status(404), html()].entries()) {
    site.routes["/a"] = route;
    await owner.must("POST", `${own.path}/run`);
    await own.idle();
    await service.cron();
    await until(() => hook.posts().length > index);
  }
  expect(hook.verified()).toMatchObject([
    { type: "link.broken", data: { monitor: { id: own.id }, links: [{ url: site.url("/a"), status: 404 }] } },
    { type: "link.recovered", data: { links: [{ url: site.url("/a") }] } },
  ]);
  expect(await other.events()).toEqual([]);
});

scenario("a crawl that is cut short still notices that a broken link was taken out", async (service, calendar) => {
  const gone = calendar.site(() => status(404));
  const site = calendar.site((day, path) => {
    if (path === "/") return linksTo("/more", ...(day === 0 ? [gone.url()] : []));
    return path === "/more" ? html() : status(404);
  });
  const customer = await service.customer();
  await prove(customer, site);
  const monitor = await watch(customer, { site: site.url(), maxPages: 1, schedule: "daily" });
  expect(await monitor.idle()).toMatchObject({ cutShort: { limit: "max-pages" }, counts: { failing: 1 } });
  await calendar.goTo(1);
  expect((await monitor.links()).map(({ url }) => url)).toEqual([site.url("/more")]);
});

scenario(
  "neither a proven redirect nor a link to itself has a page read more than weekly",
  async (service, calendar) => {
    const foreign = calendar.site(() => linksTo("#missing"));
    const monthly = calendar.site(() => linksTo("#missing"));
    const own = calendar.site(() => redirect(foreign.url()));
    const customer = await service.customer();
    await prove(customer, own);
    const monitor = await watch(customer, { page: own.url(), schedule: "daily", depth: "content" });
    await watch(customer, { page: monthly.url(), schedule: "monthly", depth: "content" });
    for (const day of [1, 7, 8]) await calendar.goTo(day);
    expect((await customer.call("POST", `${monitor.path}/run`)).status).toBe(429);
    expect([foreign.log, monthly.log]).toEqual([{ 0: ["GET /"], 7: ["GET /"] }, { 0: ["GET /"] }]);
  },
);

scenario("a page that is down for a run keeps its links watched, on the www twin too", async (service, calendar) => {
  const outside = service.web.site();
  const apex = service.web.site({ "*": ({ path }) => redirect(`http://www.mole.test${path}`) }, { host: "mole.test" });
  const www = service.web.site({ "/": linksTo("/a"), "/a": linksTo(outside.url()) }, { host: "www.mole.test" });
  const customer = await service.customer();
  const claim = await customer.must("POST", "/v1/sites", { host: apex.host });
  www.routes[PROOF] = { body: claim.token };
  await customer.must("POST", `/v1/sites/${claim.id}/verify`, { method: "file" });
  const monitor = await watch(customer, { site: apex.url(), schedule: "daily" });
  await monitor.idle();
  www.routes["/a"] = status(500);
  await calendar.goTo(1);
  const links = await monitor.links();
  expect(links.map(({ url, verdict }) => [url, verdict])).toEqual([
    [outside.url(), "ok"],
    [www.url("/a"), "broken"],
  ]);
});
