import { describe, expect, test } from "vitest";
import { until } from "../support/client.ts";
import { sleep } from "../support/service.ts";
import { sharedService } from "../support/shared-service.ts";
import { gapsOf } from "../support/sites.ts";
import { byMethod, html, inTurn, linksTo, redirect, status } from "../support/web.ts";

const service = await sharedService();
const { web } = service;
const [ada, ben] = [(await service.customer()).at("status"), (await service.customer()).at("status")];
const paths = (count) => Array.from({ length: count }, (_, n) => `/${n}`);

describe.concurrent("one request a second", () => {
  test("holds over customers, spellings of the host, fallbacks and hops from elsewhere", async () => {
    const site = web.site({ "/fallback": byMethod(status(405), html()), "*": html() });
    const other = web.site({ "/": redirect(site.url("/hop")) });
    const spellings = [`https://${site.host}/1`, `http://${site.host.toUpperCase()}./2`, `http://${site.host}:8080/3`];
    await Promise.all([ada.check({ urls: spellings }), ben.check({ urls: [site.url("/fallback"), other.url()] })]);
    expect(site.visits()).toHaveLength(6);
    expect(Math.min(...gapsOf(site.visits()))).toBeGreaterThanOrEqual(1000);
  });

  test("counts from the answer, and holds from one check to the next", async () => {
    const site = web.site({ "*": { ...html(), delayMs: 400 } });
    await ada.checkOne(site.url("/1"));
    await ben.checkOne(site.url("/2"));
    expect(gapsOf(site.visits())[0]).toBeGreaterThanOrEqual(1400);
  });

  test("a domain's hosts get ten a second between them", async () => {
    const sites = paths(35).map((_, n) => web.site(undefined, { host: `blog${n}.platform.test` }));
    const { counts } = await ada.check({ urls: sites.map((site) => site.url()) });
    const times = sites.flatMap((site) => site.visits().map(({ at }) => at)).sort((a, b) => a - b);
    expect(counts.ok).toBe(35);
    expect(Math.min(...times.slice(10).map((at, index) => at - times[index]))).toBeGreaterThanOrEqual(1000);
  });

  test.for([
    ["seconds", () => ({ "retry-after": "3" })],
    [
      "a date by a clock that is off",
      () => ({ date: "Mon, 01 Jan 2001 00:00:00 GMT", "retry-after": "Mon, 01 Jan 2001 00:00:03 GMT" }),
    ],
  ])("Retry-After in %s quiets the whole host", async ([, headers]) => {
    const site = web.site({ "*": inTurn(status(503, headers()), html()) });
    expect((await ada.check({ urls: paths(2).map(site.url) })).counts.ok).toBe(2);
    expect(gapsOf(site.visits())[0]).toBeGreaterThanOrEqual(3000);
  });

  test("a long Retry-After blocks the waiting links now, and later checks too", async () => {
    const site = web.site({ "*": status(429, { "retry-after": "86400" }) });
    const { reasons } = await ada.check({ urls: paths(5).map(site.url) });
    expect(new Set(Object.values(reasons))).toEqual(new Set(["rate-limited"]));
    // Long enough for workerd to evict the gate, which must remember.
    await sleep(12_000);
    const later = await ben.checkOne(site.url("/later"));
    expect(Date.parse(/until (\S+)\./.exec(later.evidence)[1]) - Date.now()).toBeLessThan(3_600_000);
    expect(site.visits()).toHaveLength(1);
  });

  test("a short check takes its turn within a long one", async () => {
    const site = web.site();
    const long = await ada.start({ urls: paths(500).map(site.url) });
    await until(() => site.visits().length > 0);
    await ben.checkOne(site.url("/short"));
    await ada.must("POST", `/v1/checks/${long}/cancel`);
    expect(site.requests().indexOf("HEAD /short")).toBeLessThan(15);
  });
});

describe.concurrent("what is sent", () => {
  test("is one honest name, and nothing of the requester's or the site's", async () => {
    const site = web.site({ "/a": status(302, { location: "/b", "set-cookie": "seen=1" }), "/b": status(404) });
    const headers = { cookie: "visitor=1", "cf-connecting-ip": "203.0.113.9", referer: "https://intranet.test/" };
    const { id } = await ada.must(
      "POST",
      "/v1/checks",
      { urls: [`http://ada:secret@${site.host}/a`], depth: "status" },
      headers,
    );
    await ada.finish(id);
    expect(site.requests()).toEqual(["HEAD /a", "HEAD /b", "GET /a", "GET /b"]);
    for (const { headers: sent, url } of site.visits()) {
      expect(sent["user-agent"]).toMatch(new RegExp(`^Doorknock/[\\d.]+ \\(\\+${service.url}/bot\\)$`));
      expect(Object.keys(sent).sort()).toEqual([
        "accept",
        "accept-encoding",
        "accept-language",
        "cache-control",
        "pragma",
        "user-agent",
      ]);
      expect(url).not.toContain("secret");
    }
  });

  test("is only what was linked to", async () => {
    const linked = web.site({ "*": linksTo("/deeper") });
    await ada.check({ page: web.site({ "/": linksTo(linked.url("/a")) }).url(), depth: "content" });
    expect(linked.requests()).toEqual(["GET /a"]);
  });

  test("stops short of 5,000 a day for one account at one host", async () => {
    const site = web.site();
    const day = Math.floor((await service.now()) / 86_400_000);
    const cy = await service.customer();
    // One request each to many hosts is written as one row, and must count here too.
    await cy.check({ urls: [site.url(), ...paths(30).map(() => web.site().url())] });
    const spent = () => service.sql("SELECT host, requests FROM host_spending WHERE account = ?", cy.id);
    const own = (await spent()).filter(({ host }) => host === site.host || host === "*");
    expect(own.length).toBeGreaterThan(0);
    for (const [host, requests] of [
      ["*", 800],
      [site.host, 4098],
    ]) {
      await service.sql("INSERT OR REPLACE INTO host_spending VALUES (?, ?, ?, ?)", day, cy.id, host, requests);
    }
    const { counts, links } = await cy.check({ urls: paths(60).map(site.url) });
    expect(counts.ok).toBeGreaterThanOrEqual(2);
    expect(counts.skipped).toBeGreaterThan(0);
    expect(links.find((link) => link.verdict === "skipped").reason).toBe("over-limit");
    expect(await ben.checkOne(site.url("/ben"))).toMatchObject({ verdict: "ok" });
  });
});

describe.concurrent("no private address is requested", () => {
  const hosts = [
    "127.0.0.1",
    "2130706433",
    "0x7f.1",
    "10.1.2.3",
    "[::1]",
    "[::ffff:10.0.0.1]",
    "localhost",
    "app.localhost.",
    "printer.local",
    "intranet",
  ];

  test("in a list, as the page, or at the end of a redirect", async () => {
    const urls = hosts.map((host, n) => `http://${host}/${n}`);
    const hops = urls.map((url) => web.site({ "/a": redirect(url) }).url("/a"));
    const { links } = await ada.check({ urls: [...urls, ...hops] });
    expect(links.map((link) => link.reason)).toEqual(Array(20).fill("private-address"));
    expect(await ada.check({ page: urls[0] })).toMatchObject({
      state: "failed",
      error: expect.stringContaining("private"),
    });
    expect(web.log.filter(({ host }) => !host.endsWith(".test"))).toEqual([]);
  });

  test.for([{ A: ["192.168.1.4"] }, { A: ["93.184.215.14", "10.0.0.1"] }, { AAAA: ["fd00::1"] }])(
    "by the DNS answer %j",
    async (dns) => {
      const site = web.site(undefined, { dns });
      const hop = web.site({ "/a": redirect(site.url()) });
      const { links } = await ada.check({ urls: [site.url(), hop.url("/a")] });
      expect(links.map((link) => link.reason)).toEqual(["private-address", "private-address"]);
      expect(site.visits()).toEqual([]);
    },
  );
});

test("no page content is kept, in any file or log", async () => {
  const linked = web.site({
    "/a": html('<p id="MARMALADE">MARMALADE</p>', "MARMALADE"),
    "/b": status(404, {}, "MARMALADE"),
  });
  const page = web.site({
    "/": html(`<p>MARMALADE</p><a href="${linked.url("/a#x")}">QUINCE</a><a href="${linked.url("/b")}">b</a>`),
  });
  await ada.check({ page: page.url(), depth: "content" });
  const stored = await service.everythingKept();
  expect(stored.includes("QUINCE")).toBe(true);
  expect(stored.includes("MARMALADE")).toBe(false);
});
