import { describe, expect, test } from "vitest";
import { POLITENESS } from "../../src/rules/limits.ts";
import { until } from "../support/client.ts";
import { pathsAt } from "../support/own-service.ts";
import { sharedService } from "../support/shared-service.ts";
import { gapsOf, prove } from "../support/sites.ts";
import { file, html, linksTo, type Route, status } from "../support/web.ts";

const service = await sharedService();
const { web } = service;
const customer = await service.customer();
const CONTENT = { depth: "content" };

/** Fails like this for `ms` from its first request. */
function downFor(ms: number, failure: Route): Route {
  let since: number;
  return ({ at }) => {
    since ??= at;
    return at - since < ms ? failure : html();
  };
}

describe.concurrent("a site in trouble", { timeout: 180_000 }, () => {
  test("that keeps answering 429 gets longer and longer pauses, and then peace", async () => {
    const site = web.site({ "*": () => (site.visits().length < 3 ? html() : status(429)) });
    const { counts } = await customer.finish(await customer.start({ urls: pathsAt(site, 500), ...CONTENT }), 150);
    expect(counts).toMatchObject({ ok: 2, blocked: 498 });
    const pauses = gapsOf(site.visits().slice(2));
    expect(pauses.map((ms, n) => ms >= POLITENESS.backoffsMs[n])).toEqual([true, true, true, true]);
  });

  test("that was down when a long list began has all its links tried again", async () => {
    const site = web.site({ "*": downFor(15_000, { fault: "drop" }) });
    const { counts } = await customer.finish(await customer.start({ urls: pathsAt(site, 36), ...CONTENT }), 170);
    expect(counts.ok).toBe(36);
  });

  test("early in a check that runs on: a passing 500 is no broken link, and a lasting one costs few requests", async () => {
    const passing = web.site({ "*": downFor(20_000, status(500)) });
    const lasting = web.site({ "*": status(500) });
    const urls = [...pathsAt(passing, 4), ...pathsAt(lasting, 6), ...pathsAt(web.site(), 200)];
    const id = await customer.start({ urls, ...CONTENT });
    const linksAt = async ({ host }) => (await customer.links(id)).filter(({ url }) => url.includes(`//${host}`));
    await until(async () => (await linksAt(passing)).length + (await linksAt(lasting)).length === 10, 150);
    await customer.must("POST", `/v1/checks/${id}/cancel`);
    expect((await linksAt(passing)).map((link) => link.reason)).toEqual(Array(4).fill("ok"));
    expect((await linksAt(lasting)).map((link) => link.reason)).toEqual(Array(6).fill("server-error"));
    expect(lasting.visits()).toHaveLength(2 * (6 + 2));
  });

  test("early in a crawl: the page is read after all, with its links", async () => {
    const slow = pathsAt(web.site(), 55);
    const late = downFor(10_000, status(503));
    const site = web.site({
      "/": linksTo("/late", ...slow),
      "/late": (visit) => ((late as any)(visit).status ? status(503) : linksTo("/behind")),
      "/behind": html(),
    });
    await prove(customer, site);
    const { reasons } = await customer.finish(await customer.start({ site: site.url(), ...CONTENT }), 170);
    expect([reasons[site.url("/late")], reasons[site.url("/behind")]]).toEqual(["ok", "ok"]);
  });

  test("does not hold up a short check, and a cancelled one keeps the failure", async () => {
    const site = web.site({ "*": status(500) });
    expect(await customer.checkOne(site.url("/short"), CONTENT)).toMatchObject({ reason: "server-error" });
    expect(site.visits()).toHaveLength(2);

    const other = web.site();
    const id = await customer.start({ urls: [site.url("/long"), ...pathsAt(other, 100)], ...CONTENT });
    await until(() => site.visits().length === 4 && other.visits().at(-1).at > site.visits()[3].at + 2000);
    await customer.must("POST", `/v1/checks/${id}/cancel`);
    expect((await customer.finish(id)).reasons[site.url("/long")]).toBe("server-error");
  });

  test("at one https address still has its other links upgraded", async () => {
    const site = web.site({
      "/a": ({ url }) => (url.startsWith("https") ? { fault: "drop" } : html()),
      "/b": html(),
    });
    const { links } = await customer.check({ urls: ["/a", "/b"].map(site.url), suggest: ["https"] });
    expect(links.map((link) => link.suggestions.map(({ url }) => url))).toEqual([[], [`https://${site.host}/b`]]);
  });

  test("has an archive copy, even when the Archive takes longer than a site may", async () => {
    const url = web.site({}).url("/gone");
    const rows = [
      ["timestamp", "original", "statuscode"],
      ["20190328120000", url, "200"],
    ];
    const reply = { ...file("application/json", JSON.stringify(rows)), delayMs: POLITENESS.headersTimeoutMs + 5000 };
    const archive = web.site({ "*": reply }, { host: "web.archive.org" });
    const { suggestions } = await customer.checkOne(url, { suggest: ["archive"] });
    expect(suggestions).toMatchObject([{ url: `https://web.archive.org/web/20190328120000/${url}` }]);
    expect(archive.visits()).toHaveLength(1);
  });
});
