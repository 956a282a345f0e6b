import { describe, expect, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/rules/limits.ts";
import { until } from "../support/client.ts";
import { surviveCrashes } from "../support/crashes.ts";
import { sleep, startService } from "../support/service.ts";
import { prove } from "../support/sites.ts";
import { html, linksTo, status } from "../support/web.ts";

/** Each fault gets a service of its own. */
async function serviceFor({ onTestFinished }) {
  const service = await startService();
  onTestFinished(async () => {
    await service.stop();
    expect(service.web.tooSoon()).toEqual([]);
  });
  return { service, web: service.web, customer: await service.customer() };
}

/** Ages each running check, where a skipped clock would also cut the gates' seconds short, and sweeps. */
async function sweepUntilEnded(service, customer, id) {
  await until(async () => {
    await service.sql("UPDATE checks SET moved_at = moved_at - ?, resends = 0", HOUR_MS);
    await service.cron();
    await sleep(2000);
    return (await customer.must("GET", `/v1/checks/${id}`)).state !== "running";
  });
  return customer.finish(id);
}

function sampleLinks(web, hosts) {
  const sites = Array.from({ length: hosts }, () => web.site({ "/a": html(), "/b": html() }));
  return sites.flatMap((site) => ["/a", "/b", "/dead"].map(site.url));
}

describe.concurrent("nothing is lost", { timeout: 240_000 }, () => {
  test("when the server is killed in the middle of checks and crawls", async () => {
    expect(await surviveCrashes({ kills: 3, seed: 1 })).toMatchObject({ faults: [], tooSoon: 0 });
  });

  test.for([11, 12])("when messages are dropped, repeated and late, seed %i", async (seed, context) => {
    const { service, web, customer } = await serviceFor(context);
    const urls = sampleLinks(web, 10);
    const site = web.site({ "/": linksTo("/1", "/2"), "/1": linksTo(...urls), "/2": linksTo(...urls) });
    await prove(customer, site);
    await service.control({ unreliability: 0.3, seed });
    const [page, crawl] = await Promise.all(
      [{ page: site.url("/1") }, { site: site.url() }].map(async (request) =>
        sweepUntilEnded(service, customer, await customer.start(request)),
      ),
    );
    expect(page.counts).toMatchObject({ total: 30, ok: 20, broken: 10, pending: 0 });
    expect(crawl.counts).toMatchObject({ total: 32, ok: 22, broken: 10, pending: 0 });
    expect(urls.map((url) => crawl.link(url).sourceCount)).toEqual(Array(30).fill(2));
  });

  test("when D1 fails for a while", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const id = await customer.start({ urls: sampleLinks(web, 5) });
    await until(() => web.log.length > 0);
    await service.control({ d1Fails: true });
    expect((await customer.call("GET", `/v1/checks/${id}`)).headers.get("content-type")).toContain("problem");
    await until(() => service.errors().some(({ event }) => event === "message-failed"));
    await service.control({ d1Fails: false });
    expect((await sweepUntilEnded(service, customer, id)).counts).toMatchObject({ total: 15, ok: 10, broken: 5 });
  });

  test.for(["twice", "never"])("when alarms fire %s, and no waiting link is asked twice", async (alarms, context) => {
    const { service, web, customer } = await serviceFor(context);
    await service.control({ alarms });
    const site = web.site();
    const urls = Array.from({ length: 24 }, (_, n) => site.url(`/${n}`));
    const id = await customer.start({ urls });
    await until(() => site.visits().length > 4);
    await service.send("WORK", { kind: "resend", checkId: id, after: null, giveUp: false });
    expect((await customer.finish(id)).counts.ok).toBe(24);
    // A link whose result was on its way to D1 just then may be asked again, but none that was still waiting.
    expect(site.requests().filter((request) => request === "HEAD /23")).toHaveLength(1);
  });

  test("when one message always throws, and its links are called our fault", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    await service.control({ poison: "/poisoned" });
    const site = web.site();
    const [bad, good] = await Promise.all([
      customer.checkOne(site.url("/poisoned")),
      customer.checkOne(site.url("/a")),
    ]);
    expect([bad.reason, good.reason]).toEqual(["checker-error", "ok"]);
    expect(service.errors().map(({ event }) => event)).toContain("dead-letter");
  });
});

describe.concurrent("housekeeping", () => {
  test("work that only waits its turn is not sent again", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const site = web.site({ "*": status(503, { "retry-after": "30" }) });
    const id = await customer.start({ urls: [site.url()] });
    await until(() => site.visits().length > 0);
    await service.sql("UPDATE checks SET moved_at = 0");
    await until(async () => (await service.sql("SELECT 1 FROM checks WHERE moved_at > 0")).length > 0);
    await service.cron();
    expect((await customer.must("GET", `/v1/checks/${id}`)).counts.pending).toBe(1);
    expect(service.logs.join()).not.toContain("checks-resent");
  });

  test("an idle gate keeps no storage, and old results expire", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const quiet = web.site({ "*": status(429, { "retry-after": "2" }) });
    const { id } = await customer.check({ urls: [...sampleLinks(web, 3), quiet.url()] });
    expect((await service.meter()).objectRowsWritten).toBeGreaterThan(0);
    await until(async () => Object.keys((await service.meter()).gatesWithStorage).length === 0);

    await service.skip(30 * DAY_MS + MINUTE_MS);
    expect((await customer.call("GET", `/v1/checks/${id}`)).status).toBe(404);
    await service.cron();
    for (const table of ["checks", "links", "answers", "host_spending"]) {
      expect([table, await service.sql(`SELECT * FROM ${table}`)]).toEqual([table, []]);
    }
    expect((await customer.must("GET", "/v1/account")).storedLinks.used).toBe(0);
  });
});
