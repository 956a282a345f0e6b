import { expect, test } from "vitest";
import { HOUR_MS } from "../../src/rules/limits.ts";
import { Client, until } from "../support/client.ts";
import { report } from "../support/reports.ts";
import { sleep } from "../support/service.ts";
import { sharedService } from "../support/shared-service.ts";
import { prove } from "../support/sites.ts";
import { html, linksTo } from "../support/web.ts";

const service = await sharedService();

const urlsAt = (site, count: number) => Array.from({ length: count }, (_, n) => site.url(`/${n}`));
const backlog = () => service.admin.must("GET", "/admin/backlog");

async function pagesOf(path: string) {
  const items = [];
  for (let next = ""; next !== null; ) {
    const page = await service.admin.must("GET", `${path}?limit=2&cursor=${encodeURIComponent(next)}`);
    items.push(...page.items);
    next = page.next;
  }
  return items;
}

test("every operator's route needs the admin token", async () => {
  const { paths } = await service.anyone.must("GET", "/openapi.json");
  const routes = Object.keys(paths)
    .filter((path) => path.startsWith("/admin"))
    .flatMap((path) =>
      Object.keys(paths[path]).map((method) => [method.toUpperCase(), path.replace(/{\w+}/, "a.test")]),
    );
  expect(routes.length).toBeGreaterThan(15);
  for (const client of [service.anyone, await service.customer()]) {
    for (const [method, path] of routes) expect((await client.call(method, path)).status, path).toBe(401);
  }
});

test("no request goes out during a stop, the backlog shows the work, and all of it finishes afterwards", async () => {
  const [busy, later, linked] = [service.web.site(), service.web.site(), service.web.site()];
  const page = service.web.site({ "/": linksTo(linked.url()), "*": html() });
  const customer = await service.customer();
  const first = await customer.start({ urls: urlsAt(busy, 7) });
  await until(() => busy.visits().length > 0);
  await service.admin.must("PUT", "/admin/stop");
  await sleep(1500);
  const requests = service.web.log.length;

  const urls = [later.url(), `https://user:secret@${later.host}:8443/`];
  const accepted = [await customer.start({ urls }), await customer.start({ page: page.url() })];
  await service.cron();
  await sleep(2500);
  expect(service.web.log).toHaveLength(requests);

  await until(async () => (await backlog()).pendingLinks === 9 - busy.visits().length);
  const waiting = await backlog();
  expect(waiting).toMatchObject({ stopped: true, runningChecks: 3, linksSampled: waiting.pendingLinks });
  expect(waiting.oldestPending).toMatchObject({ checkId: first, url: expect.stringContaining(busy.host) });
  expect(waiting.busiestHosts).toContainEqual({ host: busy.host, pendingLinks: 7 - busy.visits().length });
  expect(waiting.busiestHosts).toContainEqual({ host: later.host, pendingLinks: 2 });

  // However long it lasts, a stop is not held against the checks.
  for (let hour = 0; hour < 8; hour++) await service.skip(HOUR_MS).then(service.cron);
  await service.admin.must("DELETE", "/admin/stop");
  const ended = await Promise.all([first, ...accepted].map((id) => customer.ended(id)));
  expect(ended.map(({ state, counts }) => `${state} ${counts.ok}/${counts.total}`)).toEqual([
    "done 7/7",
    "done 2/2",
    "done 1/1",
  ]);
  expect(busy.visits()).toHaveLength(7);
  expect(await backlog()).toMatchObject({ stopped: false, runningChecks: 0, oldestPending: null, busiestHosts: [] });
});

test("a crawl outlasts a stop, and its report says why it waits", async () => {
  const site = service.web.site({ "/": linksTo("/1", "/2", "/3"), "/3": linksTo("/4"), "*": html() });
  const customer = await service.customer();
  await prove(customer, site);
  const id = await customer.start({ site: site.url() });
  const { pathname } = new URL((await customer.must("POST", `/v1/checks/${id}/share`)).url);
  await until(() => site.requests().includes("GET /"));
  await service.admin.must("PUT", "/admin/stop");
  await sleep(1500);
  const paused = await service.anyone.must("GET", pathname);
  expect(paused).toContain("The operator has stopped all requests");
  expect(paused).not.toMatch(/about .{1,20} left/);

  await service.admin.must("DELETE", "/admin/stop");
  expect((await customer.finish(id)).reasons[site.url("/4")]).toBe("ok");
  expect(await service.anyone.must("GET", pathname)).not.toContain("has stopped");
});

test("a suspension refuses the keys and cancels that account's checks alone", async () => {
  const [site, elsewhere] = [service.web.site(), service.web.site()];
  const [customer, other] = [await service.customer(), await service.customer()];
  const ids = [];
  for (let n = 0; n < 25; n++) ids.push(await customer.start({ urls: urlsAt(site, 100) }));
  const innocent = await other.start({ urls: urlsAt(elsewhere, 4) });
  await service.admin.must("PATCH", `/admin/accounts/${customer.id}`, { suspended: true });
  expect((await customer.call("GET", "/v1/account")).status).toBe(403);
  expect((await other.ended(innocent)).state).toBe("done");
  await until(async () => (await backlog()).runningChecks === 0);
  await sleep(1500);
  const requests = site.visits().length;
  await sleep(1500);
  expect(site.visits()).toHaveLength(requests);

  await service.admin.must("PATCH", `/admin/accounts/${customer.id}`, { suspended: false });
  for (const id of ids) expect((await customer.ended(id)).state).toBe("cancelled");
});

test("a quota changes alone, and holds from then on", async () => {
  const customer = await service.customer({ storedLinks: 500 });
  const changed = await service.admin.must("PATCH", `/admin/accounts/${customer.id}`, { quotas: { dailyLinks: 0 } });
  expect(changed).toMatchObject({ name: "tester", dailyLinks: { quota: 0 }, storedLinks: { quota: 500 } });
  expect((await customer.call("POST", "/v1/checks", { urls: ["http://a.test/"] })).status).toBe(429);
  expect((await service.admin.call("PATCH", "/admin/accounts/acc_none", {})).status).toBe(404);
});

test("a new key joins the others, or replaces them", async () => {
  const customer = await service.customer();
  const issue = async (body) =>
    new Client(service.url, (await service.admin.must("POST", `/admin/accounts/${customer.id}/keys`, body)).apiKey);
  const statuses = (...clients) =>
    Promise.all(clients.map(async (one) => (await one.call("GET", "/v1/account")).status));
  const second = await issue({});
  expect(await statuses(customer, second)).toEqual([200, 200]);
  expect(await statuses(customer, second, await issue({ revokeOthers: true }))).toEqual([401, 401, 200]);
  expect((await service.admin.call("POST", "/admin/accounts/acc_none/keys", {})).status).toBe(404);
});

test("every list comes whole through its pages", async () => {
  const hosts = ["a.test", "b.test", "c.test"];
  for (const host of hosts) {
    await service.customer();
    await report(service, host);
    await service.admin.must("POST", "/admin/protected-hosts", { host: `www.${host}` });
  }
  await report(service, "b.test");
  const hostsIn = async (path: string) => (await pagesOf(path)).map(({ host }) => host);
  expect(await hostsIn("/admin/reports")).toEqual(["b.test", "c.test", "b.test", "a.test"]);
  expect(await hostsIn("/admin/entries")).toEqual(["a.test", "b.test", "b.test", "c.test"]);
  expect(await hostsIn("/admin/protected-hosts")).toEqual(hosts.map((host) => `www.${host}`));
  expect((await pagesOf("/admin/accounts")).map(({ id }) => ({ id }))).toEqual(
    await service.sql("SELECT id FROM accounts ORDER BY created_at, id"),
  );
});
