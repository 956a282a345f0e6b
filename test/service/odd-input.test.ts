import { describe, expect, test } from "vitest";
import { addWebhook } from "../support/endpoint.ts";
import { sharedService } from "../support/shared-service.ts";
import { prove } from "../support/sites.ts";

const service = await sharedService();
const { web, anyone, admin } = service;
const [ada, ben] = await Promise.all([service.customer(), service.customer()]);
const site = web.site();
const [proof, webhook] = await Promise.all([prove(ada, site), addWebhook(web, ada)]);
const monitor = await ada.must("POST", "/v1/monitors", { urls: ["mailto:a@post.test"] });
const recipient = await ada.must("POST", `/v1/monitors/${monitor.id}/recipients`, { email: "ada@post.test" });
const document = { url: site.url(), html: "<p>Hello" };
await ada.must("PUT", `/v1/monitors/${monitor.id}/documents/post-1`, document);
const pattern = { from: `${site.host}/old/*`, to: `${site.host}/new/$1` };

/** One of Ada's things of each kind, by the step of the path that comes before its id. */
const IDS = {
  checks: await ada.start({ urls: ["mailto:a@post.test"] }),
  keys: (await ada.must("POST", "/v1/keys", { name: "spare" })).id,
  sites: proof.id,
  monitors: monitor.id,
  recipients: recipient.id,
  webhooks: webhook.id,
  rewrites: (await ada.must("POST", "/v1/rewrites", pattern)).id,
  documents: "post-1",
  accounts: (await service.customer()).id,
};
/** A good value for each field that a request cannot do without. */
const NEEDED = {
  ...pattern,
  name: "Name",
  host: "listed.test",
  email: "someone@post.test",
  method: "dns",
  url: "mailto:a@post.test",
  urls: ["mailto:a@post.test"],
  page: "no-such-host.test",
};
const ODD_TEXTS = ["", "a\0b.test", "__proto__", "%'\"<\\", "-1e400", "x".repeat(9000)];
const ODD_VALUES = [...ODD_TEXTS, "a\ud800.test/\udc00", null, 1e300, [null], ["\0\ud800"], {}];

const { paths } = await anyone.must("GET", "/openapi.json");
const routes = Object.entries(paths).flatMap(([path, methods]: [string, any]) =>
  Object.entries(methods).map(([method, { requestBody, parameters = [] }]: [string, any]) => {
    const schema = requestBody?.content["application/json"].schema;
    const needed = schema?.required ?? (schema?.properties.site ? ["urls"] : []);
    const query = parameters.filter((parameter) => parameter.in === "query");
    return {
      name: `${method.toUpperCase()} ${path}`,
      method: method.toUpperCase(),
      template: path,
      path: path.replace(/([\w-]+)\/\{\w+\}/g, (_, kind) => `${kind}/${IDS[kind] ?? "x"}`),
      body:
        schema &&
        (path.endsWith("{documentId}") ? document : Object.fromEntries(needed.map((field) => [field, NEEDED[field]]))),
      fields: Object.keys(schema?.properties ?? {}),
      queries: query.map(({ name }) => name),
      neededQuery: new URLSearchParams(
        query.filter(({ required }) => required).map(({ name }) => [name, NEEDED[name]]),
      ),
    };
  }),
);

test("no route lets one customer see or change another's things", async () => {
  const withIds = routes.filter(({ template }) => /^\/v1\/.*\{/.test(template));
  expect(withIds.length).toBeGreaterThan(25);
  const ownMonitor = await ben.must("POST", "/v1/monitors", { urls: [] });
  const underOwn = { method: "DELETE", path: `/v1/monitors/${ownMonitor.id}/recipients/${recipient.id}` };
  for (const { method, path, neededQuery, body } of [...withIds, { ...underOwn, neededQuery: "", body: undefined }]) {
    expect(path).not.toMatch(/\/x(\/|$)/);
    expect([method, path, (await ben.call(method, `${path}?${neededQuery}`, body)).status]).toEqual([
      method,
      path,
      404,
    ]);
  }
  for (const { path } of routes.filter(({ name }) => /^GET \/v1\/[^{]*$/.test(name))) {
    expect(JSON.stringify(await ben.must("GET", path))).not.toMatch(new RegExp(Object.values(IDS).join("|")));
  }
});

let visitors = 0;

describe.concurrent("odd input is taken, or refused with its cause", () => {
  test.for(routes)("$name", async ({ method, template, path, body, fields, queries }, { expect }) => {
    const requests = [
      ...fields.flatMap((field) => ODD_VALUES.map((value) => [path, { ...body, [field]: value }])),
      ...(body ? ["", "null", "[]", '{"__proto__": {"name": "x"}}', "[".repeat(50_000)] : []).map((raw) => [path, raw]),
      ...ODD_TEXTS.map(encodeURIComponent).flatMap((text) => [
        ...queries.map((name) => [`${path}?${name}=${text}`]),
        ...(template.includes("{") ? [[template.replace(/\{\w+\}/g, text), body]] : []),
      ]),
    ];
    for (const [address, sent] of requests) {
      const visitor = { "cf-connecting-ip": `2001:db8:${(++visitors).toString(16)}::1` };
      const reply = await (path.startsWith("/admin") ? admin : ada).call(method, address, sent, visitor);
      const request = `${address.slice(0, 100)} ${JSON.stringify(sent)?.slice(0, 200)}`;
      expect.soft(reply.status, request).toBeLessThan(500);
      if (reply.status >= 400) expect.soft(reply.body.detail, request).toMatch(/\w/);
    }
  });
});

test("null for an optional field means that it is left out, and a needed field is asked for", async () => {
  const urls = [{ url: "mailto:a@post.test", citedAt: null }];
  const check = await ben.check({ page: null, urls, site: null, depth: null, maxAge: null, exclude: null });
  expect(check).toMatchObject({ state: "done", depth: "content", counts: { total: 1 } });
  expect((await ben.call("POST", "/v1/keys", { name: null })).body.detail).toBe("name: This field is needed.");
  expect((await ben.call("GET", "/v1/checks?limit=ten")).body.detail).toBe("limit: Give a number.");
});

test("a name is one line of text", async () => {
  expect((await ben.must("POST", "/v1/keys", { name: " Night\r\nbuild\0" })).name).toBe("Night build");
  expect((await ben.call("POST", "/v1/keys", { name: "\0" })).body.detail).toBe("name: Give a name.");
});

test("a wrong method is told the right ones, and a final slash is forgiven", async () => {
  const { status, headers, body } = await ben.call("GET", "/v1/checks/any/cancel");
  expect([status, headers.get("allow"), body.detail]).toEqual([405, "POST", "Use POST, not GET."]);
  for (const path of ["/bot", "/v1/checks"]) {
    expect((await ben.call("GET", `${path}/`)).headers.get("location")).toBe(service.url + path);
  }
});
