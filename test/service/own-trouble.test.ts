import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../src/rules/limits.ts";
import { until } from "../support/client.ts";
import { pathsAt, serviceFor } from "../support/own-service.ts";
import { html, linksTo } from "../support/web.ts";

describe.concurrent("our own trouble is no link's result", () => {
  test("when the first resolver turns us away", async (context) => {
    const { web, customer } = await serviceFor(context);
    web.failingResolvers = ["cloudflare-dns.com"];
    const [site, inside] = [web.site(), web.site(undefined, { dns: { A: ["10.0.0.1"] } })];
    const { links } = await customer.check({ urls: [site.url(), inside.url()] });
    expect(links.map((link) => link.reason)).toEqual(["ok", "private-address"]);
  });

  test("when no resolver answers for a while, and only a lasting fault is reported, as ours", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const [passing, lasting] = [1, 2].map(() => web.site(undefined, { dns: "unreachable" }));
    const id = await customer.start({ urls: [passing.url(), lasting.url()] });
    // Both resolvers, four times over.
    await until(() => web.lookups.filter(({ name, type }) => name === passing.host && type === "A").length >= 8);
    web.dns.delete(passing.host);
    await until(async () => (await customer.links(id)).length > 0);
    await service.skip(MINUTE_MS);
    expect((await customer.finish(id)).reasons).toEqual({ [passing.url()]: "ok", [lasting.url()]: "checker-error" });
    expect(lasting.visits()).toEqual([]);
  });

  test("when fetch throws at a limit of ours", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const site = web.site();
    await service.control({ fetchError: "Too many subrequests." });
    const id = await customer.start({ urls: pathsAt(site, 3), depth: "content" });
    await until(() => service.errors().filter(({ event }) => event === "limit-reached").length > 7);
    await service.control({ fetchError: "" });
    expect((await customer.finish(id)).counts.ok).toBe(3);
    expect(site.visits()).toHaveLength(3);
  });

  test("when the domain's gate is lost: an answer is kept, and the next request waits", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const answer = async () => {
      await service.control({ unreachable: "GATES lost.test" });
      return html();
    };
    const site = web.site({ "/0": answer, "/1": html() }, { host: "www.lost.test" });
    const id = await customer.start({ urls: pathsAt(site, 2), depth: "content" });
    await until(() => service.errors().filter(({ event }) => event === "request-failed").length > 2);
    await service.control({ unreachable: "" });
    expect((await customer.finish(id)).counts.ok).toBe(2);
    expect(site.requests()).toEqual(["GET /0", "GET /1"]);
  });

  test("when a page's places would make a report of over 32 MB", async (context) => {
    const { web, customer } = await serviceFor(context);
    const links = Array.from({ length: 5000 }, (_, n) => `mailto:${n}@post.test`);
    const page = web.site({ "*": linksTo(...links) }).url(`/${"long".repeat(2000)}`);
    const { id, counts } = await customer.ended(await customer.start({ page }));
    expect(counts).toMatchObject({ total: 5000, skipped: 5000 });
    const { items } = await customer.must("GET", `/v1/checks/${id}/links?limit=1`);
    expect(items[0].sources).toMatchObject([{ page }]);
    expect(web.log).toHaveLength(1);
  });

  test("when more pages are read at once than the isolate has memory for", async (context) => {
    const { web, customer } = await serviceFor(context);
    const page = html(`${"<p>The tide came in, and went out again.</p>".repeat(70_000)}<a id="end"></a>`);
    const urls = Array.from({ length: 12 }, () => web.site({ "*": page }).url("/a#gone"));
    const { links } = await customer.check({ urls, depth: "content" });
    expect(links.map((link) => link.reason)).toEqual(Array(12).fill("missing-fragment"));
    expect(web.log).toHaveLength(12);
  });
});
