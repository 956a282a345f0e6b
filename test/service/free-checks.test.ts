import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { DAY_MS } from "../../src/rules/limits.ts";
import { type Service, sleep, startService } from "../support/service.ts";
import { html, linksTo, redirect, status } from "../support/web.ts";

let service: Service;
let visitors = 0;

const newVisitor = () => `2001:db8:${(++visitors).toString(16)}::1`;
/** A page with a link, whose check uses up the day. */
const newPage = () => service.web.site({ "/": linksTo("mailto:a@a.test") }).url();
const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, at) => make(at));
const statuses = (replies: { status: number }[]) => replies.map((reply) => reply.status).sort();

function ask(page: string, from = newVisitor(), on = service, more = {}) {
  return on.anyone.call("POST", "/v1/free-checks", { page, ...more }, { "cf-connecting-ip": from });
}

async function check(page: string, from?: string, more = {}) {
  return service.anyone.finish((await ask(page, from, service, more)).body.id);
}

/** Starts the service's day afresh, so that no test runs across midnight. */
async function startAtDawn(vars = {}) {
  const started = await startService({ vars });
  await started.skip(DAY_MS - ((await started.now()) % DAY_MS));
  return started;
}

beforeAll(async () => {
  service = await startAtDawn();
});

afterAll(async () => {
  const [tooSoon, errors] = [service.web.tooSoon(), service.errors()];
  await service.stop();
  expect({ tooSoon, errors }).toEqual({ tooSoon: [], errors: [] });
});

describe.concurrent("a free check", () => {
  test("checks a page as it was typed, and is read without a key", async () => {
    const other = service.web.site({ "/here": html() });
    const site = service.web.site({ "/": linksTo(other.url("/here"), other.url("/gone")) });
    const result = await check(`  ${site.host.toUpperCase()} `);
    expect(result).toMatchObject({ state: "done", target: `https://${site.host}/`, leftOut: 0 });
    expect(result.reasons).toEqual({ [other.url("/here")]: "ok", [other.url("/gone")]: "not-found" });
  });

  test("reads the linked pages at depth content", async () => {
    const other = service.web.site();
    const site = service.web.site({ "/": linksTo(other.url("/#nowhere")) });
    const { links } = await check(site.url(), undefined, { depth: "content" });
    expect(links[0].reason).toBe("missing-fragment");
  });

  test("keeps no password from the address", async () => {
    const site = service.web.site();
    expect((await check(`http://me:secret@${site.host}/`)).target).toBe(site.url());
  });

  test("takes 60 links, the article's first, and counts the rest", async () => {
    const anchors = (urls: string[]) => urls.map((url) => `<a href="${url}">link</a>`).join("");
    const article = times(55, (at) => `http://article${at}.test/`);
    const menu = times(10, (at) => `http://menu${at}.test/`);
    const needNoRequest = times(30, (at) => [`#note${at}`, `mailto:reader${at}@example.org`]).flat();
    const site = service.web.site({
      "/": html(
        `<img src="http://assets.test/a.png"><nav>${anchors(menu)}</nav>
         <article>${anchors([...needNoRequest, ...article])}</article>
         ${times(30, (at) => `<p id="note${at}">A note</p>`).join("")}`,
      ),
    });
    const result = await check(site.url());
    expect(Object.keys(result.reasons).sort()).toEqual([...article, ...menu.slice(0, 5)].sort());
    expect(result.leftOut).toBe(66);
  });

  test("is refused to another site's page", async () => {
    const headers = { origin: "https://elsewhere.test", "content-type": "text/plain" };
    expect((await service.anyone.call("POST", "/v1/free-checks", { page: "a.test" }, headers)).status).toBe(403);
  });
});

describe.concurrent("a visitor", () => {
  test("gets one of many simultaneous checks from a /64, and is told which limit lifts when", async () => {
    const replies = await Promise.all(times(12, (at) => ask(newPage(), `2001:db8:cccc:1:${at % 6}::1`)));
    expect(statuses(replies)).toEqual([202, ...times(11, () => 429)]);
    const refused = replies.find((reply) => reply.status === 429);
    expect(refused?.body).toMatchObject({ limit: "visitor", liftsAt: expect.stringMatching(/T00:00:00/) });
    expect(Number(refused?.headers.get("retry-after"))).toBeGreaterThan(0);
    expect(JSON.stringify(refused?.body)).not.toContain("chk_");
  });

  test.for([
    ["2001:db8:aaaa:1::1", "2001:DB8:AAAA:0001:ffff:1:2:3", 429],
    ["2001:db8:bbbb:1::1", "2001:db8:bbbb:2::1", 202],
    ["198.51.100.7", "::ffff:198.51.100.7", 429],
    ["::ffff:198.51.100.8", "::ffff:198.51.100.9", 202],
  ] as const)("at %s and then at %s gets %i", async ([first, second, expected]) => {
    expect((await check(newPage(), first)).state).toBe("done");
    expect((await ask(newPage(), second)).status).toBe(expected);
  });

  test("is stored without their address", async () => {
    await ask(newPage(), "203.0.113.77");
    expect(JSON.stringify(await service.sql("SELECT * FROM free_checks"))).not.toContain("203.0.113");
  });

  test("keeps the day after typing mistakes", async () => {
    const from = newVisitor();
    const site = service.web.site({
      "/": linksTo("mailto:a@a.test"),
      "/soft": html("<h1>Page not found</h1>", "Page not found"),
    });
    for (const page of ["", "not an address", "htp://a.test/", "http://localhost/", "http://a..test/"]) {
      expect(await ask(page, from)).toMatchObject({ status: 400, body: { errors: [{ field: "page" }] } });
    }
    for (const page of ["http://no-such-host.test/", site.url("/typo"), site.url("/soft")]) {
      expect((await check(page, from)).state).toBe("failed");
    }
    expect((await check(site.url(), from)).state).toBe("done");
    expect((await ask(site.url("/other"), from)).status).toBe(429);
  });

  test("gets the same check for a double click, whenever the second one lands", async () => {
    const [from, page] = [newVisitor(), newPage()];
    const replies = [...(await Promise.all([ask(page, from), ask(page, from)])), await ask(page, from)];
    expect([statuses(replies), new Set(replies.map(({ body }) => body.id)).size]).toEqual([[202, 202, 202], 1]);
  });

  test("keeps the day after a page with no links", async () => {
    const from = newVisitor();
    expect(await check(service.web.site().url(), from)).toMatchObject({ state: "done", counts: { total: 0 } });
    expect((await ask(newPage(), from)).status).toBe(202);
  });

  test("may correct an address while the mistyped one still hangs", async () => {
    const from = newVisitor();
    const { body } = await ask(service.web.site({ "*": { fault: "hang" } }).url(), from);
    await sleep(2100);
    expect((await ask(newPage(), from)).status).toBe(202);
    expect((await service.anyone.ended(body.id)).state).toBe("cancelled");
  });

  test("cannot send requests without end by failing", async () => {
    const from = newVisitor();
    const offersAnother = [];
    for (let tries = 0; tries < 10; tries++) {
      const { id } = await check(service.web.site({ "*": status(404) }).url(), from);
      offersAnother.push((await service.anyone.must("GET", `/reports/${id}`)).includes("try again"));
    }
    expect(offersAnother).toEqual([...times(9, () => true), false]);
    expect((await ask(newPage(), from)).body.limit).toBe("tries");
  });
});

describe.concurrent("a host", () => {
  test("gets 20 of many simultaneous checks, however it is spelt", async () => {
    const { host } = service.web.site();
    const spellings = [host, `http://WWW.${host}/a`, `https://${host}.:8443/`, `http://me@${host.toUpperCase()}../`];
    const from = times(28, newVisitor);
    const replies = await Promise.all(from.map((visitor, at) => ask(spellings[at % 4], visitor)));
    expect(statuses(replies)).toEqual([...times(20, () => 202), ...times(8, () => 429)]);
    const refused = replies.findIndex((reply) => reply.status === 429);
    expect(replies[refused].body).toMatchObject({ limit: "host", detail: expect.stringContaining(host) });
    expect((await ask(newPage(), from[refused])).status).toBe(202);
  });

  test("gets no more through redirects", async () => {
    const target = service.web.site();
    const from = times(24, newVisitor);
    const results = await Promise.all(
      from.map((visitor) => check(service.web.site({ "/": redirect(target.url()) }).url(), visitor)),
    );
    const refused = results.filter((result) => result.state === "failed");
    expect(refused.map((result) => result.error)).toEqual(times(4, () => expect.stringMatching(/20 free.*midnight/)));
    expect((await ask(target.url())).body.limit).toBe("host");
    expect((await ask(newPage(), from[results.indexOf(refused[0])])).status).toBe(202);
  });

  test("is counted once when it redirects to its own www", async () => {
    const www = service.web.site(undefined, { host: "www.once.test" });
    await check(service.web.site({ "/": redirect(www.url()) }, { host: "once.test" }).url());
    expect(await service.sql("SELECT host FROM free_check_hosts WHERE host LIKE '%once.test'")).toHaveLength(1);
  });
});

test("the setting caps all checks exactly, and the next day starts afresh and forgets the visitors", async () => {
  const capped = await startAtDawn({ FREE_CHECKS_PER_DAY: "3" });
  onTestFinished(() => capped.stop());
  const from = times(9, newVisitor);
  const replies = await Promise.all(from.map((visitor) => ask(capped.web.site().url(), visitor, capped)));
  expect(replies.map((reply) => reply.body.limit).sort()).toEqual([
    ...times(6, () => "service"),
    ...times(3, () => {}),
  ]);
  await Promise.all(replies.map((reply) => reply.body.id && capped.anyone.ended(reply.body.id)));
  const yesterday = await capped.sql("SELECT visitor FROM free_checks");

  await capped.skip(DAY_MS);
  const served = from[replies.findIndex((reply) => reply.status === 202)];
  expect((await ask(capped.web.site().url(), served, capped)).status).toBe(202);
  await capped.cron();
  const today = await capped.sql("SELECT visitor FROM free_checks");
  expect(today).toHaveLength(1);
  expect(yesterday).not.toContainEqual(today[0]);
  expect(await capped.sql("SELECT host FROM free_check_hosts")).toHaveLength(1);
});
