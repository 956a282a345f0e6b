import { expect, test } from "vitest";
import { until } from "../support/client.ts";
import { sharedService } from "../support/shared-service.ts";
import { html, status } from "../support/web.ts";

const service = await sharedService();
const { web } = service;
const ada = await service.customer();
const check = (request: object, wait = 30, headers = {}) =>
  ada.call("POST", `/v1/checks?wait=${wait}`, request, headers);
const mailtos = (count) => Array.from({ length: count }, (_, n) => `mailto:${n}@post.test`);

/** A site that answers only once it is told to. */
function heldSite(code = 200) {
  const { promise, resolve } = Promise.withResolvers<void>();
  return { ...web.site({ "*": () => promise.then(() => (code === 200 ? html() : status(code))) }), answer: resolve };
}

test.concurrent("each entry of a list comes back as it was sent, with its id and no password", async () => {
  const { host } = web.site();
  const urls = [
    { url: ` ${host.toUpperCase()}/a `, id: 7 },
    { url: `https://${host}/a`, id: "post-8" },
    "no address",
    { url: `https://bob:hunter2@${host}/b`, id: null },
    `bob:hunter2@${host}/c`,
    `https:/bob:hunter2@${host}/d`,
    "mailto:Bob@post.test",
  ];
  const { status, body } = await check({ urls, metadata: { post: 7 } });
  expect([status, body.state, body.metadata, body.results.next]).toEqual([200, "done", { post: "7" }, null]);
  const links = await ada.links(body.id);
  expect(Object.fromEntries(links.map(({ url, inputs }) => [url, inputs]))).toEqual({
    [`https://${host}/a`]: [
      { input: ` ${host.toUpperCase()}/a `, id: 7 },
      { input: `https://${host}/a`, id: "post-8" },
    ],
    "no address": [{ input: "no address" }],
    "mailto:Bob@post.test": [{ input: "mailto:Bob@post.test" }],
    ...Object.fromEntries(
      ["b", "c", "d"].map((path) => `https://bob@${host}/${path}`).map((url) => [url, [{ input: url }]]),
    ),
  });
  expect(body.results.items).toEqual(expect.arrayContaining(links));
  expect((await ada.must("GET", "/v1/checks")).items.find(({ id }) => id === body.id).metadata).toEqual({ post: "7" });
});

test.concurrent("one link can have every entry of a full list", async () => {
  const ids = Array.from({ length: 20_000 }, (_, n) => `${n}`.padStart(120, "0"));
  const { body } = await check({ urls: ids.map((id) => ({ url: "mailto:a@post.test", id })) });
  expect(body.results.items.map((link) => link.inputs.map(({ id }) => id))).toEqual([ids]);
});

test.concurrent("the largest list fits together with its inputs", async () => {
  const urls = Array.from({ length: 2100 }, (_, n) => `MAILTO:${n}@post.test?subject=`.padEnd(7980, "x"));
  const { id } = await ada.must("POST", "/v1/checks", { urls });
  expect((await ada.must("GET", `/v1/checks/${id}?wait=30`)).counts.total).toBe(2100);
  const [link] = (await ada.must("GET", `/v1/checks/${id}/links?limit=1`)).items;
  expect(link.inputs).toEqual([{ input: urls[0] }]);
});

test.concurrent("a draft is checked without a request for its own address", async () => {
  const blog = web.site({ "/news/older": html() });
  const url = blog.url("/news/unpublished");
  const text = `<h2 id="tides">Tides</h2>\n<a href="older">Older</a> <img src="/gone.png" alt="Map">
    <a href="#tides">up</a> <a href="#tide">typo</a> <a href="unpublished">self</a>`;
  const request = { document: { url, html: text } };
  const { body } = await check(request, 30, { "idempotency-key": "draft" });
  expect(body).toMatchObject({ kind: "document", target: url, state: "done" });
  const { reasons, link, kind } = await ada.finish(body.id);
  expect([kind, reasons]).toEqual([
    "document",
    {
      [blog.url("/news/older")]: "ok",
      [blog.url("/gone.png")]: "not-found",
      [url]: "ok",
      [`${url}#tides`]: "ok",
      [`${url}#tide`]: "missing-fragment",
    },
  ]);
  expect(link(blog.url("/gone.png")).sources).toEqual([{ page: url, line: 2, element: "img", label: "Map" }]);
  expect(link(`${url}#tide`).suggestions).toEqual([{ kind: "fragment", url: `${url}#tides` }]);
  expect(blog.requests().join()).not.toContain("unpublished");
  expect((await ada.must("GET", `/v1/checks/${body.id}/pages`)).items).toMatchObject([{ url }]);
  expect((await check(request, 0, { "idempotency-key": "draft" })).body.id).toBe(body.id);
  // Nobody else learns from it that the address works.
  expect(await (await service.customer()).checkOne(url)).toMatchObject({ reason: "not-found", cached: false });
});

test.concurrent("a draft with no links is done at once, and one beside a page is refused", async () => {
  const document = { url: "blog.test/empty", html: "" };
  expect((await check({ document })).body).toMatchObject({ state: "done", results: { items: [], next: null } });
  expect((await check({ document, page: "blog.test" })).body.detail).toContain("page, urls, site and document");
});

test.concurrent("a wait is bounded, and following misses no result that sorts before the cursor", async () => {
  const [late, broken] = [heldSite(), heldSite(404)];
  const started = await check({ urls: [late.url(), broken.url(), ...mailtos(1200)] }, 0.5);
  expect([started.status, started.body.state]).toEqual([202, "running"]);
  const path = `/v1/checks/${started.body.id}`;
  const firstBroken = ada.must("GET", `${path}/results?wait=30&verdict=broken`);
  const ended = ada.must("GET", `${path}?wait=30`);

  const { items, next } = started.body.results;
  for (let cursor = next; cursor !== null; ) {
    if (items.length === 1200) broken.answer();
    if (items.length === 1201) late.answer();
    const page = await ada.must("GET", `${path}/results?wait=30&limit=500&cursor=${cursor}`);
    items.push(...page.items);
    cursor = page.next;
  }
  expect(items.map(({ url }) => url).slice(1200)).toEqual([broken.url(), late.url()]);
  expect(new Set(items.map(({ url }) => url)).size).toBe(1202);
  expect((await firstBroken).items).toMatchObject([{ url: broken.url() }]);
  expect((await ended).state).toBe("done");
  expect((await ada.call("GET", `${path}?wait=31`)).body.errors).toMatchObject([{ field: "wait" }]);
});

test.concurrent("whoever waits hears of a cancellation", async () => {
  const id = await ada.start({ urls: [heldSite().url()] });
  const waiting = [ada.must("GET", `/v1/checks/${id}?wait=30`), ada.must("GET", `/v1/checks/${id}/results?wait=30`)];
  await ada.must("POST", `/v1/checks/${id}/cancel`);
  expect(await Promise.all(waiting)).toMatchObject([{ state: "cancelled" }, { items: [], next: null }]);
});

test.concurrent("a restart of the check's object loses no wait and no result", async () => {
  const site = heldSite();
  const id = await ada.start({ urls: [site.url(), "mailto:a@post.test"] });
  const path = `/v1/checks/${id}`;
  const first = await ada.must("GET", `${path}/results?wait=30`);
  const follow = (cursor) => ada.must("GET", `${path}/results?wait=30&cursor=${cursor}`);
  const waiting = Promise.all([follow(first.next), ada.must("GET", `${path}?wait=30`)]);
  await until(() => site.visits().length > 0);
  await ada.must("GET", path);
  await service.object("CHECKS", id).reset();
  site.answer();
  const pages = [first, (await waiting)[0]];
  while (pages.at(-1).next !== null) pages.push(await follow(pages.at(-1).next));
  expect(pages.flatMap(({ items }) => items.map(({ url }) => url))).toEqual(["mailto:a@post.test", site.url()]);
});
