import { expect, test } from "vitest";
import { Client } from "../support/client.ts";
import { watch } from "../support/monitors.ts";
import { OPEN_SIGN_UP, Person } from "../support/person.ts";
import { sharedService } from "../support/shared-service.ts";
import { prove } from "../support/sites.ts";
import { linksTo } from "../support/web.ts";

const service = await sharedService(OPEN_SIGN_UP);
const { paths } = await service.anyone.must("GET", "/openapi.json");
const routes = Object.entries(paths)
  .flatMap(([path, methods]: any) =>
    Object.entries(methods).map(([method, operation]: any) => ({ ...operation, path, method: method.toUpperCase() })),
  )
  .filter(({ security }) => security?.[0].apiKey);

async function keyOf(customer: Client, limits: object) {
  const { apiKey, id } = await customer.must("POST", "/v1/keys", { name: "limited", ...limits });
  return new Client(service.url, apiKey, id);
}

const send = (client: Client, { method, path }, id = "x") =>
  client.call(method, path.replace("{id}", id).replace(/\{\w+\}/g, "x"), method === "GET" ? undefined : {});
const idsIn = async (client: Client, path: string) => (await client.must("GET", path)).items.map(({ id }) => id).sort();

test.concurrent("a read-only key reads everything, and changes nothing", async () => {
  const reader = await keyOf(await service.customer(), { readOnly: true });
  for (const route of routes) {
    const reads = route.method === "GET" || route.path === "/v1/link-health";
    expect([route.operationId, (await send(reader, route)).status === 403]).toEqual([route.operationId, !reads]);
  }
});

test.concurrent("a site's key gets nothing of another site, and nothing that is about the whole account", async () => {
  const customer = await service.customer();
  const outside = service.web.site().url();
  const [own, other] = [service.web.site({ "/": linksTo() }), service.web.site({ "/": linksTo(outside) })];
  const key = await keyOf(customer, { site: ` HTTPS://WWW.${own.host}/about ` });
  const monitor = await watch(customer, { page: other.url() });
  await monitor.idle();
  const ids = {
    monitors: monitor.id,
    checks: await customer.start({ page: `https://${own.host}.other.test/?${own.url()}` }),
    sites: (await customer.must("POST", "/v1/sites", { host: other.host })).id,
  };
  for (const route of routes.filter(({ path }) => !/^\/v1\/(account|link-health|checks|monitors|sites)$/.test(path))) {
    const id = ids[route.path.split("/")[2]];
    // An empty body can be refused before the id is looked at.
    const statuses = id ? [404, ...(route.requestBody || route.path.endsWith("/places") ? [400] : [])] : [403];
    expect(statuses, route.operationId).toContain((await send(key, route, id)).status);
  }
  for (const list of Object.keys(ids)) expect(await idsIn(key, `/v1/${list}`)).toEqual([]);
  for (const [path, body] of [
    ["checks", { page: other.url() }],
    ["checks", { page: `sub.${own.host}` }],
    ["checks", { document: { url: other.url(), html: "" } }],
    ["monitors", { page: other.url("/b") }],
    ["sites", { host: other.host }],
  ]) {
    expect((await key.call("POST", `/v1/${path}`, body)).status).toBe(403);
  }
  const healthFor = async (client) =>
    (await client.must("POST", "/v1/link-health", { urls: [outside] })).items[0].health;
  expect([await healthFor(customer), await healthFor(key)]).toEqual(["alive", null]);
});

test.concurrent("a site's key can do all that a CMS needs, and so can the key that replaces it", async () => {
  const customer = await service.customer();
  const site = service.web.site({ "/": linksTo() });
  const [key, successor] = [await keyOf(customer, { site: site.host }), await keyOf(customer, { site: site.host })];
  const proof = await prove(key, site);
  const monitors = [await watch(customer, { page: `http://www.${site.host}:8080` }), await watch(key, { urls: [] })];
  await key.must("PUT", `${monitors[1].path}/documents/1`, { url: site.url(), html: "" });
  const checks = [await customer.start({ page: site.url() }), await key.start({ urls: ["mailto:a@post.test"] })];
  await customer.start({ urls: ["mailto:a@post.test"] });

  expect(await idsIn(successor, "/v1/sites")).toEqual([proof.id]);
  expect(await idsIn(successor, "/v1/monitors")).toEqual(monitors.map(({ id }) => id).sort());
  expect(await idsIn(successor, "/v1/checks")).toEqual(checks.toSorted());
  for (const path of [...monitors.map(({ path }) => path), ...checks.map((id) => `/v1/checks/${id}`)]) {
    expect(await successor.must("GET", path)).toHaveProperty("id");
  }
});

test.concurrent("an account keeps one key without limits", async () => {
  const customer = await service.customer();
  const limited = await keyOf(customer, { readOnly: true, site: "example.org" });
  const { items } = await customer.must("GET", "/v1/keys");
  expect(items).toMatchObject([
    { readOnly: false, site: null },
    { readOnly: true, site: "example.org" },
  ]);
  expect((await customer.call("DELETE", `/v1/keys/${items[0].id}`)).status).toBe(409);
  await customer.must("DELETE", `/v1/keys/${limited.id}`);
  expect((await customer.call("POST", "/v1/keys", { name: "x", site: "" })).body.errors[0].field).toBe("site");
});

test.concurrent("the app's form makes a key with both limits, and shows them", async () => {
  const owner = await Person.signedIn(service);
  expect((await owner.post("/app/keys", { name: "Plugin", site: "not a host" })).status).toBe(400);
  const page = await owner.post("/app/keys", { name: "Plugin", access: "read", site: "https://www.example.org/" });
  expect(page.textOf(".items li")).toEqual([expect.stringContaining("read only · only example.org")]);
  const key = new Client(service.url, page.textOf(".secret code")[0]);
  const replies = [key.call("GET", "/v1/checks"), key.call("GET", "/v1/keys"), key.call("POST", "/v1/monitors", {})];
  expect((await Promise.all(replies)).map(({ status }) => status)).toEqual([200, 403, 403]);

  const full = await owner.post("/app/keys", { name: "All", access: "full", site: "" });
  expect((await new Client(service.url, full.textOf(".secret code")[0]).call("GET", "/v1/keys")).status).toBe(200);
});
