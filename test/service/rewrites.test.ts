import { beforeAll, expect, test } from "vitest";
import { PATTERNS_AN_ACCOUNT } from "../../src/repairs/patterns.ts";
import type { Client } from "../support/client.ts";
import { outcome, prove } from "../support/repairs.ts";
import { sharedService } from "../support/shared-service.ts";
import { html, type Routes } from "../support/web.ts";

const service = await sharedService();
let reader: Client;
beforeAll(async () => {
  reader = await service.customer();
});

const rewritten = async (url: string, terms = {}) =>
  outcome(await reader.checkOne(url, { suggest: ["rewritten"], ...terms }), "rewritten");

async function ownedSite(routes: Routes = { "/new/a": html() }) {
  const site = service.web.site(routes);
  const owner = await service.customer();
  await prove(service, owner, site.host);
  const add = (from: string, to: string) =>
    owner.must("POST", "/v1/rewrites", { from: site.host + from, to: site.host + to });
  return { site, owner, add, pattern: await add("/old/*", "/new/$1") };
}

test.concurrent("an owner's pattern serves another customer, once the new address has checked ok", async () => {
  const { site } = await ownedSite({
    "/new/a": html('<h2 id="part">Tides</h2>'),
    "/old/alive": html(),
    "/new/alive": html(),
  });
  const urls = ["/old/a#part", "/old/alive", "/old/b", "/other"].map(site.url);
  const { links } = await reader.check({ urls, suggest: ["rewritten"] });
  const found = links.map((link: any) => outcome(link, "rewritten"));
  expect(found).toEqual([site.url("/new/a#part"), undefined, "rewrite-fails", undefined]);
  expect(site.requests()).not.toContain("GET /new/alive");
});

test.concurrent("a rewritten address is requested only for a check that asks for a repair and allows it", async () => {
  const { site } = await ownedSite();
  expect(await rewritten(site.url("/old/a"), { suggest: [] })).toBeUndefined();
  expect(await rewritten(site.url("/old/a"), { exclude: ["/new/"] })).toBe("not-requested");
  expect(site.requests()).not.toContain("GET /new/a");
  expect(await rewritten(site.url("/old/a"), { suggest: ["https"] })).toBe(site.url("/new/a"));
});

test.concurrent("the new address is checked at the check's depth", async () => {
  const { site } = await ownedSite({ "/new/a": html("<h1>Page not found</h1>", "404 Not Found") });
  expect(await rewritten(site.url("/old/a"), { depth: "content" })).toBe("rewrite-fails");
});

test.concurrent("the pattern that spells out the most goes first, and the next is tried if it fails", async () => {
  const { site, add } = await ownedSite({ "/new/docs/a": html(), "/manual/a": html(), "/new/docs/b": html() });
  await add("/old/docs/*", "/manual/$1");
  expect(await rewritten(site.url("/old/docs/a"))).toBe(site.url("/manual/a"));
  expect(await rewritten(site.url("/old/docs/b"))).toBe(site.url("/new/docs/b"));
});

test.concurrent.for([
  ["its proof", "UPDATE sites SET proven_until = 1 WHERE account_id = ?"],
  ["its account", "UPDATE accounts SET is_suspended = 1 WHERE id = ?"],
])("a pattern lapses with %s", async ([, lapse]) => {
  const { site, owner, pattern } = await ownedSite();
  await service.sql(lapse as string, owner.id);
  expect(await rewritten(site.url("/old/a"))).toBeUndefined();
  const { items } = await service.admin.must("GET", "/admin/rewrites");
  expect(items).toContainEqual({ ...pattern, active: false });
});

test.concurrent("the operator needs no proof, so a domain that has lapsed can have patterns", async () => {
  const site = service.web.site();
  const { id } = await service.admin.must("POST", "/admin/rewrites", { from: " Lapsed.TEST/* ", to: site.url("/$1") });
  expect(await rewritten("https://lapsed.test./a?b=c")).toBe(site.url("/a?b=c"));
  await service.admin.must("DELETE", `/admin/rewrites/${id}`);
  expect(await rewritten("https://lapsed.test/a")).toBeUndefined();
});

test.concurrent("patterns are their owner's to list, change and remove", async () => {
  const { site, owner, add, pattern } = await ownedSite();
  const changed = await add("/old/*", "/newer/$1");
  expect(changed).toEqual({ ...pattern, to: `${site.host}/newer/$1` });
  await add("/older/*", "/new/$1");
  const first = await owner.must("GET", "/v1/rewrites?limit=1");
  const second = await owner.must("GET", `/v1/rewrites?limit=1&cursor=${first.next}`);
  expect([...first.items, ...second.items]).toContainEqual(changed);
  expect(second.next).toBeNull();

  expect((await reader.call("POST", "/v1/rewrites", { from: pattern.from, to: pattern.to })).status).toBe(403);
  expect((await reader.must("GET", "/v1/rewrites")).items).toEqual([]);
  expect((await reader.call("DELETE", `/v1/rewrites/${pattern.id}`)).status).toBe(404);
  expect((await owner.call("DELETE", `/v1/rewrites/${pattern.id}`)).status).toBe(204);
});

test.concurrent("a faulty pattern, or one too many, is refused with its cause", async () => {
  const { site, owner } = await ownedSite();
  const post = (from: string, to: string) => owner.call("POST", "/v1/rewrites", { from, to });
  expect((await post("/old/*", site.url())).body).toMatchObject({ status: 400, errors: [{ field: "from" }] });
  expect((await post(site.url("/*"), site.url("/$2"))).body).toMatchObject({ status: 400, errors: [{ field: "to" }] });
  await service.sql(
    "INSERT INTO rewrites SELECT 'rwr_' || key, ?, 'zz.test', 'zz.test/' || key, 'zz.test', 0 FROM json_each(?)",
    owner.id,
    JSON.stringify(Array(PATTERNS_AN_ACCOUNT - 1).fill(0)),
  );
  expect((await post(site.url("/more"), site.url())).status).toBe(429);
  expect((await post(`${site.host}/old/*`, site.url())).status).toBe(201);
});
