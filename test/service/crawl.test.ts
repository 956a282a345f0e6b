import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { until } from "../support/client.ts";
import { sharedService } from "../support/shared-service.ts";
import { gapsOf, prove } from "../support/sites.ts";
import { file, html, linksTo, redirect, status } from "../support/web.ts";

const service = await sharedService();
const { web } = service;
const ada = await service.customer();
const robots = (text) => file("text/plain", text);
const numbered = (length) => Array.from({ length }, (_, n) => `/page-${n}`);
const listing = (root, tag, urls) =>
  `<${root}>${urls.map((url) => `<${tag}><loc>${url}</loc></${tag}>`).join("")}</${root}>`;

/** `asked` is what the site saw of the crawl, without its proof. */
async function crawl(site, terms = {}) {
  await prove(ada, site);
  const check = await ada.finish(await ada.start({ site: site.url(), ...terms }), 200);
  return { ...check, asked: site.requests().slice(1) };
}

describe.concurrent("a crawl", { timeout: 240_000 }, () => {
  test("fetches each page once, and reports an outside link once with every page that holds it", async () => {
    const outside = web.site({ "/fine": linksTo("/deeper") });
    const site = web.site({
      "/": html('<a href="/a">a</a> <a href="/old">b</a> <link rel="stylesheet" href="/s.css">'),
      "/a": linksTo("/", "/b#here", "/b#gone", outside.url("/dead"), outside.url("/fine")),
      "/old": redirect("/b"),
      "/b": html(`<p id="here"><a href="${outside.url("/dead")}">dead</a> <img src="/logo.png">`),
      "/s.css": file("text/css", "body { background: url(img/lost.png) }"),
      "/logo.png": file("image/png"),
    });
    const { state, links, link, asked } = await crawl(site);
    expect(state).toBe("done");
    expect(
      links
        .filter(({ verdict }) => verdict !== "ok")
        .map(({ url, reason }) => [url, reason])
        .sort(),
    ).toEqual(
      [
        [outside.url("/dead"), "not-found"],
        [site.url("/b#gone"), "missing-fragment"],
        [site.url("/img/lost.png"), "not-found"],
      ].sort(),
    );
    expect(
      link(outside.url("/dead"))
        .sources.map(({ page }) => page)
        .sort(),
    ).toEqual([site.url("/a"), site.url("/b")]);
    expect(asked).toHaveLength(new Set(asked).size);
    expect(asked).toContain("HEAD /logo.png");
    expect(outside.requests().sort()).toEqual(["GET /dead", "GET /fine"]);
  });

  test("finds pages through a sitemap index and a gzipped sitemap", async () => {
    const site = web.site({ "/": html(), "/orphan": linksTo("/lost") });
    const elsewhere = web.site();
    Object.assign(site.routes, {
      "/robots.txt": robots(`Sitemap: ${site.url("/index.xml")}`),
      "/index.xml": file(
        "text/xml",
        listing("sitemapindex", "sitemap", [site.url("/1.xml.gz"), site.url("/index.xml")]),
      ),
      "/1.xml.gz": file("application/gzip", gzipSync(listing("urlset", "url", [site.url("/orphan"), elsewhere.url()]))),
    });
    expect((await crawl(site)).reasons).toEqual({ [site.url("/orphan")]: "ok", [site.url("/lost")]: "not-found" });
    expect(elsewhere.visits()).toEqual([]);
  });

  test("obeys its own group in robots.txt, also after a redirect, and its Crawl-delay", async () => {
    const site = web.site({
      "/robots.txt": robots(
        "\uFEFFUser-agent: *\r\nDisallow: /\r\n\r\nUser-agent: doorknock\r\nDisallow: /private\r\nAllow: /private/open\r\nCrawl-delay: 2",
      ),
      "/": linksTo("/private/a", "/private/open", "/hop"),
      "/hop": redirect("/private/b"),
      "*": html(),
    });
    const { links, asked } = await crawl(site);
    expect(links.map((link) => link.reason)).toEqual(["robots", "robots", "ok"]);
    expect(asked.filter((request) => request.includes("private"))).toEqual(["GET /private/open"]);
    expect(Math.min(...gapsOf(site.visits().slice(1)))).toBeGreaterThanOrEqual(2000);
  });

  test.for([status(503), { fault: "drop" }])("fails, having read no page, when robots.txt gives %j", async (reply) => {
    const { state, error, asked } = await crawl(web.site({ "/robots.txt": reply, "*": html() }));
    expect([state, error]).toEqual(["failed", expect.stringContaining("robots.txt")]);
    expect(new Set(asked)).toEqual(new Set(["GET /robots.txt"]));
  });

  test("fails, and does not skip the rest, when robots.txt cannot be read after a restart", async () => {
    const site = web.site({ "/": linksTo(...numbered(20)), "/robots.txt": robots("# all are welcome"), "*": html() });
    await prove(ada, site);
    const id = await ada.start({ site: site.url() });
    await until(() => site.requests().includes("GET /page-3"));
    site.routes["/robots.txt"] = status(503);
    await service.object("CHECKS", id).reset();
    const { state, error } = await ada.finish(id, 200);
    expect([state, error]).toEqual(["failed", expect.stringContaining("robots.txt")]);
  });

  test("reads the pages that an outage left unasked, once it is over", async () => {
    const paths = numbered(36);
    let downSince: number | undefined;
    const page = () => {
      downSince ??= Date.now();
      return Date.now() - downSince < 30_000 ? status(521) : html();
    };
    const site = web.site({ "/": linksTo(...paths), ...Object.fromEntries(paths.map((path) => [path, page])) });
    expect((await crawl(site)).counts).toMatchObject({ total: 36, ok: 36 });
  });

  test("reads no links past its host, on a subdomain or at a redirect's end", async () => {
    const [sub, other] = ["shop.quay.test", "other.test"].map((host) =>
      web.site({ "*": linksTo("/deeper") }, { host }),
    );
    await crawl(
      web.site({ "/": linksTo(sub.url("/a"), "/out"), "/out": redirect(other.url("/a")) }, { host: "quay.test" }),
    );
    expect([...sub.visits(), ...other.visits()].map(({ path }) => path)).toEqual(["/a", "/a"]);
  });

  test("follows the apex to www", async () => {
    const apex = web.site({ "*": ({ path }) => redirect(`http://www.jetty.test${path}`) }, { host: "jetty.test" });
    const www = web.site({ "/": linksTo("/a"), "/a": linksTo("/lost") }, { host: "www.jetty.test" });
    const claim = await ada.must("POST", "/v1/sites", { host: apex.host });
    www.routes["/.well-known/doorknock.txt"] = { body: claim.token };
    await ada.must("POST", `/v1/sites/${claim.id}/verify`, { method: "file" });
    expect((await ada.check({ site: apex.url() })).reasons).toEqual({
      [www.url("/a")]: "ok",
      [www.url("/lost")]: "not-found",
    });
  });

  test("stops at maxPages, and says so", async () => {
    const site = web.site({ "/": linksTo("/a", "/b", "/c", "/d"), "/robots.txt": status(404), "*": html() });
    const { counts, cutShort } = await crawl(site, { maxPages: 3 });
    expect([counts.ok, counts.skipped, cutShort.limit]).toEqual([2, 2, "max-pages"]);
  });

  test("gives a place back when its address is missing, a download or another name for a page", async () => {
    const site = web.site({
      "/": linksTo("/1-gone", "/2-old", "/3-download", "/4", "/5", "/6"),
      "/2-old": redirect("/4"),
      "/3-download": file("application/zip"),
      ...Object.fromEntries(["/4", "/5", "/6"].map((path) => [path, html()])),
    });
    const { counts, cutShort } = await crawl(site, { maxPages: 4 });
    expect([counts.ok, counts.broken, cutShort]).toEqual([5, 1, null]);
  });

  test("asks for twice maxPages at most, however many links are dead", async () => {
    const site = web.site({ "/": linksTo(...Array.from({ length: 30 }, (_, index) => `/gone-${index}`)) });
    const { counts, cutShort } = await crawl(site, { maxPages: 3 });
    expect([counts.broken, counts.skipped, cutShort.limit]).toEqual([5, 25, "max-pages"]);
  });

  test("reads a page whose address looks like a file's", async () => {
    const site = web.site({ "/": linksTo("/tags/node.js", "/tags/node.js#gone"), "/tags/node.js": linksTo("/lost") });
    expect(Object.values((await crawl(site)).reasons)).toEqual(["not-found", "ok", "missing-fragment"]);
  });

  test.for(["?PHPSESSID=", ";jsessionid="])("reads a page once when every link has a new %s", async (mark) => {
    let sessions = 0;
    const page = ({ path }) => {
      const id = `${mark}f00d${++sessions}`;
      if (path === "/a") return redirect(`/a${id}`, 302);
      return /^\/(?:robots|sitemap|lost)/.test(path) ? status(404) : linksTo("/a", `/a${id}`, `/b${id}`, `/lost${id}`);
    };
    const { cutShort, asked, links } = await crawl(web.site({ "*": page }));
    expect([cutShort, asked.length]).toEqual([null, 7]);
    for (const { url, reason } of links)
      expect(reason).toBe(url.includes("lost") ? "not-found" : url.includes(mark) ? "ok" : "redirected");
  });

  test("reads robots.txt as RFC 9309 says where its parser does not: escaped letters, a Sitemap line in a group", async () => {
    const site = web.site({
      "/robots.txt": robots(
        "User-agent: *\nSitemap: /a/b\nUser-agent: x\nDisallow: /%7ejoe\nDisallow: /~ann\nDisallow: /a%2Fb",
      ),
      "/": linksTo("/~joe/x", "/%7Eann/x", "/a/b"),
      "*": html(),
    });
    expect((await crawl(site)).links.map((link) => link.reason)).toEqual(["robots", "ok", "robots"]);
  });

  test("reports its own links as broken when their certificate is bad, although robots.txt cannot be read", async () => {
    const site = web.site({ "/": ({ host }) => linksTo(`https://${host}/a`) });
    site.routes["*"] = ({ url }) => status(url.startsWith("https:") ? 526 : 404);
    expect(Object.values((await crawl(site)).reasons)).toEqual(["bad-certificate"]);
  });

  test.for([
    ["a link", linksTo("more/"), 6],
    ["a menu", linksTo("shop/", "news/index.html", "help/faq"), 16],
    ["a stylesheet that is answered with the page", html("", "App", '<link rel="stylesheet" href="css/app.css">'), 6],
  ])("gives up a path that grows by %s", async ([, page, most]) => {
    const { cutShort, asked } = await crawl(web.site({ "*": page }));
    expect(cutShort.limit).toBe("endless-paths");
    expect(asked.length).toBeLessThanOrEqual(most);
  });

  test("gives up a login link that holds the address of its page", async () => {
    const page = ({ path }) => linksTo(`/login?next=${encodeURIComponent(path)}`);
    const { cutShort, asked } = await crawl(web.site({ "*": page }));
    expect([cutShort.limit, asked.length]).toEqual(["endless-paths", 7]);
  });

  test("follows a dated archive to its end, since each page has something of its own", async () => {
    const outside = web.site();
    const days = Array.from({ length: 30 }, (_, index) => `/strip/2019-03-${index + 1}`);
    const pages = days.map((day, index) => [day, linksTo(days[index + 1] ?? "/lost", outside.url(`/${index}.png`))]);
    const site = web.site({ "/": linksTo(days[0]), ...Object.fromEntries(pages) });
    const { cutShort, reasons } = await crawl(site);
    expect([cutShort, reasons[site.url("/lost")]]).toEqual([null, "not-found"]);
  });

  test("gives up an endless calendar", async () => {
    const share = (url) => `mailto:?body=${encodeURIComponent(url)}`;
    const month = ({ path, url }) => linksTo("/", share(url), `/events?month=${Number(/\d+/.exec(path) ?? 0) + 1}`);
    const { state, cutShort, asked } = await crawl(web.site({ "/robots.txt": status(404), "*": month }));
    expect([state, cutShort.limit]).toEqual(["done", "endless-paths"]);
    expect(asked.length).toBeLessThan(36);
  });
});
