import { describe, expect, test } from "vitest";
import { DAY_MS } from "../../src/rules/limits.ts";
import { until } from "../support/client.ts";
import { sleep } from "../support/service.ts";
import { sharedService } from "../support/shared-service.ts";
import { prove } from "../support/sites.ts";
import { html, linksTo, redirect } from "../support/web.ts";

const service = await sharedService();
const { web } = service;
const [ada, ben] = await Promise.all([service.customer(), service.customer()]);
const FILE = "/.well-known/doorknock.txt";
const claim = (customer, host) => customer.must("POST", "/v1/sites", { host });
const verify = (customer, { id }, method) => customer.call("POST", `/v1/sites/${id}/verify`, { method });
const tag = (token) => `<meta name="doorknock-verification" content="${token}">`;
const mayCrawl = async (customer, url) => (await customer.call("POST", "/v1/checks", { site: url })).status === 202;

describe.concurrent("a proof", () => {
  test("is claimed as a host is typed, with instructions that hold the token", async () => {
    const site = await claim(ada, " HTTPS://Typed.test/about ");
    expect(site).toMatchObject({ host: "typed.test", state: "claimed" });
    for (const method of ["dns", "meta", "file"]) expect(site.instructions[method]).toContain(site.token);
    expect((await claim(ada, "typed.test")).id).toBe(site.id);
    expect((await ada.call("POST", "/v1/sites", { host: "co.uk" })).status).toBe(400);
  });

  test("by DNS covers subdomains, and makes no request", async () => {
    const [apex, docs] = [web.site({}, { host: "harbour.test" }), web.site(undefined, { host: "docs.harbour.test" })];
    const site = await claim(ada, apex.host);
    expect((await verify(ada, site, "dns")).body.detail).toContain("no TXT record");
    web.dns.set("_doorknock.harbour.test", { TXT: [`doorknock-verification=${site.token}`] });
    expect((await verify(ada, site, "dns")).body).toMatchObject({ state: "proven", covers: [".harbour.test"] });
    expect([await mayCrawl(ada, docs.url()), await mayCrawl(ben, docs.url())]).toEqual([true, false]);
    expect(apex.visits()).toEqual([]);
  });

  test("by file covers no subdomain, and may be saved with a BOM and CRLF", async () => {
    const own = web.site();
    const site = await claim(ada, own.host);
    own.routes[FILE] = { body: `\uFEFF${site.token}\r\n` };
    expect((await verify(ada, site, " File")).status).toBe(200);
    expect(await mayCrawl(ada, `http://docs.${own.host}/`)).toBe(false);
  });

  test("by meta tag follows the apex to www, and covers both", async () => {
    const apex = web.site({ "*": redirect("https://www.pier.test/") }, { host: "pier.test" });
    const site = await claim(ada, apex.host);
    web.site({ "/": html("", "Pier", tag(site.token)) }, { host: "www.pier.test" });
    expect((await verify(ada, site, "meta")).body.covers).toEqual(["pier.test", "www.pier.test"]);
  });

  test("is not a tag in the body", async () => {
    const own = web.site({});
    const site = await claim(ada, own.host);
    own.routes["/"] = html(tag(site.token));
    expect((await verify(ada, site, "meta")).body.detail).toContain("in its head");
    expect(await mayCrawl(ada, own.url())).toBe(false);
  });

  test("is not a token on another site, which is not even asked", async () => {
    const other = web.site({});
    const site = await claim(ada, web.site({ "*": redirect(other.url(FILE)) }).host);
    other.routes[FILE] = { body: site.token };
    expect((await verify(ada, site, "file")).body.detail).toContain(`redirects to ${other.url(FILE)}`);
    expect(other.visits()).toEqual([]);
  });

  test("belongs to one account", async () => {
    const own = web.site({});
    const proven = await prove(ada, own);
    expect((await verify(ben, await claim(ben, own.host), "file")).body.detail).toContain("another token");
    expect((await verify(ben, proven, "file")).status).toBe(404);
  });
});

test("cron renews a proof, warns when its token is gone, and stops a running crawl when it lapses", async () => {
  const customer = await service.customer();
  const kept = web.site({});
  const lost = web.site({ "/": linksTo(...Array.from({ length: 300 }, (_, n) => `/${n}`)) });
  const [keptSite, lostSite] = await Promise.all([prove(customer, kept), prove(customer, lost)]);
  const read = ({ id }) => customer.must("GET", `/v1/sites/${id}`);
  delete lost.routes[FILE];
  await until(async () => (await service.sql("SELECT 1 FROM checks WHERE state = 'running'")).length === 0);

  // The skip would otherwise cut short the second that follows each proof.
  await sleep(1100);
  await service.skip(8 * DAY_MS);
  await service.cron();
  await until(async () => (await read(lostSite)).state === "lapsing");
  await until(async () => (await read(keptSite)).provenUntil > keptSite.provenUntil);
  expect((await read(lostSite)).failure).toContain("404");

  const id = await customer.start({ site: lost.url() });
  await until(() => lost.requests().includes("GET /1"));
  await service.sql("UPDATE sites SET proven_until = 1, renew_at = 1 WHERE id = ?", lostSite.id);
  await service.cron();
  expect(await customer.ended(id)).toMatchObject({ state: "failed", error: expect.stringContaining("lapsed") });
  expect((await read(lostSite)).state).toBe("lapsed");
  expect(await mayCrawl(customer, lost.url())).toBe(false);
});
