import { expect, test } from "vitest";
import { openPage, watch } from "../support/monitors.ts";
import { ALIVE, type SeededLink, seedLinks, seedMonitor } from "../support/notices.ts";
import { sharedService } from "../support/shared-service.ts";
import { html, linksTo, status } from "../support/web.ts";

const service = await sharedService();

const open = (url: string) => openPage(service, url);

const AMBER = "#966000";
const dead = (count: number): SeededLink[] =>
  Array.from({ length: count }, (_, page) => ({ url: `https://gone.test/${1000 + page}`, event: "link.dead" }));

test.concurrent("a real run's failure is on the report, with the place where the link stands", async () => {
  const other = service.web.site({ "/here": html(), "/gone": status(404) });
  const own = service.web.site({ "/": linksTo(other.url("/here"), other.url("/gone")) });
  const { reportUrl } = await (await watch(await service.customer(), { page: own.url() })).idle();
  const page = await open(reportUrl);
  expect(page.listed("unconfirmed")).toEqual([other.url("/gone")]);
  expect(page.texts(".finding")[0]).toMatch(/no such page.*HTTP 404.*archive copy.*On http:.*line 2/);
  expect(page.texts(".headline > *")).toEqual(["1 link to fix, not yet confirmed", "1 of 2 links working"]);
  expect(page.headers.get("x-robots-tag")).toContain("noindex");
});

test.concurrent("each link is in one list, and dismissed ones are apart", async () => {
  const monitor = await seedMonitor(service, await service.customer());
  const links: Record<string, Omit<SeededLink, "url">> = {
    broken: { health: "failing", event: "link.broken" },
    dead: {},
    fragment: { health: null, reason: "missing-fragment", status: 200 },
    unconfirmed: { health: "failing" },
    unreachable: { health: "unreachable", reason: "timeout", status: null },
    unanswered: { health: "failing", reason: "timeout", status: null },
    unverified: { health: "alive", reason: "bot-wall", status: 403 },
    dismissed: { event: "link.dead", dismissed: true },
  };
  const urlOf = (list: string) => `https://x.test/${list}`;
  await seedLinks(service, monitor, [
    { url: "https://x.test/fine", ...ALIVE },
    ...Object.entries(links).map(([list, link]) => ({ url: urlOf(list), ...link })),
  ]);
  for (const list of Object.keys(links)) {
    const page = await open(`${monitor.reportUrl}?show=${list}`);
    expect([page.listed(list), page.texts(`#${list} .badge`)]).toEqual([[urlOf(list)], ["1"]]);
  }
  const first = await open(monitor.reportUrl);
  expect(first.texts(".name .url")).toEqual(Object.keys(links).slice(0, 6).map(urlOf));
  expect(first.body).not.toContain(urlOf("dismissed"));
});

test.concurrent("new and fixed hold only what is recent and still true", async () => {
  const customer = await service.customer();
  const monitor = await seedMonitor(service, customer);
  await seedLinks(service, monitor, [
    { url: "https://x.test/old", event: "link.dead", daysAgo: 31 },
    { url: "https://x.test/new", event: "link.dead", daysAgo: 3 },
    { url: "https://x.test/back", event: "link.dead", daysAgo: 9 },
    { url: "https://x.test/again", event: "link.broken", health: "failing", daysAgo: 9 },
  ]);
  await seedLinks(service, monitor, [
    { url: "https://x.test/back", event: "link.recovered", ...ALIVE, daysAgo: 5 },
    { url: "https://x.test/again", event: "link.recovered", ...ALIVE, daysAgo: 5 },
  ]);
  await seedLinks(service, monitor, [{ url: "https://x.test/again", event: "link.broken", health: "failing" }]);
  await service.sql(
    "INSERT INTO monitor_events (monitor_id, at, url, type) VALUES (?, ?, 'https://x.test/removed', 'link.removed')",
    ...[monitor.id, Date.now()],
  );
  const page = await open(monitor.reportUrl);
  expect(page.listed("new")).toEqual(["https://x.test/again", "https://x.test/new"]);
  expect(page.listed("fixed")).toEqual(["https://x.test/removed", "https://x.test/back"]);
});

test.concurrent.each(["dead", "new"])("the pages of the list %s hold each link once", async (show) => {
  const monitor = await seedMonitor(service, await service.customer());
  await seedLinks(service, monitor, dead(250));
  const pages: string[][] = [];
  for (let query: string | undefined = `?show=${show}`; query; ) {
    const page = await open(monitor.reportUrl + query);
    pages.push(page.listed(show));
    query = page.next;
  }
  expect(pages.map((urls) => urls.length)).toEqual([100, 100, 50]);
  expect(pages.flat().sort()).toEqual(dead(250).map(({ url }) => url));
  expect((await open(`${monitor.reportUrl}?show=${show}&cursor=x`)).status).toBe(400);
});

test.concurrent("the badge shows a count, marks one failure as not yet confirmed, and gives nothing away", async () => {
  const customer = await service.customer();
  const seeded: SeededLink[] = [];
  let monitor: any;
  const titleAfter = async (links: SeededLink[]) => {
    seeded.push(...links);
    monitor = await seedMonitor(service, customer);
    await seedLinks(service, monitor, seeded);
    return /<title>(.*)<\/title>/.exec((await open(monitor.badgeUrl)).body)?.[1];
  };
  expect(await titleAfter([])).toBe("links: none tested");
  expect(await titleAfter([{ url: "https://x.test/a", ...ALIVE }])).toBe("links: all working");
  expect(await titleAfter([{ url: "https://x.test/b", health: "failing" }])).toBe("links: 1 broken");
  expect((await open(monitor.badgeUrl)).body).toContain(AMBER);
  seeded.pop();
  expect(await titleAfter([...dead(2), { url: "https://x.test/c", dismissed: true }])).toBe("links: 2 dead");

  const { headers, body } = await open(monitor.badgeUrl);
  expect(headers.get("content-type")).toMatch(/^image\/svg\+xml/);
  expect(body).not.toMatch(/harbour|mon_|\.test/i);
  expect((await open(monitor.badgeUrl.replace("/badge/", "/m/").replace(".svg", ""))).status).toBe(404);
  await customer.must("DELETE", `/v1/monitors/${monitor.id}`);
  expect([(await open(monitor.badgeUrl)).status, (await open(monitor.reportUrl)).status]).toEqual([404, 404]);
});

test.concurrent("the overview has one account's monitors and sites, worst first, until it is revoked", async () => {
  const [customer, other] = await Promise.all([service.customer(), service.customer()]);
  await seedMonitor(service, other, { name: "Another's" });
  const links: Record<string, SeededLink[]> = {
    Clean: [{ url: "https://x.test/", ...ALIVE }],
    Doubtful: [{ url: "https://x.test/", health: "failing" }],
    One: dead(1),
    Three: dead(3),
    Unreadable: [],
  };
  for (const [name, own] of Object.entries(links))
    await seedLinks(service, await seedMonitor(service, customer, { name }), own);
  await service.sql("UPDATE monitors SET source_error = 'It timed out.' WHERE name = 'Unreadable'");
  await customer.must("POST", "/v1/sites", { host: "a.test" });
  const lapsed = await customer.must("POST", "/v1/sites", { host: "b.test" });
  await service.sql("UPDATE sites SET proven_until = 1 WHERE id = ?", lapsed.id);

  const { url } = await customer.must("POST", "/v1/overview");
  expect(await customer.must("POST", "/v1/overview")).toEqual({ url });
  const page = await open(url);
  expect(page.texts(".monitors a")).toEqual(Object.keys(links).reverse());
  expect(page.texts(".headline h2")).toEqual(["4 of 5 monitors need attention"]);
  expect(page.texts(".sites :is(strong, .badge)")).toEqual(["b.test", "Lapsed", "a.test", "Not proven"]);
  expect(page.body).not.toContain(lapsed.token);
  expect(page.headers.get("x-robots-tag")).toContain("noindex");

  await customer.must("DELETE", "/v1/overview");
  expect((await customer.must("POST", "/v1/overview")).url).not.toBe(url);
  expect((await open(url)).status).toBe(404);
});

test.concurrent("an overview of many monitors is paged", async () => {
  const customer = await service.customer();
  const { url } = await customer.must("POST", "/v1/overview");
  expect((await open(url)).body).toContain("Nothing is watched yet");
  await Promise.all(
    Array.from({ length: 52 }, (_, index) => seedMonitor(service, customer, { name: `${100 + index}` })),
  );
  const first = await open(url);
  const second = await open(url + first.next);
  expect([first.texts(".monitors a").length, second.texts(".monitors a"), second.next]).toEqual([
    50,
    ["150", "151"],
    undefined,
  ]);
});
