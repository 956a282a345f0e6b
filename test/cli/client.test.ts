import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { Doorknock, verifyWebhook } from "../../src/client/index.ts";
import { until } from "../support/client.ts";
import { file, html, inTurn, type Routes, redirect, status, Web } from "../support/web.ts";

const json = (value: object) => file("application/json", JSON.stringify(value));
const problem = (status: number, code: string, more = {}) => ({
  ...json({ type: `urn:doorknock:problem:${code}`, detail: "No.", ...more }),
  status,
});

async function serving(routes: Routes, options = {}) {
  const web = await Web.start();
  onTestFinished(() => web.stop());
  const client = new Doorknock({ url: `http://${web.address}/v1/`, key: "dk_key\n", ...options });
  return { site: web.site(routes, { host: "127.0.0.1" }), client };
}

test("a POST is repeated under one idempotency key, and the next has another", async () => {
  const { site, client } = await serving({ "*": inTurn({ fault: "drop" }, status(503), json({ id: "c" })) });
  expect(await client.startCheck({ page: "a.test" })).toEqual({ id: "c" });
  await client.keys.create({ name: "CI" });
  const keys = site.visits().map(({ headers }) => headers["idempotency-key"]);
  expect([keys.slice(0, 3), new Set(keys).size]).toEqual([Array(3).fill(keys[0] ?? "missing"), 2]);
});

test("a refusal is not repeated, and an attempt that hangs is given up", async () => {
  const liftsAt = "2027-01-06T00:00:00.000Z";
  const { site, client } = await serving(
    { "/v1/checks": problem(429, "over-limit", { liftsAt }), "*": { fault: "hang" } },
    { maxRetries: 1, timeoutMs: 2000 },
  );
  await expect(client.check({ page: "a.test" })).rejects.toMatchObject({
    status: 429,
    code: "over-limit",
    message: "No. Try again at 2027-01-06 00:00 UTC.",
  });
  await expect(client.account.get()).rejects.toThrow(`No answer from ${client.url}: it took too long`);
  expect(site.requests()).toEqual(["POST /v1/checks", "GET /v1/account", "GET /v1/account"]);
});

test("a deletion whose reply was lost has succeeded", async () => {
  const { client } = await serving({ "*": inTurn({ fault: "drop" }, problem(404, "not-found")) });
  await client.checks.delete("c");
  await expect(client.checks.delete("c")).rejects.toMatchObject({ code: "not-found" });
});

test("an id stays one step of the path, and a list is read past an empty page", async () => {
  const pages = [json({ items: [1], next: "a=" }), json({ items: [], next: "b" }), json({ items: [2], next: null })];
  const { site, client } = await serving({ "*": inTurn(...pages) });
  expect(await client.checks.results("a/b?", { verdict: ["ok", "broken"], cursor: undefined }).all()).toEqual([1, 2]);
  const first = "GET /v1/checks/a%2Fb%3F/results?verdict=ok%2Cbroken";
  expect(site.requests()).toEqual([first, `${first}&cursor=a%3D&wait=25`, `${first}&cursor=b&wait=25`]);
  await expect(client.documents.delete("mon_1", "..")).rejects.toThrow("cannot be an id");
});

test("`signal` ends a wait, and `cancelWhen` ends the check", async () => {
  const { site, client } = await serving({
    "/v1/checks/c/cancel": json({ state: "cancelled" }),
    "*": { fault: "hang" },
  });
  const stop = new AbortController();
  const waits = [
    client.waitForCheck("c", { signal: stop.signal }),
    client.waitForCheck("c", { cancelWhen: stop.signal }),
  ];
  await until(() => site.visits().length === 2);
  stop.abort();
  expect(await Promise.allSettled(waits)).toMatchObject([
    { reason: { name: "AbortError" } },
    { value: { state: "cancelled" } },
  ]);
  expect(site.visits()).toHaveLength(3);
});

test("what is not the API is called so, and the key follows no redirect", async () => {
  const { site, client } = await serving({ "/v1/keys": html(), "/v1/account": redirect("/v1/keys") });
  await expect(client.account.get()).rejects.toThrow("a redirect to /v1/keys");
  await expect(client.keys.list()).rejects.toThrow("not as Doorknock's API does");
  expect(site.requests()).toEqual(["GET /v1/account", "GET /v1/keys"]);
});

test("a webhook is taken only whole, fresh and under its own secret", () => {
  const [secret, another] = ["one", "two"].map((text) => `whsec_${btoa(text.repeat(8))}`);
  const body = '{"type":"webhook.test","data":{"name":"Zürich"}}';
  const signedAt = (time: Date) => ({
    "Webhook-Id": "msg_1",
    "webhook-timestamp": String(Math.floor(time.getTime() / 1000)),
    "webhook-signature": new Webhook(secret).sign("msg_1", time, body),
  });
  const headers = signedAt(new Date());
  expect(verifyWebhook(body, headers, secret)).toEqual(JSON.parse(body));
  expect(verifyWebhook(Buffer.from(body), new Headers(headers), secret)).toEqual(JSON.parse(body));
  expect(() => verifyWebhook(`${body} `, headers, secret)).toThrow("signature");
  expect(() => verifyWebhook(body, headers, another)).toThrow("signature");
  expect(() => verifyWebhook(body, signedAt(new Date(Date.now() - 600_000)), secret)).toThrow("old");
  expect(() => verifyWebhook(JSON.parse(body), headers, secret)).toThrow("Parsed JSON");
});
