// Finding where a link stands, pushed documents, and tests on request.
import { afterAll, expect, test } from "vitest";
import { until } from "../support/client.ts";
import { openPage, watch } from "../support/monitors.ts";
import { startService } from "../support/service.ts";
import { ownSite } from "../support/sites.ts";
import { html, linksTo, status } from "../support/web.ts";

const service = await startService({ ownHosts: ["127.0.0.1"] });
afterAll(() => service.stop());

async function readAll(customer, path: string) {
  const items: any[] = [];
  for (let next = ""; next !== null; ) {
    const page = await customer.must("GET", `${path}&cursor=${next}`);
    items.push(...page.items);
    next = page.next;
  }
  return items;
}

test("each of 130 pages that hold a broken link can be found, and their menu is stored once", async () => {
  const posts = Array.from({ length: 130 }, (_, n) => `/post-${n.toString(36)}x`);
  const menu = [...posts.slice(0, 30), "/lost"];
  using site = await ownSite({
    "/": linksTo(...posts),
    ...Object.fromEntries(posts.map((path) => [path, linksTo(...menu, ...(path === posts[77] ? ["/also-lost"] : []))])),
  });
  const customer = await service.customer();
  const monitor = await watch(customer, { site: site.url() });
  const { reportUrl } = await monitor.idle();
  const [lost, all] = [site.url("/lost"), posts.map((path) => site.url(path)).sort()];

  expect(await monitor.link(lost)).toMatchObject({ sourceCount: 130, sources: { length: 100 } });
  const places = await readAll(customer, `${monitor.path}/places?limit=50&url=${lost}`);
  expect(places.map(({ page }) => page).sort()).toEqual(all);
  const pages = await readAll(customer, `${monitor.path}/pages?limit=50&withProblems=true`);
  expect(pages.map(({ url }) => url).sort()).toEqual(all);
  expect(pages[0]).toMatchObject({
    url: site.url(posts[77]),
    problemCount: 2,
    problems: [{ url: lost }, { list: "broken" }],
  });
  expect(await readAll(customer, `${monitor.path}/pages?limit=100`)).toHaveLength(131);
  expect(await readAll(customer, `${monitor.path}/pages?search=POST-25X`)).toMatchObject([
    { url: site.url("/post-25x") },
  ]);
  expect(await monitor.links(`page=${site.url(posts[77])}&list=broken`)).toMatchObject([
    { sources: { length: 1 } },
    { url: lost },
  ]);

  const csv = (await customer.must("GET", `${monitor.path}/export?list=broken`)).trim().split("\r\n");
  expect(
    csv
      .filter((row) => row.startsWith(lost))
      .map((row) => row.split(",")[2])
      .sort(),
  ).toEqual(all);
  const shown: string[] = [];
  for (let query: string | undefined = `?link=${lost}`; query; ) {
    const page = await openPage(service, reportUrl + query);
    shown.push(...page.texts(".whereabouts .url"));
    query = page.next;
  }
  expect(shown.sort()).toEqual(all);
  expect((await openPage(service, `${reportUrl}?show=pages`)).texts(".by-page h2 .url")[0]).toBe(site.url(posts[77]));

  const [{ stored }] = await service.object("MONITORS", monitor.id).sql("SELECT count(*) AS stored FROM set_links");
  expect(stored).toBeLessThan(200);
});

test("a page of a long list reads a bounded number of rows, whatever it looks for", async () => {
  const customer = await service.customer();
  const monitor = await watch(customer, { urls: [] });
  await customer.must("PATCH", monitor.path, { paused: true });
  for (const start of [0, 15_000, 30_000]) {
    const add = Array.from({ length: 15_000 }, (_, n) => `https://x.test/${100_000 + start + n}`);
    await customer.must("POST", `${monitor.path}/links`, { add: [...add, "https://zürich.test/Straße"] });
  }
  const rowsFor = async (query: string) => {
    const before = (await service.meter()).objectRowsRead;
    await customer.must("GET", `${monitor.path}/links?limit=50&${query}`);
    return (await service.meter()).objectRowsRead - before;
  };
  for (const query of ["", "list=untested", "list=dead,broken"]) expect(await rowsFor(query)).toBeLessThan(300);
  expect(await rowsFor("search=nothing")).toBeLessThan(41_000);
  for (const search of ["ZÜRICH.test", "straße"]) {
    expect(await readAll(customer, `${monitor.path}/links?search=${search}`)).toHaveLength(1);
  }
  expect(await readAll(customer, `${monitor.path}/links?search=/144999`)).toMatchObject([
    { url: "https://x.test/144999" },
  ]);
  await customer.must("DELETE", monitor.path);
});

test("a pushed document is a page that is read at that moment, and that no crawl takes away", async () => {
  const [gone, other] = [service.web.site({}).url(), service.web.site({}).url()];
  using site = await ownSite({ "/": linksTo("/", "/post"), "/post": linksTo("/", gone) });
  const customer = await service.customer();
  const monitor = await watch(customer, { site: site.url() });
  await monitor.idle();
  const put = (id, url, ...links) =>
    customer.must("PUT", `${monitor.path}/documents/${id}`, { url, html: linksTo(...links).body });

  await put("post-1", site.url("/post"), gone);
  await put("unlinked", site.url("/unlinked"), other);
  await monitor.idle();
  await monitor.run();
  expect(await monitor.link(gone)).toMatchObject({ sourceCount: 1, sources: [{ documentId: "post-1" }] });
  expect(await monitor.links("documentId=unlinked")).toMatchObject([{ url: other, list: "unconfirmed" }]);

  await put("post-1", site.url("/post"));
  for (const _ of [1, 2]) await customer.must("DELETE", `${monitor.path}/documents/unlinked`);
  expect(await monitor.read()).toMatchObject({ counts: { total: 2 }, summary: { label: "all working" } });
});

test("a recheck does not wait for a crawl, shows its result at once, and still sees a missing section", async () => {
  const outside = service.web.site({});
  using site = await ownSite({ "/": linksTo(outside.url(), "/a#b", "/slow"), "/a": html(), "/slow": html() });
  const customer = await service.customer();
  const monitor = await watch(customer, { site: site.url() });
  await monitor.idle();
  const recheck = async (url: string) => {
    expect(await customer.must("POST", `${monitor.path}/rechecks`, { urls: [url, "unwatched.test"] })).toEqual({
      urls: [url],
    });
    return (await until(() => monitor.link(url).then((link) => !link.rechecking && link))).list;
  };
  expect(await recheck(site.url("/a#b"))).toBe("fragment");
  site.routes["/a"] = html('<p id="b">');
  expect(await recheck(site.url("/a#b"))).toBe("working");

  const release = Promise.withResolvers<void>();
  site.routes["/slow"] = () => release.promise.then(() => status(200));
  await customer.must("POST", `${monitor.path}/run`);
  for (const _ of [1, 2]) expect(await recheck(outside.url())).toBe("unconfirmed");
  outside.routes["/"] = html();
  expect(await recheck(outside.url())).toBe("working");
  release.resolve();
  await monitor.idle();
  expect((await monitor.link(outside.url())).list).toBe("working");
});
