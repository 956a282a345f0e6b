// What a monitor says, on each of its surfaces.
import { afterAll, expect, test } from "vitest";
import { scenario } from "../support/calendar.ts";
import { until } from "../support/client.ts";
import { openPage, watch } from "../support/monitors.ts";
import { seedLinks, seedMonitor } from "../support/notices.ts";
import { startService } from "../support/service.ts";
import { ownSite } from "../support/sites.ts";
import { html, linksTo, status } from "../support/web.ts";

const service = await startService({ ownHosts: ["127.0.0.1"] });
afterAll(() => service.stop());

const [RED, AMBER] = ["#c42b38", "#966000"];
const open = (url: string) => openPage(service, url);

test.concurrent.for([
  ["the page's own logo is a 404", { "/": html('<img src="/logo.png">') }, "broken", "1 broken"],
  ["an own page answers 502", { "/": linksTo("/a"), "/a": status(502) }, "down", "1 down"],
  ["a section is missing", { "/": linksTo("#nowhere") }, "fragment", "1 broken"],
] as const)("on the first day, every surface says so when %s", async ([, routes, list, label]) => {
  const customer = await service.customer();
  const monitor = await watch(customer, { page: service.web.site(routes).url() });
  const { summary, reportUrl, badgeUrl } = await monitor.idle();
  expect(summary).toMatchObject({ state: "broken", toFix: 1, label, headline: "1 link to fix", lists: { [list]: 1 } });

  const overview = await open((await customer.must("POST", "/v1/overview")).url);
  expect(overview.texts(".headline h2, .totals .broken dd")).toEqual(["1 of 1 monitor needs attention", "1"]);
  expect((await open(badgeUrl)).body).toContain(RED);
  const report = await open(reportUrl);
  expect(report.texts(".share svg title")).toEqual([`links: ${label}`]);
  // The chart's table and the tiles have the same names and numbers.
  const [name, count] = [report.texts(".lists a:last-child span"), report.texts(".lists a:last-child strong")];
  expect([report.texts("thead th:nth-child(2)"), report.texts("tbody td:nth-child(2)")]).toEqual([name, count]);
});

test.concurrent("the first run ends with a summary by mail, which marks what is not yet confirmed", async () => {
  const customer = await service.customer();
  const gone = service.web.site({}).url();
  const page = service.web.site({ "/": linksTo(gone, service.web.site().url()) });
  const monitor = await watch(customer, { page: page.url(), name: "Links" });
  await customer.must("POST", `${monitor.path}/recipients`, { email: "first@harbour.test" });
  expect((await open((await monitor.idle()).badgeUrl)).body).toMatch(new RegExp(`1 broken.*${AMBER}`));

  const mails = async () => (await service.mails()).filter(({ to }) => to === "first@harbour.test");
  const confirm = `${/\/digest\/\w+/.exec((await until(async () => (await mails())[0])).text)?.[0]}/confirm`;
  await service.anyone.call("POST", confirm);
  const { subject, text } = await until(() => service.cron().then(async () => (await mails())[1]));
  expect(subject).toBe("Links: first run: 1 link to fix, not yet confirmed");
  expect(text).toContain(
    `${gone}\n    The site says that there is no such page. (HTTP 404) Not yet confirmed.\n    On ${page.url()}`,
  );
  await service.anyone.call("POST", confirm);
  await customer.must("PATCH", monitor.path, { name: "Renamed" });
  expect(await service.sql("SELECT 1 FROM subscribers WHERE due_at AND email = 'first@harbour.test'")).toEqual([]);
});

test.concurrent("a page that comes back behind a login is no longer to fix, and not called fixed", async () => {
  using site = await ownSite({ "/": linksTo("/members") });
  const monitor = await watch(await service.customer(), { site: site.url() });
  expect((await monitor.idle()).summary.toFix).toBe(1);
  site.routes["/members"] = status(401);
  const { summary, reportUrl } = await monitor.run();
  expect(summary).toMatchObject({ toFix: 0, lists: { unverified: 1 } });
  expect((await open(reportUrl)).texts(".news li")).toEqual([]);
});

test.concurrent("a source that is posted twice makes one monitor, however it is typed", async () => {
  using site = await ownSite({ "/": html() });
  const page = service.web.site();
  const customer = await service.customer();
  const post = (body: object) => customer.call("POST", "/v1/monitors", body);
  for (const bodies of [
    [{ site: site.url() }, { site: site.url("") }, { site: site.url("/#top") }],
    [{ page: page.url("/a") }, { page: `https://www.${page.host}/a/` }],
  ]) {
    const [made, ...refused] = (await Promise.all(bodies.map(post))).sort((a, b) => a.status - b.status);
    for (const { status, body } of refused)
      expect([status, body.detail]).toEqual([409, expect.stringContaining(made.body.id)]);
    await customer.must("DELETE", `/v1/monitors/${made.body.id}`);
    await customer.must("DELETE", `/v1/monitors/${(await post(bodies[0])).body.id}`);
  }
});

test.concurrent("the overview counts the links of twins from release 0.1.0 once", async () => {
  const customer = await service.customer();
  for (const name of ["One", "Other"])
    await seedLinks(service, await seedMonitor(service, customer, { name }), [{ url: "https://x.test/" }]);
  const overview = await open((await customer.must("POST", "/v1/overview")).url);
  expect([overview.texts(".monitors a"), overview.texts(".totals .broken dd")]).toEqual([["One", "Other"], ["1"]]);
});

test.concurrent("a suspended account's report, export, badge and overview are shut", async () => {
  const customer = await service.customer();
  const { reportUrl, badgeUrl } = (await watch(customer, { urls: [] })).created;
  const urls = [reportUrl, `${reportUrl}/links.csv`, badgeUrl, (await customer.must("POST", "/v1/overview")).url];
  for (const [isSuspended, expected] of [
    [1, 404],
    [0, 200],
  ]) {
    await service.sql("UPDATE accounts SET is_suspended = ? WHERE id = ?", isSuspended, customer.id);
    for (const url of urls) expect((await open(url)).status).toBe(expected);
  }
});

test.concurrent("a paused monitor says that it is out of date, and runs again when it is resumed", async () => {
  using site = await ownSite({ "/": linksTo("/") });
  const customer = await service.customer();
  const monitor = await watch(customer, { site: site.url() });
  await monitor.idle();
  expect(await customer.must("PATCH", monitor.path, { paused: true })).toMatchObject({
    paused: true,
    summary: { state: "stale" },
  });
  expect((await customer.call("POST", `${monitor.path}/run`)).status).toBe(409);
  await customer.must("PATCH", monitor.path, { paused: false });
  expect(await monitor.run()).toMatchObject({ pausedBecause: null, summary: { state: "ok" } });
});

scenario(
  "an outage of ours adds nothing to a silent link's count, and makes no source unreadable",
  async (service, calendar) => {
    const isOurs = (day: number) => day >= 3 && day <= 7;
    const fine = calendar.site((day) => (isOurs(day) ? { fault: "drop" } : html()));
    const silent = calendar.site(() => ({ fault: "drop" }));
    const page = calendar.site((day) => (isOurs(day) ? { fault: "drop" } : linksTo(fine.url(), silent.url())));
    const monitor = await watch(await service.customer(), { page: page.url() });
    for (const day of [3, 6, 7]) await calendar.goTo(day);
    expect(await monitor.read()).toMatchObject({ sourceError: null, counts: { alive: 1, failing: 1 } });
    for (const day of [10, 13]) await calendar.goTo(day);
    expect(await calendar.notices(monitor.id)).toEqual(["13 link.unreachable"]);
  },
);

scenario(
  "a fault of ours in a crawl is no news of the site, which is read again within hours",
  async (service, calendar) => {
    const site = calendar.site((_, path) => (path === "/" ? html() : status(404)));
    const customer = await service.customer();
    const { id } = await customer.must("POST", "/v1/sites", { host: site.host });
    await service.sql("UPDATE sites SET proven_until = 9e12, scopes = json_array(host) WHERE id = ?", id);
    service.web.dns.set(site.host, "unreachable");
    const monitor = await watch(customer, { site: site.url() });
    expect(await monitor.idle()).toMatchObject({ sourceError: null, summary: { state: "checking" } });
    await calendar.goTo(1.1);
    expect(await monitor.read()).toMatchObject({
      pausedBecause: expect.stringContaining("our side"),
      summary: { state: "stale" },
    });
    service.web.dns.clear();
    await calendar.goTo(1.4);
    expect([site.days("GET /"), await calendar.notices(monitor.id)]).toEqual([[1.4], []]);
  },
);
