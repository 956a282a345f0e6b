import { describe, expect, test } from "vitest";
import { Client, until } from "../support/client.ts";
import { sleep, startService } from "../support/service.ts";
import { sharedService } from "../support/shared-service.ts";
import { linksTo } from "../support/web.ts";

const service = await sharedService();
const { web, anyone } = service;
const [ada, ben] = await Promise.all([service.customer(), service.customer()]);
/** Links that are judged without a request. */
const mailtos = (count) => Array.from({ length: count }, (_, n) => `mailto:${n}@post.test`);

describe.concurrent("keys", () => {
  test("every route that is not meant for everyone wants the right kind of key", async () => {
    const { paths } = await anyone.must("GET", "/openapi.json");
    const routes = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
    const open = ["GET /health", "POST /v1/free-checks", "POST /v1/do-not-crawl"];
    expect(routes.length).toBeGreaterThan(15);
    for (const route of routes.filter((one) => !open.includes(one))) {
      const [method, path] = route.replace(/\{\w+\}/g, "x").split(" ");
      const strangers = [
        anyone,
        new Client(service.url, "dk_unknown"),
        path.startsWith("/admin") ? ada : service.admin,
      ];
      for (const stranger of strangers) {
        const { status, headers } = await stranger.call(
          method,
          `${path}${path.endsWith("export") ? "?format=csv" : ""}`,
          method === "GET" ? undefined : {},
        );
        expect([route, status, headers.get("content-type")]).toEqual([route, 401, "application/problem+json"]);
      }
    }
  });

  test("are shown once, stored as hashes, and can be revoked, but not the last", async () => {
    const customer = await service.customer();
    const { id, apiKey } = await customer.must("POST", "/v1/keys", { name: "CI" });
    const second = new Client(service.url, apiKey);
    const { items } = await second.must("GET", "/v1/keys");
    expect(items.map((key) => key.name)).toEqual(["first key", "CI"]);
    expect(JSON.stringify([items, await service.sql("SELECT * FROM api_keys")])).not.toContain(apiKey);

    expect((await ben.call("DELETE", `/v1/keys/${id}`)).status).toBe(404);
    await customer.must("DELETE", `/v1/keys/${id}`);
    expect((await second.call("GET", "/v1/account")).status).toBe(401);
    expect((await customer.call("DELETE", `/v1/keys/${items[0].id}`)).status).toBe(409);
  });

  test("a customer sees only their own checks", async () => {
    const id = await ada.start({ urls: mailtos(1) });
    for (const [method, path] of [
      ["GET", ""],
      ["GET", "/links"],
      ["POST", "/cancel"],
      ["DELETE", ""],
    ]) {
      expect((await ben.call(method, `/v1/checks/${id}${path}`)).status).toBe(404);
      expect((await anyone.call(method, `/v1/checks/${id}${path}`)).status).toBe(401);
    }
    expect(JSON.stringify(await ben.must("GET", "/v1/checks"))).not.toContain(id);
  });
});

describe.concurrent("input", () => {
  test.for([
    [{}, "page"],
    [{ page: "a.test", urls: ["b.test"] }, "urls"],
    [{ page: "not an address" }, "page"],
    [{ page: "ftp://a.test/" }, "page"],
    [{ page: `a.test/${"x".repeat(9000)}` }, "page"],
    [{ urls: ["", " "] }, "urls"],
    [{ urls: ["a.test", 7] }, "urls[1]"],
    [{ urls: mailtos(20_001) }, "urls"],
    [{ page: "a.test", depth: "deep" }, "depth"],
    [{ page: "a.test", maxAge: -1 }, "maxAge"],
    [{ page: "a.test", exclude: ["^https://a\\.test"] }, "exclude[0]"],
    [{ page: "a.test", excludes: [] }, "excludes"],
    [[], "body"],
  ])("case %# is refused, naming the field", async ([body, field]) => {
    const reply = await ada.call("POST", "/v1/checks", body);
    expect(reply.status).toBe(400);
    expect(reply.body.errors.map((error) => error.field)).toContain(field);
  });

  test("malformed and oversized bodies get a problem", async () => {
    expect(await ada.call("POST", "/v1/checks", '{"page":')).toMatchObject({
      status: 400,
      body: { detail: expect.stringContaining("JSON") },
    });
    expect((await ada.call("POST", "/v1/checks", { urls: ["x".repeat(17 * 2 ** 20)] })).status).toBe(413);
  });

  test("is taken as people type it, and one bad URL fails no other", async () => {
    const { host } = web.site();
    const urls = [
      `\uFEFF${host}/a\r`,
      "",
      ` HTTPS://${host.toUpperCase()}/a `,
      "not a url",
      "htp://a.test/",
      `https://${host}/${"x".repeat(9000)}`,
    ];
    const body = `\uFEFF${JSON.stringify({ urls, depth: " Status" })}`;
    const { id } = await ada.must("POST", "/v1/checks", body, { "content-type": "application/x-www-form-urlencoded" });
    const { links } = await ada.finish(id);
    expect(links.map((link) => [link.url.slice(0, 24), link.reason])).toEqual([
      ["htp://a.test/", "invalid-url"],
      [`https://${host}/a`, "ok"],
      [`https://${host}/${"x".repeat(30)}`.slice(0, 24), "over-limit"],
      ["not a url", "invalid-url"],
    ]);
  });

  test("an idempotency key gives one check, also in a race, and only for the same request", async () => {
    const post = (customer, count) =>
      customer.call("POST", "/v1/checks", { urls: mailtos(count) }, { "idempotency-key": "deploy-7" });
    const replies = await Promise.all(Array.from({ length: 8 }, () => post(ada, 2)));
    expect(new Set(replies.map(({ status, body }) => `${status} ${body.id}`)).size).toBe(1);
    expect((await post(ada, 3)).status).toBe(422);
    expect((await post(ben, 2)).body.id).not.toBe(replies[0].body.id);
  });
});

describe.concurrent("results", () => {
  test("are filtered and paged", async () => {
    const id = await ada.start({ urls: [...mailtos(1100), "no address", web.site().url()] });
    expect((await ada.finish(id)).links).toHaveLength(1102);
    expect(await ada.links(id, "verdict=skipped")).toHaveLength(1100);
    expect((await ada.links(id, "verdict=ok,Broken")).map((link) => link.verdict)).toEqual(["ok", "broken"]);
    for (const query of ["limit=501", "limit=0", "verdict=dead", "cursor=nonsense"]) {
      expect((await ada.call("GET", `/v1/checks/${id}/links?${query}`)).body.errors[0].field).toContain(
        query.split("=")[0],
      );
    }
  });

  test("are not waited for when they are excluded", async () => {
    const [slow, excluded] = [web.site({ "*": { fault: "hang" } }), web.site()];
    const urls = [slow.url(), ...Array.from({ length: 200 }, (_, n) => excluded.url(`/${n}`))];
    const id = await ada.start({ urls, exclude: [excluded.host] });
    const { counts } = await until(async () => {
      const check = await ada.must("GET", `/v1/checks/${id}`);
      return check.counts.skipped > 0 && check;
    });
    await ada.must("POST", `/v1/checks/${id}/cancel`);
    expect([counts.pending, counts.skipped, excluded.visits()]).toEqual([1, 200, []]);
  });

  test("show while the check runs, and stay when it is cancelled", async () => {
    const site = web.site();
    const id = await ada.start({ urls: Array.from({ length: 200 }, (_, n) => site.url(`/${n}`)) });
    // Two results give the host's pace.
    await until(async () => (await ada.links(id)).length > 1);
    expect(await until(async () => (await ada.must("GET", `/v1/checks/${id}`)).secondsLeft)).toBeGreaterThan(100);
    const { state, counts } = await ada.must("POST", `/v1/checks/${id}/cancel`);
    const cancelledAt = performance.now();
    await sleep(5000);
    expect(state).toBe("cancelled");
    expect(await ada.links(id)).toHaveLength(counts.ok);
    expect(site.visits().filter(({ at }) => at > cancelledAt).length).toBeLessThanOrEqual(2);
  });

  test("checks are listed newest first, in pages", async () => {
    const customer = await service.customer();
    const ids = [];
    for (let n = 0; n < 3; n++) ids.unshift(await customer.start({ urls: mailtos(1) }));
    const first = await customer.must("GET", "/v1/checks?limit=2");
    const second = await customer.must("GET", `/v1/checks?limit=2&cursor=${first.next}`);
    expect([...first.items, ...second.items].map((check) => check.id)).toEqual(ids);
    expect(second.next).toBeNull();
  });
});

describe.concurrent("quotas", () => {
  test("refuse a list that does not fit, and cut a page short", async () => {
    const customer = await service.customer({ dailyLinks: 10 });
    const refusal = await customer.call("POST", "/v1/checks", { urls: mailtos(11) });
    expect(refusal).toMatchObject({
      status: 429,
      body: { limit: "daily-links", liftsAt: expect.stringMatching(/T00:00/) },
    });
    const check = await customer.check({ page: web.site({ "/": linksTo(...mailtos(15)) }).url() });
    expect(check).toMatchObject({ state: "done", counts: { total: 10 }, cutShort: { limit: "quota" } });
  });

  test("hold under simultaneous requests", async () => {
    const customer = await service.customer({ dailyLinks: 10 });
    await Promise.all(Array.from({ length: 8 }, () => customer.call("POST", "/v1/checks", { urls: mailtos(4) })));
    expect((await customer.must("GET", "/v1/account")).dailyLinks.used).toBeLessThanOrEqual(10);
  });

  test("deleting a check frees its storage, not its day", async () => {
    const customer = await service.customer({ storedLinks: 5 });
    const { id } = await customer.check({ urls: mailtos(5) });
    expect((await customer.call("POST", "/v1/checks", { urls: mailtos(1) })).body.limit).toBe("stored-links");
    await customer.must("DELETE", `/v1/checks/${id}`);
    expect(await customer.must("GET", "/v1/account")).toMatchObject({
      dailyLinks: { used: 5 },
      storedLinks: { used: 0 },
    });
  });
});

test.concurrent("/health names a missing setting, and no work is taken", async () => {
  const broken = await startService({ vars: { MAIL_FROM: "" } });
  const replies = [
    await broken.anyone.call("GET", "/health"),
    await broken.admin.call("POST", "/admin/accounts", { name: "x" }),
  ];
  await broken.stop();
  for (const reply of replies)
    expect(reply).toMatchObject({ status: 503, body: { detail: expect.stringContaining("MAIL_FROM") } });
});

test.concurrent("/admin is shut without a token", async () => {
  const shut = await startService({ vars: { ADMIN_TOKEN: "" } });
  const reply = await shut.anyone.call("POST", "/admin/accounts", { name: "x" }, { authorization: "Bearer " });
  await shut.stop();
  expect(reply.status).toBe(403);
});
