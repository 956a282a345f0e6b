import { describe, expect, test } from "vitest";
import { sharedService } from "../support/shared-service.ts";
import { byMethod, file, html, inTurn, linksTo, redirect, status } from "../support/web.ts";

const service = await sharedService();
const { web } = service;
const customer = (await service.customer()).at("status");

const HEAD = "HEAD /a";
const GET = "GET /a";
const download = { ...file("application/zip"), endless: { chunk: "x".repeat(16_384), everyMs: 20 } };
const refresh = (value) => status(200, { refresh: value });
const metaRefresh = (to) => `<meta http-equiv="Refresh" content="0; url=${to}">`;
const edge = (code, error = code) => status(code, { "retry-after": "120" }, `error code: ${error}`);

describe.concurrent("depth status", () => {
  test.for([
    ["a page", html(), "ok", [HEAD]],
    ["a 404", status(404), "not-found", [HEAD, GET]],
    ["a 410", status(410), "gone", [HEAD, GET]],
    ["HEAD refused", byMethod(status(405), html()), "ok", [HEAD, GET]],
    ["HEAD dropped", byMethod({ fault: "drop" }, html()), "ok", [HEAD, GET]],
    ["HEAD never answered", byMethod({ fault: "hang" }, html()), "ok", [HEAD, GET]],
    ["HEAD alone sent to the home page", byMethod(redirect("/"), html()), "ok", [HEAD, "HEAD /", GET]],
    ["an endless download", byMethod(status(405), download), "ok", [HEAD, GET]],
    ["an endless error", { ...download, status: 404 }, "not-found", [HEAD, GET]],
    ["an error that drips", { status: 404, endless: { chunk: " ", everyMs: 500 } }, "not-found", [HEAD, GET]],
    ["a lasting 500", status(500), "server-error", [HEAD, GET, GET]],
    ["a passing 500", inTurn(status(500), status(500), html()), "ok", [HEAD, GET, GET]],
    ["a lasting 503", status(503), "unavailable", [HEAD, GET, GET]],
    ["a lasting 429", status(429), "rate-limited", [HEAD, GET, GET]],
    ["a 3xx with nowhere to go", status(302), "ok", [HEAD]],
    ["a login", status(401), "login", [HEAD, GET]],
    ["a firewall", status(403), "forbidden", [HEAD, GET]],
    ["a wall that answers 202", status(202, { "x-amzn-waf-action": "challenge" }), "bot-wall", [HEAD, GET]],
    ["a redirect to itself", redirect("/a"), "redirect-loop", [HEAD, GET]],
    ["a cookie gate", status(302, { location: "/a", "set-cookie": "seen=1" }), "needs-cookies", [HEAD, GET]],
    ["a redirect to no address", redirect("http://"), "invalid-url", [HEAD, GET]],
    ["a redirect to an app", redirect("zoommtg://join"), "unsupported", [HEAD]],
    ["a Location sent twice", status(302, { location: ["/b", "/b"] }), "redirected", [HEAD, "HEAD /b"]],
    ["a Location in raw UTF-8", redirect("/caf\xc3\xa9 x"), "redirected", [HEAD, "HEAD /caf%C3%A9%20x"]],
    ["a Location in bytes that the runtime loses", redirect("/caf\xe9"), "ok", [HEAD]],
    ["a Refresh to a page", refresh("0; url=/b"), "redirected", [HEAD, "HEAD /b"]],
    ["a Refresh to none", refresh("2;URL='/c'"), "not-found", [HEAD, "HEAD /c", GET, "GET /c"]],
    ["a Refresh of the page itself", refresh("1; url=/a"), "ok", [HEAD]],
    ["a Refresh when a session ends", refresh("900; url=/c"), "ok", [HEAD]],
    ["a Refresh to an app", refresh("0; url=zoommtg://join"), "ok", [HEAD]],
    ["locally, a refused connection", { fault: "drop" }, "unavailable", [HEAD, GET, GET]],
    ["deployed, a refused connection", edge(521), "unavailable", [HEAD, GET, GET]],
    ["deployed, a timeout", edge(522), "timeout", [HEAD, GET, GET]],
    ["deployed, a failed handshake", edge(525), "bad-certificate", [HEAD, GET, GET]],
    ["deployed, a bad certificate", edge(526), "bad-certificate", [HEAD, GET]],
    ["deployed, no DNS", edge(530, 1016), "no-such-host", [HEAD, GET]],
    ["deployed, a bare IP address", status(403, {}, "error code: 1003"), "unsupported", [HEAD, GET]],
  ])("%s", async ([, reply, reason, requests]) => {
    const site = web.site({ "/a": reply, "/": html(), "/b": html(), "/caf%C3%A9%20x": html() });
    expect(await customer.checkOne(site.url("/a"))).toMatchObject({ reason });
    expect(site.requests()).toEqual(requests);
  });

  test("a chain across hosts is reported hop by hop, and keeps the link's fragment", async () => {
    const to = web.site({ "/caf%C3%A9": html() });
    const from = web.site({ "/a": redirect("b", 302), "/b": redirect(to.url("/caf%C3%A9")) });
    expect(await customer.checkOne(from.url("/a#menu"))).toMatchObject({
      verdict: "ok",
      reason: "redirected",
      status: 200,
      finalUrl: to.url("/caf%C3%A9#menu"),
      redirects: [
        { url: from.url("/a"), status: 302 },
        { url: from.url("/b"), status: 301 },
      ],
    });
  });

  test("twenty redirects are followed, and no more", async () => {
    const chain = (hops) => {
      let next = web.site().url("/end");
      for (let hop = 0; hop < hops; hop++) next = web.site({ "*": redirect(next) }).url("/x");
      return next;
    };
    const [twenty, more] = [chain(20), chain(21)];
    const { reasons } = await customer.check({ urls: [twenty, more] });
    expect(reasons).toEqual({ [twenty]: "redirected", [more]: "redirect-loop" });
  });

  test.for([
    ["a name that does not exist", { status: 3 }, "no-such-host"],
    ["a name with no address", { A: [] }, "no-such-host"],
    ["name servers that fail", { status: 2 }, "unavailable"],
    ["parking name servers", { NS: ["ns1.sedoparking.com."] }, "parked"],
  ])("DNS: %s", async ([, dns, reason]) => {
    const site = web.site(undefined, { dns });
    expect(await customer.checkOne(site.url())).toMatchObject({ reason });
    expect(site.requests()).toEqual([]);
  });

  test("DNS is asked once for a host's links", async () => {
    const site = web.site();
    await customer.check({ urls: ["/1", "/2", "/3"].map(site.url) });
    expect(web.lookups.filter(({ name, type }) => name === site.host && type === "A")).toHaveLength(1);
  });

  test("after three links with no answer, the rest are not asked", async () => {
    const site = web.site({ "*": { fault: "drop" } });
    const { counts, links } = await customer.check({ urls: Array.from({ length: 30 }, (_, n) => site.url(`/${n}`)) });
    expect(counts).toMatchObject({ total: 30, unknown: 30 });
    expect(links.filter((link) => link.evidence?.startsWith("Not asked")).length).toBeGreaterThan(20);
    expect(site.visits().length).toBeLessThan(18);
  });
});

describe.concurrent("depth content", () => {
  test("one GET judges a page and all links into it", async () => {
    const site = web.site({ "/a": html('<h2 id="tides">Tides</h2>') });
    const { reasons } = await customer.check({ urls: ["/a", "/a#tides", "/a#winds"].map(site.url), depth: "content" });
    expect(Object.values(reasons)).toEqual(["ok", "ok", "missing-fragment"]);
    expect(site.requests()).toEqual([GET]);
  });

  test.for([
    ["an error page that answers 200", html("<h1>Page not found</h1>", "Page not found"), "error-page"],
    ["a wall that answers 200", html('<script id="anubis_challenge">{}</script>'), "bot-wall"],
    ["a download", download, "ok"],
    [
      "a page that breaks off before its anchor",
      { ...html(`${"<p>Tides</p>".repeat(500)}<a id="x">`), fault: "break" },
      "ok",
    ],
    ["a redirect that names another fragment", redirect("/b#other"), "redirected"],
    ["a redirect to a page without the fragment", redirect("/b"), "missing-fragment"],
    ["a redirect to a login", redirect("/login"), "login"],
    ["a meta refresh to a page", html("", "Moved", metaRefresh("/b")), "redirected"],
    ["a meta refresh to none", html("", "Moved", metaRefresh("/c")), "not-found"],
    ["a meta refresh in a circle", html("", "Slides", metaRefresh("/back")), "redirected"],
    ["a meta refresh for readers without scripts", html(`<p id="x"><noscript>${metaRefresh("/c")}</noscript>`), "ok"],
    ["an error page that leads on", html("<h1>Page not found</h1>", "404", metaRefresh("/b")), "error-page"],
    ["a page that a script draws", html('<div id="root"></div><script src="/app.js"></script>'), "ok"],
    ["a page that a script forwards", html('<script>location = "/b" + location.hash</script>'), "ok"],
    [
      "a full page with a script",
      html(`${"<p>Tides</p>".repeat(50)}<script src="/a.js"></script>`),
      "missing-fragment",
    ],
    ["a download with no type", { body: Buffer.from("%PDF-1.4\n%\xe2\xe3\n<a", "latin1") }, "ok"],
  ])("%s", async ([, reply, reason]) => {
    const site = web.site({ "/a": reply, "/b": html(), "/login": html(), "/back": refresh("3; url=/a") });
    expect(await customer.checkOne(site.url("/a#x"), { depth: "content" })).toMatchObject({ reason });
  });
});

describe.concurrent("a page", () => {
  test("its links keep where they stand, and those into itself cost no request", async () => {
    const site = web.site({
      "/": html(
        '<h1 id="top-news">News</h1>\n<a href="#top-news">Up</a> <a href="#old">Old</a>\n<img src="/map.png" alt="Map">\n<a href="/map.png">Large</a>',
      ),
    });
    const check = await customer.check({ page: site.url() });
    expect(check.reasons).toEqual({
      [site.url("/#top-news")]: "ok",
      [site.url("/#old")]: "missing-fragment",
      [site.url("/map.png")]: "not-found",
    });
    expect(check.link(site.url("/map.png")).sources).toEqual([
      { page: site.url(), line: 3, element: "img", label: "Map" },
      { page: site.url(), line: 4, element: "a", label: "Large" },
    ]);
    expect(site.requests()).toEqual(["GET /", "HEAD /map.png", "GET /map.png"]);
  });

  test.for([
    ["is missing", status(404), /no such page.*404/],
    ["is no HTML", file("application/pdf"), /not an HTML page/],
    ["is behind a wall", html('<script id="anubis_challenge">{}</script>'), /bot wall/],
    ["breaks off", { ...linksTo("/1", "/2", "/3"), fault: "break" }, /broke in the middle/],
  ])("that %s fails the check with the cause", async ([, reply, error]) => {
    const check = await customer.check({ page: web.site({ "/": reply }).url() });
    expect(check).toMatchObject({ state: "failed", error: expect.stringMatching(error) });
  });

  test("with no links is done", async () => {
    expect(await customer.check({ page: web.site().url() })).toMatchObject({ state: "done", counts: { total: 0 } });
  });
});
