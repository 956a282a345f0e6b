import { describe, expect, test } from "vitest";
import { until } from "../support/client.ts";
import { answerChallenge } from "../support/endpoint.ts";
import { DAY } from "../support/monitors.ts";
import { sharedService } from "../support/shared-service.ts";

const service = await sharedService();
const description = await service.anyone.must("GET", "/openapi.json");
const operations = Object.entries(description.paths).flatMap(([path, methods]: any) =>
  Object.entries(methods).map(([method, operation]: any) => ({ ...operation, path, method: method.toUpperCase() })),
);
const post = (client, path, body, key = "once") => client.call("POST", path, body, { "idempotency-key": key });

describe.concurrent("an Idempotency-Key", () => {
  test("makes one monitor, also in a race, and only for the same request", async () => {
    const [ada, ben] = await Promise.all([service.customer(), service.customer()]);
    const replies = await Promise.all(Array.from({ length: 6 }, () => post(ada, "/v1/monitors", { urls: [] })));
    const { items } = await ada.must("GET", "/v1/monitors");
    expect(items).toHaveLength(1);
    for (const { status, headers, body } of replies) {
      expect([status, body.id, headers.get("location")]).toEqual([201, items[0].id, `/v1/monitors/${items[0].id}`]);
    }
    expect(replies.filter(({ headers }) => headers.has("idempotent-replayed"))).toHaveLength(5);
    expect((await post(ada, "/v1/monitors", { urls: [], name: "other" })).status).toBe(422);
    expect((await post(ada, "/v1/overview")).status).toBe(422);
    expect((await post(ben, "/v1/monitors", { urls: [] })).body.id).not.toBe(items[0].id);
  });

  test("gives a secret again without storing it, and is not used up by a refusal", async () => {
    const customer = await service.customer();
    expect((await post(customer, "/v1/keys", { name: "" })).status).toBe(400);
    for (const [client, path] of [
      [customer, "/v1/keys"],
      [service.admin, "/admin/accounts"],
    ]) {
      const { body } = await post(client, path, { name: "CI" });
      expect((await post(client, path, { name: "CI" })).body).toEqual(body);
      const rows = await service.sql("SELECT * FROM idempotent_requests");
      const stored = JSON.stringify([rows, rows.map(({ reply }) => atob(reply ?? ""))]);
      expect(stored).not.toContain(body.apiKey);
    }
  });

  test("gives the result of a request whose caller hung up", async () => {
    const customer = await service.customer();
    const hungUp = Promise.withResolvers<void>();
    const site = service.web.site({ "*": (visit) => hungUp.promise.then(() => answerChallenge(visit)) });
    const body = JSON.stringify({ url: site.url("/hook") });
    const connection = new AbortController();
    const headers = { authorization: `Bearer ${customer.key}`, "idempotency-key": "once" };
    const first = fetch(`${service.url}/v1/webhooks`, { method: "POST", body, headers, signal: connection.signal });
    await until(() => site.visits().length > 0);
    connection.abort();
    await expect(first).rejects.toThrow();
    hungUp.resolve();
    expect(await post(customer, "/v1/webhooks", body)).toMatchObject({
      status: 201,
      body: { secret: expect.any(String) },
    });
    expect(site.visits()).toHaveLength(1);
  });

  test("gives a visitor the same free check", async () => {
    const start = () => post(service.anyone, "/v1/free-checks", { page: "nowhere.test" });
    const { body } = await start();
    expect(await start()).toMatchObject({ status: 202, body });
    await service.anyone.ended(body.id);
  });
});

describe.concurrent("every route", () => {
  test("refuses an unknown parameter, and answers only as it is described", async () => {
    const customer = await service.customer();
    for (const { method, path, operationId, responses } of operations.filter(({ path }) => path !== "/health")) {
      const client = path.startsWith("/admin") ? service.admin : customer;
      const send = (query) =>
        client.call(method, path.replace(/\{\w+\}/g, "x.test") + query, method === "GET" ? undefined : {});
      expect((await send("?verdicts=broken")).body.errors, operationId).toMatchObject([{ field: "verdicts" }]);
      if (path === "/admin/stop") continue;
      const { status, body } = await send("");
      expect(responses, operationId).toHaveProperty(String(status));
      if (status >= 400) expect(responses[status]["x-problem-types"], operationId).toContain(body.type);
    }
  });

  test("has an id of its own, and says how each event looks", () => {
    const ids = operations.map(({ operationId }) => operationId);
    expect(new Set(ids).size).toBe(ids.length);
    const { events } = description.components.schemas.Webhook.properties;
    expect(Object.keys(description.webhooks)).toEqual([...events.items.enum, "webhook.test"]);
  });

  test("says what is left of the quotas, in refusals and downloads too", async () => {
    const customer = await service.customer({ dailyLinks: 10, storedLinks: 20 });
    const urls = ["mailto:a@post.test", "mailto:b@post.test"];
    const started = await customer.call("POST", "/v1/checks", { urls });
    const others = [`/v1/checks/${started.body.id}/export`, "/v1/checks/none"].map((path) =>
      customer.call("GET", path),
    );
    for (const { headers } of [started, ...(await Promise.all(others))]) {
      expect(Object.fromEntries(headers)).toMatchObject({
        "quota-daily-limit": "10",
        "quota-daily-remaining": "8",
        "quota-daily-reset": expect.stringMatching(/^\d{1,5}$/),
        "quota-stored-remaining": "18",
      });
    }
  });
});

test("an Idempotency-Key is forgotten after a day", async () => {
  const customer = await service.customer();
  const { body } = await post(customer, "/v1/keys", { name: "CI" });
  await service.skip(DAY + 1000);
  await service.cron();
  expect(await service.sql("SELECT * FROM idempotent_requests")).toEqual([]);
  expect((await post(customer, "/v1/keys", { name: "CI" })).body.id).not.toBe(body.id);
});
