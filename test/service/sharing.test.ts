import { describe, expect, test } from "vitest";
import { until } from "../support/client.ts";
import { sharedService } from "../support/shared-service.ts";
import { prove } from "../support/sites.ts";
import { html, linksTo, redirect, status } from "../support/web.ts";

const service = await sharedService();
const { web } = service;
const [ada, ben] = [(await service.customer()).at("status"), (await service.customer()).at("status")];

describe.concurrent("an answer", () => {
  test("that is ok serves other customers, for any fragment, until maxAge", async () => {
    const site = web.site({ "/a": redirect("/b"), "/b": html() });
    const first = await ada.checkOne(site.url("/a#one"));
    const second = await ben.checkOne(site.url("/a#two"));
    expect(first.cached).toBe(false);
    expect(second).toMatchObject({ cached: true, checkedAt: first.checkedAt, finalUrl: site.url("/b#two") });
    expect(site.visits()).toHaveLength(2);
    expect(await ben.checkOne(site.url("/a"), { maxAge: 0 })).toMatchObject({ cached: false });
    expect(site.visits()).toHaveLength(4);
  });

  test("that is a failure is never used again", async () => {
    const site = web.site({});
    await ada.checkOne(site.url("/a"));
    site.routes["/a"] = html();
    expect(await ada.checkOne(site.url("/a"))).toMatchObject({ verdict: "ok", cached: false });
  });

  test("is forgotten once somebody finds the link broken", async () => {
    const site = web.site();
    await ada.checkOne(site.url("/a"));
    site.routes["/a"] = status(404);
    await ada.checkOne(site.url("/a"), { maxAge: 0 });
    expect(await ben.checkOne(site.url("/a"))).toMatchObject({ verdict: "broken" });
  });

  test("to a HEAD does not stand in for a read page, nor one fragment for another", async () => {
    const site = web.site({ "/a": html('<p id="here">') });
    await ada.checkOne(site.url("/a#gone"));
    await ada.checkOne(site.url("/a#here"), { depth: "content" });
    expect(await ben.checkOne(site.url("/a#gone"), { depth: "content" })).toMatchObject({ reason: "missing-fragment" });
    expect(await ben.checkOne(site.url("/a#here"), { depth: "content" })).toMatchObject({ cached: true });
  });

  test.for(["/b?token=1", "/hop"])("with a query in any hop stays with its customer: %s", async (path) => {
    const site = web.site({ "/hop": redirect("/b?token=1"), "*": html() });
    await ada.checkOne(site.url(path));
    expect(await ada.checkOne(site.url(path))).toMatchObject({ cached: true });
    expect(await ben.checkOne(site.url(path))).toMatchObject({ cached: false });
  });

  test("is not used on the checked page's own host", async () => {
    const site = web.site({ "/": linksTo("/a"), "/a": html() });
    await ben.checkOne(site.url("/a"));
    site.routes["/a"] = status(404);
    expect((await ada.check({ page: site.url() })).counts.broken).toBe(1);
  });

  test("is not used on a host that the customer has proven", async () => {
    const site = web.site();
    await prove(ada, site);
    await ben.checkOne(site.url("/a"));
    expect(await ada.checkOne(site.url("/a"))).toMatchObject({ cached: false });
  });

  test("is not used when it leads to an excluded address", async () => {
    const site = web.site({ "/a": redirect("/private/b"), "*": html() });
    await ada.checkOne(site.url("/a"));
    expect(await ben.checkOne(site.url("/a"), { exclude: ["/PRIVATE/"] })).toMatchObject({ reason: "excluded" });
    expect(site.requests()).toEqual(["HEAD /a", "HEAD /private/b", "HEAD /a"]);
  });
});

describe.concurrent("checks that wait for one URL", () => {
  /** Starts both checks while the host is busy with another request. */
  async function bothWaiting(site, path) {
    let release;
    site.routes["/busy"] = () => new Promise((resolve) => (release = () => resolve(html())));
    await ada.start({ urls: [site.url("/busy")] });
    await until(() => release);
    const ids = await Promise.all([ada, ben].map((customer) => customer.start({ urls: [site.url(path)], maxAge: 0 })));
    release();
    return Promise.all([ada.finish(ids[0]), ben.finish(ids[1])]);
  }

  test("share its requests", async () => {
    const site = web.site({});
    const checks = await bothWaiting(site, "/gone");
    expect(checks.map(({ counts }) => counts.broken)).toEqual([1, 1]);
    expect(site.requests()).toEqual(["HEAD /busy", "HEAD /gone", "GET /gone"]);
  });

  test.for([
    ["redirect", (to) => redirect(to, 302)],
    ["refresh", (to) => status(200, { refresh: `0; url=${to}` })],
  ])("do not share a %s that may carry a secret", async ([, forward]) => {
    let session = 0;
    const site = web.site({ "/a": () => forward(`/b?session=${++session}`), "*": html() });
    const checks = await bothWaiting(site, "/a");
    expect(new Set(checks.map(({ links }) => links[0].finalUrl)).size).toBe(2);
  });
});
