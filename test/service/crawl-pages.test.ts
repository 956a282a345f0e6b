// Which pages a crawl reads first, what it costs to read them again, and finding every page that holds a link.
import { afterAll, expect, test } from "vitest";
import { scenario } from "../support/calendar.ts";
import { openPage, watch } from "../support/monitors.ts";
import { startService } from "../support/service.ts";
import { ownSite } from "../support/sites.ts";
import { file, html, linksTo, type Reply, status, type Visit } from "../support/web.ts";

const service = await startService({ ownHosts: ["127.0.0.1"] });
afterAll(() => service.stop());

const range = (count: number) => Array.from({ length: count }, (_, index) => index);
const word = (index: number) => `${index}`.replace(/\d/g, (digit) => "bcdfghjklm"[digit]);

test("filters and calendars wait for the real pages, however deep those lie, and the check says what it left", async () => {
  const filters = range(20).flatMap((a) => range(15).map((b) => `/shop?colour=${word(a)}&size=${word(b)}`));
  const sorts = range(60).map((index) => `/shop?brand=${word(index)}`);
  const months = range(60).map((index) => `/events/${2020 + Math.floor(index / 12)}/${(index % 12) + 1}/`);
  const posts = range(40).map((index) => `/blog/${word(index)}`);
  using site = await ownSite({
    "/": linksTo(...filters, ...sorts, ...months, "/about"),
    "/about": linksTo("/team"),
    "/team": linksTo(...posts),
    "/robots.txt": status(404),
    "/sitemap.xml": () => ({
      ...file("application/xml", `<urlset><url><loc>${site.url("/lonely")}</loc></url></urlset>`),
      delayMs: 500,
    }),
    "*": html(),
  });
  const { cutShort, link } = await (await service.customer()).check({ site: site.url(), maxPages: 60 });
  expect([...posts, "/lonely"].filter((path) => link(site.url(path)).verdict !== "ok")).toEqual([]);
  expect([filters, sorts, months].map(([first]) => link(site.url(first)).verdict)).toEqual(["ok", "ok", "ok"]);
  expect(cutShort.message).toMatch(/Pages not read: 297 like \/shop\?colour=…&size=…, 5\d like .*, 5\d like /);
});

test("every page that holds a broken link is in the view by page and in the export", async () => {
  const posts = range(130).map((index) => `/${word(index)}`);
  using site = await ownSite({
    "/": linksTo(...posts),
    ...Object.fromEntries(posts.map((path) => [path, linksTo("/", "/lost", "/lost")])),
  });
  const customer = await service.customer();
  const { id } = await customer.check({ site: site.url() });
  const all = posts.map((path) => site.url(path)).sort();

  const first = await customer.must("GET", `/v1/checks/${id}/pages?verdict=broken`);
  const rest = await customer.must("GET", `/v1/checks/${id}/pages?verdict=broken&cursor=${first.next}`);
  expect([[...first.items, ...rest.items].map(({ url }) => url).sort(), rest.next]).toEqual([all, null]);
  expect(first.items[0].links).toMatchObject([
    { url: site.url("/lost"), status: 404, places: [{ line: 2 }, { line: 3 }] },
  ]);
  const rows = (await customer.must("GET", `/v1/checks/${id}/places?verdict=broken`)).trim().split("\r\n").slice(1);
  expect(rows.map((row) => row.split(",")[0]).sort()).toEqual([...all, ...all].sort());

  const { url } = await customer.must("POST", `/v1/checks/${id}/share`);
  const byPage = `${new URL(url).pathname}/pages`;
  expect((await openPage(service, url)).body).toContain(`${byPage}?link=`);
  const shown: string[] = [];
  for (let query: string | undefined = `?link=${site.url("/lost")}`; query; ) {
    const page = await openPage(service, byPage + query);
    shown.push(...page.texts("h2"));
    query = page.next;
  }
  expect(shown.sort()).toEqual(all);
  await customer.must("DELETE", `/v1/checks/${id}/share`);
  expect((await openPage(service, byPage)).status).toBe(404);
});

scenario(
  "an unchanged page is a 304 and keeps its links and anchors, and is read afresh monthly",
  async (service, calendar) => {
    const unchanged: Record<number, string[]> = {};
    /** Like Express, it never answers 304 to `no-cache`. */
    const withValidator = (name: string, value: () => string, reply: () => Reply) => (visit: Visit) => {
      const asked = visit.headers[name === "etag" ? "if-none-match" : "if-modified-since"];
      if (asked !== value() || visit.headers["cache-control"]?.includes("no-cache")) {
        return { ...reply(), headers: { ...reply().headers, [name]: value() } };
      }
      unchanged[calendar.day] = [...(unchanged[calendar.day] ?? []), visit.path].sort();
      return status(304);
    };
    const fixed = (reply: Reply) =>
      withValidator(
        "etag",
        () => '"1"',
        () => reply,
      );
    using site = await ownSite({
      "/": fixed(linksTo("/dated#here", "/dated#nowhere", "/edited", "/huge")),
      "/dated": withValidator(
        "last-modified",
        () => "Mon, 01 Jan 2024 00:00:00 GMT",
        () => html('<a id="here" href="/deep">x</a>'),
      ),
      "/deep": () => (calendar.day < 7 ? html() : status(404)),
      "/edited": withValidator(
        "etag",
        () => `"${calendar.day < 14}"`,
        () => linksTo(calendar.day < 14 ? "/old" : "/"),
      ),
      // Too large to be read whole.
      "/huge": fixed(html(`<a href="/">x</a>${" ".repeat(16 * 2 ** 20)}`)),
    });
    const customer = await service.customer();
    const monitor = await watch(customer, { site: site.url(), depth: "status" });
    const problems = async () =>
      (await monitor.links("list=broken,dead,fragment")).map(({ url }) => url.replace(site.url(""), ""));

    await calendar.goTo(7);
    expect(await problems()).toEqual(["/dated#nowhere", "/deep", "/old"]);
    expect(await monitor.link(site.url("/deep"))).toMatchObject({
      sources: [{ page: site.url("/dated"), label: "x" }],
    });
    await calendar.goTo(14);
    expect(await problems()).toEqual(["/dated#nowhere", "/deep"]);
    for (const day of [21, 28]) await calendar.goTo(day);
    await customer.must("PATCH", monitor.path, { depth: "content" });
    await calendar.goTo(35);
    const all = ["/", "/dated", "/edited"];
    expect(unchanged).toEqual({ 7: all, 14: ["/", "/dated"], 21: all, 28: ["/edited"] });
  },
);
