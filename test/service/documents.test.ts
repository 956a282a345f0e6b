import { expect, test } from "vitest";
import { watch } from "../support/monitors.ts";
import { sharedService } from "../support/shared-service.ts";

const service = await sharedService();
const { web } = service;
const anchors = (...urls: string[]) => urls.map((url) => `<a href="${url}">link</a>`).join("\n");

async function emptyMonitor(quotas?: { storedLinks: number }) {
  const customer = await service.customer(quotas);
  const monitor = await watch(customer, { urls: [] });
  const at = (id: string) => `${monitor.path}/documents/${encodeURIComponent(id)}`;
  const edit = (body: object) => customer.call("POST", `${monitor.path}/documents`, body);
  return { customer, monitor, at, edit };
}

test.concurrent("a document is watched by its id, with its links and labels and none of its text", async () => {
  const { customer, monitor, at } = await emptyMonitor();
  const site = web.site({});
  const id = "posts/Zürich 100%?";
  const html = '<meta charset="windows-1252"><p>An embargoed sentence.\n<a href="../gone">Fähre</a>';
  await customer.must("PUT", at(id), { url: site.url("/a/b#top"), html, title: " Fer\nries " });
  await monitor.idle();

  const sources = [{ page: site.url("/a/b"), line: 2, element: "a", label: "Fähre", documentId: id }];
  const document = { documentId: id, title: "Fer ries", linkCount: 1, problems: [{ url: site.url("/gone"), sources }] };
  expect(await customer.must("GET", at(id))).toMatchObject(document);
  expect((await customer.must("GET", `${monitor.path}/documents?withProblems=true`)).items).toMatchObject([document]);
  expect(site.requests()).not.toContain("GET /a/b");

  const { sql } = service.object("MONITORS", monitor.id);
  const tables = await sql("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB '_*'");
  const stored = JSON.stringify(await Promise.all(tables.map(({ name }) => sql(`SELECT * FROM ${name}`))));
  expect([stored.includes("Fähre"), stored.includes("embargoed")]).toEqual([true, false]);

  const stranger = await service.customer();
  expect((await stranger.call("GET", at(id))).status).toBe(404);
  await customer.must("DELETE", at(id));
  expect([(await customer.call("GET", at(id))).status, await monitor.links()]).toEqual([404, []]);
});

test.concurrent("a link that moves between documents keeps its history", async () => {
  const { monitor, edit } = await emptyMonitor();
  const site = web.site();
  await edit({ put: [{ id: 1, url: "blog.test/1", html: anchors(site.url()) }] });
  await monitor.idle();
  const { body } = await edit({ put: [{ id: 2, url: "blog.test/2", html: anchors(site.url()) }], remove: [1, 2, 3] });
  await monitor.idle();
  expect(body.items).toMatchObject([{ documentId: "2", linkCount: 1 }]);
  expect(await monitor.links()).toMatchObject([{ history: [{ verdict: "ok" }], sources: [{ documentId: "2" }] }]);
  expect(site.visits()).toHaveLength(1);
});

test.concurrent("an edit that does not fit changes nothing, and a full account can still swap a link", async () => {
  const { monitor, edit } = await emptyMonitor({ storedLinks: 2 });
  const put = (id: string, ...paths: string[]) => ({
    id,
    url: "blog.test",
    html: anchors(...paths.map((path) => `https://${path}.test/`)),
  });
  const urls = async () => (await monitor.links()).map(({ url }) => url);
  expect((await edit({ put: [put("a", "one", "two"), put("b", "three")] })).body.limit).toBe("watched-links");
  const huge = { ...put("b"), html: anchors(...Array.from({ length: 20_001 }, (_, n) => `/${n}`)) };
  expect((await edit({ put: [put("a", "one"), huge] })).body.errors).toMatchObject([{ field: "put[1].html" }]);
  expect(await urls()).toEqual([]);

  await edit({ put: [put("a", "one", "two")] });
  await edit({ put: [put("a", "one", "three")] });
  expect(await urls()).toEqual(["https://one.test/", "https://three.test/"]);
});

test.concurrent("a monitor keeps its metadata until it is replaced", async () => {
  const customer = await service.customer();
  const { created, path } = await watch(customer, { urls: [], metadata: { blog: 7, env: "live" } });
  expect(created.metadata).toEqual({ blog: "7", env: "live" });
  expect((await customer.must("PATCH", path, { name: "Blog" })).metadata).toEqual(created.metadata);
  expect((await customer.must("PATCH", path, { metadata: { env: "test" } })).metadata).toEqual({ env: "test" });
  for (const metadata of [{ a: {} }, { a: "x".repeat(501) }, { ["k".repeat(41)]: "" }, []]) {
    expect((await customer.call("PATCH", path, { metadata })).body.errors[0].field).toContain("metadata");
  }
});
