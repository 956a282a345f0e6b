import { afterAll, beforeAll, expect, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/rules/limits.ts";
import { until } from "../support/client.ts";
import { addWebhook } from "../support/endpoint.ts";
import { type Service, startService } from "../support/service.ts";
import { inTurn, type Route, status } from "../support/web.ts";

let service: Service;
beforeAll(async () => {
  service = await startService();
});
afterAll(async () => {
  const errors = service.errors();
  await service.stop();
  expect(errors).toEqual([]);
});

async function setUp(onPost: Route) {
  const customer = await service.customer();
  const hook = await addWebhook(service.web, customer, onPost);
  const finishCheck = async () => {
    const { id } = await customer.check({ urls: ["mailto:harbour@example.org"] });
    await until(async () => (await service.sql("SELECT 1 FROM checks WHERE id = ? AND is_followed_up", id)).length);
    return id;
  };
  /** Runs cron until the webhook has nothing left that is due. */
  const after = async (ms: number) => {
    await service.skip(ms);
    await until(async () => {
      await service.cron();
      const due = await service.sql(
        "SELECT 1 FROM webhooks WHERE id = ? AND due_at <= ?",
        hook.id,
        await service.now(),
      );
      return due.length === 0;
    });
  };
  const checksPosted = () => hook.posts().map(({ body }) => JSON.parse(body).data.check.id);
  const remove = () => customer.must("DELETE", `/v1/webhooks/${hook.id}`);
  return { customer, hook, finishCheck, after, checksPosted, remove };
}

test("a failed message is sent again later, under the same id and with a new timestamp", async () => {
  const { hook, finishCheck, after } = await setUp(inTurn(status(500), { fault: "drop" }, status(200)));
  await finishCheck();
  await after(0);
  expect(await hook.read()).toMatchObject({ state: "failing" });
  await after(MINUTE_MS);
  await after(MINUTE_MS);
  expect(hook.posts()).toHaveLength(2);
  await after(4 * MINUTE_MS);

  const distinct = (header: string) => new Set(hook.posts().map(({ headers }) => headers[header])).size;
  expect([distinct("webhook-id"), distinct("webhook-timestamp")]).toEqual([1, 3]);
  expect(await hook.deliveries()).toMatchObject([{ state: "delivered", attempts: 3, nextAttemptAt: null }]);
  expect(await hook.read()).toMatchObject({ state: "active", failingSince: null });
});

test("a message that the endpoint chokes on does not hold up the next", async () => {
  let poison = "";
  const { hook, finishCheck, after, remove } = await setUp(({ body }) => {
    poison ||= body;
    return status(body === poison ? 500 : 200);
  });
  await finishCheck();
  await after(0);
  await finishCheck();
  await after(MINUTE_MS);
  expect((await hook.deliveries()).map((delivery) => delivery.state)).toEqual(["delivered", "pending"]);
  await remove();
});

test("a 410 disables a webhook, and enabling it sends what it missed", async () => {
  const { customer, hook, finishCheck, after, checksPosted } = await setUp(inTurn(status(410), status(200)));
  const first = await finishCheck();
  await after(0);
  await after(DAY_MS);
  expect(await hook.read()).toMatchObject({ state: "disabled", disabledReason: expect.stringContaining("410") });
  expect(checksPosted()).toEqual([first]);

  expect(await customer.must("POST", `/v1/webhooks/${hook.id}/enable`)).toMatchObject({ state: "active" });
  await after(0);
  expect(checksPosted()).toEqual([first, first]);
});

test("an endpoint that is down gets one request a pause, however much waits, until it is disabled", async () => {
  const { hook, finishCheck, after } = await setUp(status(500));
  for (let count = 0; count < 3; count++) await finishCheck();
  await after(0);
  for (let step = 1; step <= 9; step++) {
    expect([hook.posts().length, (await hook.read()).state]).toEqual([step, "failing"]);
    await after(9 * HOUR_MS);
  }
  expect(await hook.read()).toMatchObject({ state: "disabled", disabledReason: expect.stringContaining("3 days") });
  await after(DAY_MS);
  expect(hook.posts()).toHaveLength(10);
});

test("nothing is posted to a name that has come to point at a private address", async () => {
  const { hook, finishCheck, after, remove } = await setUp(status(200));
  service.web.dns.set(hook.site.host, { A: ["127.0.0.1"] });
  await service.skip(HOUR_MS);
  await finishCheck();
  await after(0);
  expect(await hook.deliveries()).toMatchObject([{ error: expect.stringContaining("private or internal") }]);
  expect(hook.posts()).toEqual([]);
  await remove();
});

test("a message whose task was lost is sent by a later run of cron", async () => {
  const { finishCheck, after, checksPosted } = await setUp(status(200));
  await service.control({ unreachable: "TASKS" });
  await service.skip(MINUTE_MS);
  const id = await finishCheck();
  await service.cron();
  await until(() => service.errors().some(({ type }) => type === "tasks"));
  expect(checksPosted()).toEqual([]);
  await service.control({ unreachable: "" });
  service.logs.length = 0;
  await after(MINUTE_MS);
  expect(checksPosted()).toEqual([id]);
});

test("notices and deliveries are deleted after 30 days", async () => {
  const left = () => service.sql("SELECT 1 FROM notices UNION ALL SELECT 1 FROM deliveries");
  expect(await left()).not.toEqual([]);
  await service.skip(31 * DAY_MS);
  await service.cron();
  expect(await left()).toEqual([]);
});
