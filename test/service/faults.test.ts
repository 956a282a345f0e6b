import { describe, expect, test } from "vitest";
import { STATUS_CAP_BYTES } from "../../src/checks/status-records.ts";
import { DAY_MS, MINUTE_MS } from "../../src/rules/limits.ts";
import { until } from "../support/client.ts";
import { surviveCrashes } from "../support/crashes.ts";
import { addWebhook } from "../support/endpoint.ts";
import { pathsAt, serviceFor } from "../support/own-service.ts";
import { sleep } from "../support/service.ts";
import { prove } from "../support/sites.ts";
import { html, linksTo, redirect, status } from "../support/web.ts";

/** Lets minutes pass on the Worker's clock until `probe` holds. That would cut a gate's second short, so none may be busy. */
function skipUntil(service, probe) {
  return until(async () => {
    await service.skip(15 * MINUTE_MS);
    return probe();
  });
}

const stateOf = async (customer, id) => (await customer.must("GET", `/v1/checks/${id}`)).state;
const hasLogged = (service, event) => service.logs.some((line) => line.includes(`"${event}"`));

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
        customer.finish(await customer.start(request), 200),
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
    await until(() => hasLogged(service, "summary-unwritten"));
    await service.control({ d1Fails: false });
    expect((await customer.finish(id)).counts).toMatchObject({ total: 15, ok: 10, broken: 5 });
    await service.object("CHECKS", id).fireAlarm();
    expect((await customer.must("GET", "/v1/checks")).items).toMatchObject([{ state: "done", counts: { ok: 10 } }]);
  });

  test.for(["twice", "never"])("when alarms fire %s, and no waiting link is asked twice", async (alarms, context) => {
    const { service, web, customer } = await serviceFor(context);
    await service.control({ alarms });
    const site = web.site();
    const urls = Array.from({ length: 24 }, (_, n) => site.url(`/${n}`));
    const id = await customer.start({ urls });
    await until(() => site.visits().length > 4);
    await service.object("CHECKS", id).reset();
    await service.send("wake-check", { checkId: id });
    expect((await customer.finish(id)).counts.ok).toBe(24);
    // A link whose result was on its way just then may be asked again, but none that was still waiting.
    expect(site.requests().filter((request) => request === "GET /23")).toHaveLength(1);
  });

  test("when one link's look-up always throws, and it is called our fault", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    await service.control({ poison: "/poisoned" });
    const site = web.site();
    const id = await customer.start({ urls: [site.url("/poisoned")] });
    const good = await customer.checkOne(site.url("/a"));
    await skipUntil(service, async () => (await stateOf(customer, id)) === "done");
    expect([(await customer.links(id))[0].reason, good.reason]).toEqual(["checker-error", "ok"]);
  });

  test("when a gate loses its waiting list, and its links do not wait for the check's other hosts", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const [lost, long] = [web.site(), web.site()];
    const id = await customer.start({ urls: [...pathsAt(lost, 5), ...pathsAt(long, 200)] });
    await until(() => lost.visits().length > 0);
    await service.control({ unreachable: `GATES ${lost.host}` });
    await service.object("GATES", lost.host).reset();
    await service.control({ unreachable: "" });
    await until(async () => (await customer.links(id)).filter(({ url }) => url.includes(lost.host)).length === 5);
    expect(await stateOf(customer, id)).toBe("running");
    await customer.must("POST", `/v1/checks/${id}/cancel`);
  });

  test("when a gate can never be reached, and its links are called our fault", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const site = web.site();
    await service.control({ unreachable: `GATES ${site.host}` });
    const id = await customer.start({ urls: [site.url()] });
    await skipUntil(service, async () => (await stateOf(customer, id)) === "done");
    expect([(await customer.links(id))[0].reason, site.visits()]).toEqual(["checker-error", []]);
  });

  test("when the stop cannot be read: work is held, and no link fails", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const site = web.site();
    await service.control({ unreachable: "STOP_SWITCHES" });
    const id = await customer.start({ urls: [site.url()] });
    await until(() => service.errors().filter(({ event }) => event === "stop-unread").length > 2);
    expect(site.visits()).toEqual([]);
    await service.control({ unreachable: "" });
    expect((await customer.finish(id)).counts.ok).toBe(1);
  });

  test("when one hook throws: the others run, and cron runs it again", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const hook = await addWebhook(web, customer, status(204), ["check.finished"]);
    // Only the monitors' hook looks for this address in D1, since no earlier answer may be used.
    await service.control({ poison: "/hooked" });
    const { id } = await customer.check({ urls: [web.site().url("/hooked")], maxAge: 0 });
    await until(() => hook.posts().length > 0);
    const isFollowedUp = async () =>
      (await service.sql("SELECT 1 FROM checks WHERE id = ? AND is_followed_up", id)).length;
    expect([hasLogged(service, "hook-failed"), await isFollowedUp()]).toEqual([true, 0]);
    await service.control({ poison: "" });
    await skipUntil(service, () => service.cron().then(isFollowedUp));
    expect(hook.posts()).toHaveLength(1);
  });
});

describe.concurrent("housekeeping", () => {
  test("work that only waits its turn is not sent again", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const site = web.site({ "*": status(503, { "retry-after": "30" }) });
    const id = await customer.start({ urls: [site.url()] });
    await until(() => site.visits().length > 0);
    await sleep(24_000);
    expect((await customer.must("GET", `/v1/checks/${id}`)).counts.pending).toBe(1);
    expect(service.logs.join()).not.toContain("orders-resent");
  });

  test("an idle gate keeps no storage, and old results expire", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const quiet = web.site({ "*": status(429, { "retry-after": "2" }) });
    const { id } = await customer.check({ urls: [...sampleLinks(web, 3), quiet.url()] });
    expect((await service.meter()).objectRowsWritten).toBeGreaterThan(0);
    const withStorage = async () => Object.keys((await service.meter()).objectsWithStorage);
    await until(async () => (await withStorage()).join() === id);

    await service.skip(30 * DAY_MS + MINUTE_MS);
    expect((await customer.call("GET", `/v1/checks/${id}`)).status).toBe(404);
    await service.cron();
    for (const table of ["checks", "links", "status_records_0", "host_spending"]) {
      expect([table, await service.sql(`SELECT * FROM ${table}`)]).toEqual([table, []]);
    }
    expect((await customer.must("GET", "/v1/account")).storedLinks.used).toBe(0);
    expect(await withStorage()).toEqual([]);
  });

  test("an ended check that is woken tells no webhook that was added since", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const { id } = await customer.check({ urls: ["mailto:a@a.test"] });
    await until(async () => (await service.sql("SELECT 1 FROM checks WHERE is_followed_up")).length > 0);
    const hook = await addWebhook(web, customer, status(204), ["check.finished"]);
    await service.object("CHECKS", id).fireAlarm();
    const later = await customer.check({ urls: ["mailto:b@a.test"] });
    await until(() => hook.posts().length > 0);
    expect(hook.verified().map(({ data }) => data.check.id)).toEqual([later.id]);
  });

  test("a check's object expires by itself when its summary is gone", async (context) => {
    const { service, customer } = await serviceFor(context);
    const { id } = await customer.check({ urls: ["mailto:a@a.test"] });
    await service.sql("DELETE FROM checks");
    await service.skip(30 * DAY_MS);
    await service.object("CHECKS", id).fireAlarm();
    expect((await service.meter()).objectsWithStorage).toEqual({});
  });

  test("D1 holds no link, no gate reads it, and hosts that redirect to each other make no cycle", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const apex = web.site({ "/a": redirect("http://www.both.test/a"), "/b": html() }, { host: "both.test" });
    const www = web.site({ "/b": redirect(apex.url("/b")), "/a": html() }, { host: "www.both.test" });
    expect((await customer.check({ urls: [apex.url("/a"), www.url("/b")] })).counts.ok).toBe(2);
    expect(await service.sql("SELECT * FROM links")).toEqual([]);
    expect(await service.meter()).toMatchObject({ gateQueries: 0, brokenLimits: [] });
  });

  test("status records stop at their cap, and the oldest go first", async (context) => {
    const { service, web, customer } = await serviceFor(context);
    const urls = Array.from({ length: 5 }, () => web.site().url());
    const fill = () => service.sql("UPDATE status_generations SET bytes = ? WHERE first_at", STATUS_CAP_BYTES / 4);
    const reused = async () => (await customer.check({ urls })).links.map((link) => link.cached);
    for (const url of urls.slice(0, 4)) {
      await service.cron();
      await customer.checkOne(url);
      await fill();
    }
    expect(await reused()).toEqual([true, true, true, true, false]);
    expect(await reused()).toEqual([true, true, true, true, false]);
    await service.cron();
    expect(await reused()).toEqual([false, true, true, true, false]);
  });
});
