import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync, zstdCompressSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { sharedService } from "../support/shared-service.ts";
import { file, html, linksTo, redirect, status } from "../support/web.ts";

const service = await sharedService();
const { web } = service;
const customer = await service.customer();

const PROSE = "<p>Harbour notes on tides, moorings and the winter ferry timetable.</p>";
const PAGE = "<title>Harbour</title><a href=/gone>Rates</a>";
const LOGIN = html('<form><input type="password"></form><a href="/forgot">Forgot it?</a>', "Sign in");
const packed = (encoding, body) => ({ headers: { "content-type": "text/html", "content-encoding": encoding }, body });
const stub = (to) => html("", "", `<meta http-equiv="refresh" content="0; url=${to}">`);
const urlset = (...paths) => `<urlset>\n${paths.map((path) => `<url><loc>${path}</loc></url>`).join("\n")}</urlset>`;

async function checkPage(routes, path = "/") {
  const site = web.site(routes);
  const check = await customer.check({ page: site.url(path), depth: "content" });
  const reasons = Object.fromEntries(check.links.map((link) => [new URL(link.url).pathname, link.reason]));
  return { ...check, site, reasons };
}
const checkLink = async (url) => (await customer.check({ urls: [url], depth: "content" })).links[0];

describe.concurrent("a packed page", () => {
  const gzip = gzipSync(PAGE);
  const named = Buffer.concat([gzip.subarray(0, 10), Buffer.from("a.html\0"), gzip.subarray(10)]).fill(8, 3, 4);

  test.for([
    ["deflate", packed("deflate", deflateSync(PAGE))],
    ["deflate without its wrapper", packed("deflate", deflateRawSync(PAGE))],
    ["Brotli", packed("br", brotliCompressSync(PAGE))],
    ["Zstandard", packed("zstd", zstdCompressSync(PAGE))],
    ["gzip with a file name", packed("GZIP", named)],
    ["gzip twice", packed("gzip, gzip", gzipSync(gzip))],
    ["gzip with bytes after it", packed("gzip", Buffer.concat([gzip, Buffer.from("<!-- cached -->")]))],
    ["gzip with a wrong checksum", packed("gzip", Buffer.from(gzip).fill(0, gzip.length - 8))],
    ["an encoding that is none", packed("utf-8", PAGE)],
  ])("is read: %s", async ([, reply]) => {
    expect(await checkPage({ "/": reply })).toMatchObject({ state: "done", reasons: { "/gone": "not-found" } });
  });

  test.for([
    ["half a gzip", packed("gzip", gzip.subarray(0, 30))],
    ["a packing that is not named", file("text/html", gzip)],
    ["nothing", status(200)],
  ])("never passes for one without links: %s", async ([, reply]) => {
    expect(await checkPage({ "/": reply })).toMatchObject({ state: "failed" });
  });
});

describe.concurrent("the checked page", () => {
  test("is the one that a stub forwards to", async () => {
    const { site, links, reasons } = await checkPage({ "/": stub("/en/"), "/en/": linksTo("gone") });
    expect([links[0].sources[0].page, reasons]).toEqual([site.url("/en/"), { "/en/gone": "not-found" }]);
  });

  test("is the stub itself when that leads nowhere", async () => {
    expect(await checkPage({ "/": stub("/gone") })).toMatchObject({ state: "done", reasons: { "/gone": "not-found" } });
  });

  test.for([
    ["a redirect to a login", { "/": redirect("/login", 302), "/login": LOGIN }, /login/],
    ["a stub before a login", { "/": stub("/login"), "/login": LOGIN }, /login/],
    ["a login in its place", { "/": LOGIN }, /login/],
    ["a consent form", { "/": html("<form><button>Accept</button></form>", "Before you continue") }, /consent/],
  ])("fails at %s", async ([, routes, cause]) => {
    expect(await checkPage(routes)).toMatchObject({ state: "failed", error: expect.stringMatching(cause) });
  });

  test("may be a login page, when that is what was asked for", async () => {
    expect((await checkPage({ "/login": LOGIN }, "/login")).reasons).toEqual({ "/forgot": "not-found" });
  });

  const rss = "<rss><channel><item><link>/a</link><guid>/no</guid><enclosure url='/gone'/></item></channel></rss>";
  const atom =
    '<feed><entry><link href="/a"/><link rel="edit" href="/no"/><link rel="related" href="/gone"/></entry></feed>';
  test.for([
    ["a sitemap", "/map", file("text/html", `<?xml version="1.0"?><!-- made by a plugin -->${urlset("/a", "/gone")}`)],
    ["a packed sitemap", "/map.xml.gz", file("application/gzip", gzipSync(urlset("/a", "/gone")))],
    ["an index", "/map", file("text/xml", "<sitemapindex><sitemap><loc>/part</loc></sitemap></sitemapindex>")],
    ["an RSS feed", "/feed", file("application/rss+xml", rss)],
    ["an Atom feed", "/feed", file("application/atom+xml", atom)],
    ["a plain list", "/list", ({ host }) => file("text/plain", `https://${host}/a\r\nhttps://${host}/gone`)],
  ])("may be %s", async ([, path, reply]) => {
    const { reasons } = await checkPage(
      { [path]: reply, "/a": html(), "/part": file("text/xml", urlset("/a", "/gone")) },
      path,
    );
    expect(reasons).toEqual({ "/a": "ok", "/gone": "not-found" });
  });

  test("has its Cloudflare mail links skipped", async () => {
    const { site, reasons } = await checkPage({ "/": linksTo("/cdn-cgi/l/email-protection#422a2b") });
    expect([Object.values(reasons), site.requests()]).toEqual([["unsupported"], ["GET /"]]);
  });
});

describe.concurrent("a linked page", () => {
  test("serves two checks that want different parts of it", async () => {
    const site = web.site({
      "/a": { ...html(`<h1 id=first>Log</h1>${PROSE.repeat(20_000)}<p id=last>`), delayMs: 500 },
    });
    const links = await Promise.all(
      ["#first", "#last", "#nowhere"].map((fragment) => checkLink(site.url(`/a${fragment}`))),
    );
    expect(links.map((link) => link.reason)).toEqual(["ok", "ok", "missing-fragment"]);
  });

  test("suggests the section that is nearest to a missing one", async () => {
    const site = web.site({ "/a": html('<h2 id="winter-rates">Rates</h2>') });
    expect(await checkLink(site.url("/a#Winter_Rates"))).toMatchObject({
      reason: "missing-fragment",
      suggestions: [{ kind: "fragment", url: site.url("/a#winter-rates") }],
    });
  });

  test("is blocked behind a login", async () => {
    const site = web.site({ "/a": redirect("/login?next=%2Fa", 302), "/login?next=%2Fa": LOGIN });
    expect(await checkLink(site.url("/a"))).toMatchObject({ verdict: "blocked", reason: "login" });
  });

  test("cannot be judged where a 404 starts an app", async () => {
    const site = web.site({ "/a": status(404, {}, '<script>location.replace("/?p=" + location.pathname)</script>') });
    expect(await checkLink(site.url("/a"))).toMatchObject({ reason: "needs-script" });
  });

  test("on YouTube is asked through oEmbed, also after a redirect", async () => {
    const statuses = { A: 200, B: 401, C: 404 };
    web.sites.set("www.youtube.com", {
      "*": ({ path }) => status(path.startsWith("/oembed") ? statuses[path.at(-1)] : 200),
    });
    const short = web.site({ "/a": redirect(`https://youtu.be/${"C".repeat(11)}`) });
    const urls = [
      `https://youtu.be/${"A".repeat(11)}`,
      `https://www.youtube.com/embed/${"B".repeat(11)}`,
      short.url("/a"),
    ];
    const links = await Promise.all(urls.map(checkLink));
    expect(links.map((link) => link.reason)).toEqual(["ok", "ok", "not-found"]);
  });
});
