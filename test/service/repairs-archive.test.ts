import { afterAll, beforeAll, expect, test } from "vitest";
import { WAYBACK_HOST } from "../../src/contract/repairs.ts";
import { REMEMBER_MS } from "../../src/repairs/archive.ts";
import { WAYBACK_PACE } from "../../src/repairs/wayback.ts";
import type { Client } from "../support/client.ts";
import { cdx, outcome } from "../support/repairs.ts";
import { type Service, startService } from "../support/service.ts";
import { file, html, inTurn, type Route, status } from "../support/web.ts";

// These tests share the Archive's one gate and move the clock, so they run in turn.
let service: Service;
let customer: Client;
beforeAll(async () => {
  service = await startService();
  customer = await service.customer();
});
afterAll(async () => {
  const errors = service.errors();
  await service.stop();
  expect(errors).toEqual([]);
});

const ARCHIVE = { suggest: ["archive"] };
const copy = (time: string, url: string) => `https://web.archive.org/web/${time}/${url}`;
const copyOf = async (url: string, asker = customer) => outcome(await asker.checkOne(url, ARCHIVE), "archive");

/** Puts a new stand-in in place, and returns the queries that it has had. */
function archive(route: Route) {
  const site = service.web.site({ "*": route }, { host: WAYBACK_HOST });
  const before = site.visits().length;
  return () => site.visits().slice(before);
}

test("the last good capture before the date, else the first after, at the Archive's pace", async () => {
  const [a, b, c] = ["a", "b", "c"].map((name) => `http://lapsed.test/${name}`) as [string, string, string];
  const captures = ["20100101000000 200", "20120101000000 200", "20130101000000 404", "20160101000000 200"];
  const queries = archive(cdx({ [a]: captures, [b]: captures, [c]: captures }));
  const urls = [{ url: `${a}#part`, citedAt: "2014-05-01" }, { url: b, citedAt: "2001-01-01" }, c, `${c}#end`];
  const { links } = await customer.check({ urls, ...ARCHIVE });
  expect(links.map((link: any) => outcome(link, "archive"))).toEqual([
    copy("20120101000000", `${a}#part`),
    copy("20100101000000", b),
    copy("20160101000000", c),
    copy("20160101000000", `${c}#end`),
  ]);
  const times = queries().map((visit) => visit.at);
  expect(times).toHaveLength(4);
  for (const [index, at] of times.slice(1).entries()) {
    expect(at - (times[index] as number)).toBeGreaterThan(WAYBACK_PACE.spacingMs - 2);
  }
});

test("a copy is remembered for everyone, unless its address has a query", async () => {
  const urls = ["http://lapsed.test/open", "http://lapsed.test/open?key=a&b=c%20d"];
  const queries = archive(cdx(Object.fromEntries(urls.map((url) => [url, ["20100101000000 200"]]))));
  for (const asker of [customer, customer, await service.customer()]) {
    const { links } = await asker.check({ urls, ...ARCHIVE });
    expect(links.map((link: any) => outcome(link, "archive"))).toEqual(urls.map((url) => copy("20100101000000", url)));
  }
  expect(queries().map((visit) => new URL(visit.url).searchParams.get("url"))).toEqual([...urls, urls[1]]);
});

test("one empty reply is not believed, and two are, for a while", async () => {
  const [kept, lost] = ["http://lapsed.test/kept", "http://lapsed.test/lost"];
  const queries = archive(inTurn(file("application/json", "[]"), cdx({ [kept]: ["20100101000000 200"] })));
  expect(await copyOf(kept)).toBe(copy("20100101000000", kept));
  expect([await copyOf(lost), await copyOf(lost)]).toEqual(["no-copy", "no-copy"]);
  expect(queries()).toHaveLength(4);

  await service.skip(REMEMBER_MS.noCopy);
  await service.cron();
  expect(await service.sql("SELECT 1 FROM archive_copies WHERE copy IS NULL")).toEqual([]);
});

test("after a 429 the Archive is left alone for a minute, and nothing is remembered", async () => {
  const urls = ["http://lapsed.test/x", "http://lapsed.test/y"] as const;
  const queries = archive(inTurn(status(429), cdx({ [urls[0]]: ["20100101000000 200"] })));
  const { state, links } = await customer.check({ urls, ...ARCHIVE });
  expect([state, ...links.map((link: any) => outcome(link, "archive"))]).toEqual([
    "done",
    "archive-silent",
    "archive-silent",
  ]);
  expect(queries()).toHaveLength(1);
  await service.skip(WAYBACK_PACE.backoffMs);
  expect(await copyOf(urls[0])).toBe(copy("20100101000000", urls[0]));
});

test("an Archive that is out of order is not asked about every link", async () => {
  const queries = archive(html("Temporarily offline"));
  const { links } = await customer.check({ urls: [1, 2, 3, 4, 5].map((n) => `http://lapsed.test/${n}`), ...ARCHIVE });
  expect(links.map((link: any) => outcome(link, "archive"))).toEqual(Array(5).fill("archive-silent"));
  expect(queries()).toHaveLength(3);
});

test("what is private, excluded or not gone is never sent", async () => {
  const queries = archive(cdx({}));
  const site = service.web.site({ "/": html() });
  const wanted = {
    [site.url()]: undefined,
    [site.url("/#nowhere")]: "page-exists",
    "http://me@lapsed.test/": "kept-private",
    "htp://lapsed.test/": "no-address",
  };
  const { links } = await customer.check({ urls: Object.keys(wanted), depth: "content", ...ARCHIVE });
  expect(Object.fromEntries(links.map((link: any) => [link.url, outcome(link, "archive")]))).toEqual(wanted);
  const link = await customer.checkOne(site.url("/gone"), { ...ARCHIVE, exclude: [WAYBACK_HOST] });
  expect(outcome(link, "archive")).toBe("not-requested");
  expect(queries()).toEqual([]);
});

test("a repair that fails through our own fault is not known, and the check is done", async () => {
  await service.sql("ALTER TABLE archive_copies RENAME TO elsewhere");
  const found = await copyOf("http://lapsed.test/fault");
  await service.sql("ALTER TABLE elsewhere RENAME TO archive_copies");
  expect(found).toBe("our-fault");
  expect(service.errors()).toMatchObject([{ event: "repair-failed" }]);
  service.logs.length = 0;
});
