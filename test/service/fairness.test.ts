import { describe, expect, test } from "vitest";
import { Doorknock } from "../../src/client/client.ts";
import { DAY_MS, LIMITS } from "../../src/rules/limits.ts";
import { until } from "../support/client.ts";
import { pathsAt } from "../support/own-service.ts";
import { sleep } from "../support/service.ts";
import { sharedService } from "../support/shared-service.ts";
import { gapsOf } from "../support/sites.ts";
import { html, inTurn, status } from "../support/web.ts";

const service = await sharedService({ vars: { LOCATION_HINT: "weur", WORKER_ZONE: "zone.example" } });
const { web } = service;
const times = <T>(count: number, make: (n: number) => T) => Array.from({ length: count }, (_, n) => make(n));

describe.concurrent("a heavy user", () => {
  test("gets one account's turns at a host, and no more than the stated checks at once", async () => {
    const [heavy, light] = await Promise.all([service.customer(), service.customer()]);
    const site = web.site();
    const start = (n) => heavy.call("POST", "/v1/checks", { urls: times(20, (k) => site.url(`/${n}/${k}`)) });
    const replies = await Promise.all(times(LIMITS.runningChecks + 3, start));
    const [started, refused] = [202, 429].map((code) => replies.filter((reply) => reply.status === code));
    expect(started).toHaveLength(LIMITS.runningChecks);
    expect(refused.map(({ body }) => body.limit)).toEqual(Array(3).fill("running-checks"));
    expect((await heavy.must("GET", "/v1/account")).storedLinks.used).toBe(20 * LIMITS.runningChecks);

    await light.check({ urls: times(3, (n) => site.url(`/light/${n}`)), depth: "content" });
    const turns = site.requests().flatMap((request, turn) => (request.includes("light") ? [turn] : []));
    expect(turns[2] - turns[0]).toBeLessThanOrEqual(4);

    const watched = web.site();
    await heavy.must("POST", "/v1/monitors", { urls: [watched.url()] });
    await until(() => watched.visits().length > 0);

    // The command and the wiki bot start their checks this way.
    const waiting = new Doorknock({ url: service.url, key: heavy.key }).startCheck({ urls: [web.site().url()] });
    expect(await Promise.race([waiting, sleep(1000, "waits")])).toBe("waits");
    for (const { body } of started) await heavy.must("POST", `/v1/checks/${body.id}/cancel`);
    expect((await heavy.finish((await waiting).id)).counts.ok).toBe(1);
  });

  test("is told the time left at a slow host that others use too, within a factor of two", async () => {
    const [ada, ben] = await Promise.all([service.customer(), service.customer()]);
    const site = web.site({ "*": { ...html(), delayMs: 1000 } });
    const other = await ben.start({ urls: times(100, (n) => site.url(`/other/${n}`)) });
    const id = await ada.start({ urls: pathsAt(site, 9), depth: "content" });
    const { secondsLeft } = await until(async () => {
      const check = await ada.must("GET", `/v1/checks/${id}`);
      return check.counts.ok >= 3 && check;
    });
    const toldAt = performance.now();
    await ada.ended(id);
    await ben.must("POST", `/v1/checks/${other}/cancel`);
    const lastAt = site.visits().find(({ path }) => path === "/8").at + 1000;
    expect(Math.abs(Math.log2((1000 * secondsLeft) / (lastAt - toldAt)))).toBeLessThan(1);
  });

  test("meets the daily cap at a host whose gate forgets everything between requests", async () => {
    const customer = await service.customer();
    const site = web.site();
    const day = Math.floor((await service.now()) / DAY_MS);
    await service.sql("INSERT INTO host_spending VALUES (?, ?, ?, 4898)", day, customer.id, site.host);
    const reasons = [];
    for (const url of pathsAt(site, 3)) {
      reasons.push((await customer.checkOne(url, { depth: "content" })).reason);
      await sleep(1000);
      await service.object("GATES", site.host).reset();
    }
    expect(reasons).toEqual(["ok", "ok", "over-limit"]);
  });

  test("has the lists refused that the quota cannot hold, however many come at once", async () => {
    const customer = await service.customer({ dailyLinks: 25 });
    const start = (n) => customer.call("POST", "/v1/checks", { urls: times(10, (k) => `mailto:${n}.${k}@post.test`) });
    const replies = await Promise.all(times(20, start));
    expect(replies.map((reply) => reply.status).sort()).toEqual([202, 202, ...Array(18).fill(429)]);
  });

  test.for(["urls", "exclude"])("is told that 500,000 numbers in %s are too many", async (field) => {
    const customer = await service.customer();
    const reply = await customer.call("POST", "/v1/checks", { urls: ["a.test"], [field]: times(500_000, Number) });
    expect(reply).toMatchObject({
      status: 400,
      body: { errors: [{ field, message: expect.stringMatching(/at most/) }] },
    });
  });
});

describe.concurrent("on Cloudflare", () => {
  test("a busy gate that is reset into a warm isolate keeps its second, and later drops its mark", async () => {
    const [ada, ben] = await Promise.all([service.customer(), service.customer()]);
    let next: Promise<unknown>;
    const resetAndAsk = async () => {
      await service.object("GATES", site.host).reset();
      next = ben.checkOne(site.url("/next"));
      return html();
    };
    const site = web.site({ "/1": inTurn(resetAndAsk, html()), "*": html() });
    await ada.check({ urls: pathsAt(site, 2), depth: "content" });
    expect(await next).toMatchObject({ reason: "ok" });
    expect(Math.min(...gapsOf(site.visits()))).toBeGreaterThanOrEqual(1000);
    await until(async () => !(site.host in (await service.meter()).objectsWithStorage));
  });

  test.for([
    [530, '<h1><span data-translate="error">Error</span>\n  <span>1016</span></h1>', "no-such-host"],
    [530, '<span class="cf-error-code">1016</span>', "no-such-host"],
    [403, '<h1><span data-translate="error">Error</span> <span>1003</span></h1>', "unsupported"],
    [403, "<p>Room 1003: see error code: 1016</p>", "forbidden"],
  ] as const)("the edge's %i with %s is %s", async ([code, markup, reason]) => {
    const page = html(`<div id="cf-error-details">${markup}</div>`, "Error | Cloudflare").body as string;
    const site = web.site({ "*": status(code, { server: "cloudflare" }, page) });
    expect(await (await service.customer()).checkOne(site.url())).toMatchObject({ reason });
  });

  test("gates are placed by the operator's hint, and /bot names the operator's zone", async () => {
    await (await service.customer()).checkOne(web.site().url());
    expect((await service.meter()).locationHints.GATES).toBe("weur");
    expect(await service.anyone.must("GET", "/bot")).toContain("CF-Worker: zone.example");
  });
});
