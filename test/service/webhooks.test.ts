import { expect, test } from "vitest";
import { until } from "../support/client.ts";
import { addWebhook, answerChallenge } from "../support/endpoint.ts";
import { addNotices, linkNotice, seedMonitor } from "../support/notices.ts";
import { sharedService } from "../support/shared-service.ts";
import { file, html, inTurn, redirect, status } from "../support/web.ts";

const service = await sharedService();

const QUICK_CHECK = { urls: ["mailto:harbour@example.org"] };

test.concurrent("a finished check is posted, signed, to an address that answered its challenge", async () => {
  const customer = await service.customer();
  const hook = await addWebhook(service.web, customer);
  const check = await customer.check(QUICK_CHECK);
  const [delivery] = await until(async () => {
    const deliveries = await hook.deliveries();
    return deliveries[0]?.state === "delivered" && deliveries;
  });

  expect(hook.site.requests()).toEqual([expect.stringMatching(/^GET \/hook\?doorknock_challenge=\w+$/), "POST /hook"]);
  expect(hook.verified()).toMatchObject([
    { type: "check.finished", data: { check: { id: check.id, state: "done", counts: { total: 1 } } } },
  ]);
  expect(hook.posts()[0]?.headers).toMatchObject({
    "webhook-id": delivery.id,
    "content-type": "application/json",
    "user-agent": expect.stringMatching(/^Doorknock\//),
  });
  expect(delivery).toMatchObject({ attempts: 1, status: 204, error: null, payload: hook.verified()[0] });
  expect(JSON.stringify(await customer.must("GET", "/v1/webhooks"))).not.toContain("whsec_");
});

test.concurrent.each([
  ["ignores it", html(), /did not hold the token/],
  ["repeats its own address", ({ url }) => html(`No results for ${url}`), /more than the token/],
  ["has no such page", status(404), /answered 404/],
  ["redirects", redirect("/elsewhere"), /redirects are not followed/],
])("an address that %s gets one GET and no webhook", async (_, route, cause) => {
  const customer = await service.customer();
  const site = service.web.site({ "*": route, "/elsewhere": answerChallenge });
  const { status, body } = await customer.call("POST", "/v1/webhooks", { url: site.url("/hook") });
  expect([status, body.errors[0].field]).toEqual([400, "url"]);
  expect(body.detail).toMatch(cause);
  expect(site.visits().map((visit) => visit.method)).toEqual(["GET"]);
  expect((await customer.must("GET", "/v1/webhooks")).items).toEqual([]);
});

test.concurrent("a private address, a password and an unknown event are refused without a request", async () => {
  const customer = await service.customer();
  const site = service.web.site({ "*": answerChallenge });
  const inside = service.web.site({ "*": answerChallenge }, { dns: { A: ["127.0.0.1"] } });
  for (const [request, cause] of [
    [{ url: `http://${service.web.address}/hook` }, /private or internal/],
    [{ url: inside.url() }, /private or internal/],
    [{ url: `http://ann:secret@${site.host}/` }, /no credentials/],
    [{ url: "not an address" }, /Give a web address/],
    [{ url: site.url(), events: ["link.died"] }, /events\[0\].*link\.dead/],
    [{ url: site.url(), events: [] }, /at least one event/],
  ] as const) {
    const { status, body } = await customer.call("POST", "/v1/webhooks", request);
    expect([status, body.detail]).toEqual([400, expect.stringMatching(cause)]);
  }
  expect([...site.visits(), ...inside.visits()]).toEqual([]);
});

test.concurrent("an address is taken as typed, keeps its query, and is added once", async () => {
  const customer = await service.customer();
  const site = service.web.site({ "*": (visit) => file("text/plain", `${answerChallenge(visit).body}\r\n`) });
  const url = ` ${site.host.toUpperCase()}/in?team=a%20b#top `;
  const created = await customer.must("POST", "/v1/webhooks", { url, events: [" Link.Dead", "link.dead"] });
  expect(created).toMatchObject({ url: `https://${site.host}/in?team=a%20b`, events: ["link.dead"], state: "active" });
  expect((await customer.call("POST", "/v1/webhooks", { url })).status).toBe(409);
  expect(site.requests()).toEqual([expect.stringContaining("/in?team=a%20b&doorknock_challenge=")]);
});

test.concurrent("a webhook is its owner's alone, and can be deleted", async () => {
  const [customer, other] = await Promise.all([service.customer(), service.customer()]);
  const { id } = await addWebhook(service.web, customer);
  for (const [method, path] of [
    ["GET", ""],
    ["GET", "/deliveries"],
    ["POST", "/enable"],
    ["DELETE", ""],
  ] as const) {
    expect((await other.call(method, `/v1/webhooks/${id}${path}`)).status).toBe(404);
  }
  await customer.must("DELETE", `/v1/webhooks/${id}`);
  expect((await customer.must("GET", "/v1/webhooks")).items).toEqual([]);
});

test.concurrent("a check leaves no notice when no webhook wants it", async () => {
  const [plain, choosy] = await Promise.all([service.customer(), service.customer()]);
  await addWebhook(service.web, choosy, status(204), ["link.dead"]);
  for (const customer of [plain, choosy]) {
    const { id } = await customer.check(QUICK_CHECK);
    await until(async () => (await service.sql("SELECT 1 FROM checks WHERE id = ? AND is_followed_up", id)).length);
    expect(await service.sql("SELECT * FROM notices WHERE account_id = ?", customer.id)).toEqual([]);
  }
});

test.concurrent("500 links that die at once are five requests, however often cron runs", async () => {
  const [customer, other] = await Promise.all([service.customer(), service.customer()]);
  const monitor = await seedMonitor(service, customer, { name: "Harbour" });
  await addNotices(service, [linkNotice(monitor, "link.dead", "https://before.test/")]);
  const hook = await addWebhook(service.web, customer, status(200), ["link.dead"]);
  const urls = Array.from({ length: 500 }, (_, page) => `https://gone.test/${page}`);
  await addNotices(service, [
    linkNotice(await seedMonitor(service, other), "link.dead", "https://others.test/"),
    linkNotice(monitor, "link.recovered", "https://unwanted.test/"),
    ...urls.map((url) => linkNotice(monitor, "link.dead", url)),
  ]);
  await until(async () => {
    await Promise.all([service.cron(), service.cron()]);
    return (await hook.deliveries()).filter((delivery) => delivery.state === "delivered").length === 5;
  });

  const messages = hook.verified();
  expect(messages).toHaveLength(5);
  expect(messages.flatMap(({ data }) => data.links.map((link) => link.url))).toEqual(urls);
  expect(messages[0].data.monitor).toMatchObject({ id: monitor.id, name: "Harbour", reportUrl: monitor.reportUrl });
  const first = await customer.must("GET", `/v1/webhooks/${hook.id}/deliveries?limit=3`);
  const rest = await customer.must("GET", `/v1/webhooks/${hook.id}/deliveries?cursor=${first.next}`);
  expect([...first.items, ...rest.items].map((delivery) => delivery.payload)).toEqual(messages.reverse());
});

test.concurrent("a message is signed when its turn comes, not when it joins the line", async () => {
  const customer = await service.customer();
  const hook = await addWebhook(service.web, customer);
  let quietFrom = 0;
  const slowDown = () => {
    quietFrom = Date.now();
    return status(429, { "retry-after": "6" });
  };
  hook.site.routes["/busy"] = inTurn(slowDown, html());
  await (await service.customer()).start({ urls: [hook.site.url("/busy")] });
  await until(() => quietFrom);
  await customer.check(QUICK_CHECK);
  const { headers } = await until(() => hook.posts()[0]);
  expect(Number(headers["webhook-timestamp"])).toBeGreaterThanOrEqual(Math.floor(quietFrom / 1000) + 6);
  expect(hook.verified()).toHaveLength(1);
});

test.concurrent("a redirect is a failure, and is not followed", async () => {
  const customer = await service.customer();
  const elsewhere = service.web.site();
  const hook = await addWebhook(service.web, customer, redirect(elsewhere.url(), 307));
  await customer.check(QUICK_CHECK);
  const failed = await until(async () => (await hook.deliveries()).find((delivery) => delivery.attempts > 0));
  expect(failed).toMatchObject({ state: "pending", status: 307, error: expect.stringMatching(/not followed/) });
  expect(elsewhere.visits()).toEqual([]);
});
