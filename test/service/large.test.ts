import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../src/rules/limits.ts";
import { sharedService } from "../support/shared-service.ts";
import { file, html, linksTo, redirect } from "../support/web.ts";

// The service fails this file if any of it goes beyond a limit of Cloudflare's.
const service = await sharedService();
const { web } = service;
const ada = await service.customer({ dailyLinks: 1_000_000 });
const PROSE = "<p>The tide came in, and went out again.</p>\n".repeat(1000);
const FIRST = '<a href="mailto:first@post.test">first</a>';
const checkPage = async (reply) => ada.ended(await ada.start({ page: web.site({ "/": reply }).url() }), 200);
const mailtos = (count, padding = "") => Array.from({ length: count }, (_, n) => `mailto:${n}${padding}@post.test`);

describe.concurrent("a body that has no reasonable end", { timeout: 240_000 }, () => {
  const start = { headers: { "content-type": "text/html" }, body: FIRST };
  test.for([
    ["is endless", { ...start, endless: { chunk: PROSE.repeat(20), everyMs: 1 } }, /page-(size|time)/],
    ["drips", { ...start, endless: { chunk: " ", everyMs: 200 } }, /page-time/],
    [
      "unpacks to 1 GB",
      {
        headers: { ...start.headers, "content-encoding": "gzip" },
        body: gzipSync(Buffer.concat([Buffer.from(FIRST), Buffer.alloc(2 ** 30, " ")]), { level: 1 }),
      },
      /page-(size|time)/,
    ],
  ])("and %s is cut short, with the links so far", async ([, reply, limit]) => {
    const { state, counts, cutShort } = await checkPage(reply);
    expect([state, counts.total, cutShort.limit]).toEqual(["done", 1, expect.stringMatching(limit)]);
  });

  test.for(["status", "content"])("does not hold up a link at depth %s", async (depth) => {
    const download = { ...file("video/mp4"), endless: { chunk: "x".repeat(1000), everyMs: 10 } };
    const site = web.site({ "*": ({ method }) => (method === "HEAD" ? { status: 405 } : download) });
    expect(await ada.checkOne(site.url("/film"), { depth })).toMatchObject({ verdict: "ok" });
  });
});

describe("within Cloudflare's limits", { timeout: 240_000 }, () => {
  test("a page of 15 MB is read to its end", async () => {
    const body = PROSE.repeat(Math.floor((LIMITS.pageBytes - 1000) / PROSE.length)) + FIRST;
    expect(await checkPage(html(body))).toMatchObject({ counts: { total: 1 }, cutShort: null });
  });

  test("a page of too many links keeps 20,000, and says so", async () => {
    const { counts, cutShort } = await checkPage(linksTo(...mailtos(20_100)));
    expect([counts.skipped, cutShort.limit]).toEqual([20_000, "link-count"]);
  });

  test("a list of the longest addresses is checked", async () => {
    const { counts } = await ada.ended(await ada.start({ urls: mailtos(500, "x".repeat(8000)) }));
    expect(counts.skipped).toBe(500);
  });

  test("one address with thousands of fragments takes few requests", async () => {
    const site = web.site();
    const urls = Array.from({ length: 3000 }, (_, n) => site.url(`/a#${n}`));
    expect((await ada.ended(await ada.start({ urls, depth: "status" }))).counts.ok).toBe(3000);
    expect(site.requests()).toEqual(["HEAD /a"]);
  });

  test("a link keeps 100 sources and their count", async () => {
    const { links } = await ada.check({ page: web.site({ "/": html(`${FIRST}\n`.repeat(5000)) }).url() });
    expect([links[0].sources.length, links[0].sourceCount]).toEqual([100, 5000]);
  });

  test("a result of 20 long redirects fits 32 KB", async () => {
    const path = `/${"x".repeat(8000)}`;
    let next = web.site().url(path);
    for (let hop = 0; hop < 20; hop++) next = web.site({ "*": redirect(next) }).url(path);
    const { id, links } = await ada.check({ urls: [next] });
    expect([links[0].verdict, links[0].redirects.length]).toEqual(["ok", 20]);
    const [{ bytes }] = await service.object("CHECKS", id).sql("SELECT length(result) AS bytes FROM links");
    expect(bytes).toBeLessThan(32 * 1024);
  });
});
