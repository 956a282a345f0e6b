import { beforeEach, describe, expect, test } from "vitest";
import { type Client, until } from "../support/client.ts";
import { addGitHub, json, type Repository, TOKEN } from "../support/github.ts";
import { serviceFor } from "../support/own-service.ts";
import { report } from "../support/reports.ts";
import { sleep } from "../support/service.ts";
import { sharedService } from "../support/shared-service.ts";
import { html, inTurn, redirect, status } from "../support/web.ts";

const CONFIRMED = "Confirmed by GitHub's API. The page itself was not requested.";
const times = <T>(count: number, make: (n: number) => T) => Array.from({ length: count }, (_, n) => make(n));
const urlOf = (path: string) => `https://github.com/${path}`;
const boats = (count: number, from = 0) => times(count, (n) => urlOf(`harbour/boat${from + n}`));

const REPOSITORIES: Record<string, Repository> = {
  ...Object.fromEntries(times(400, (n) => [`harbour/boat${n}`, {}])),
  "harbour/tides": { formerName: "quay/tide-tables", issues: [1], files: { main: ["README.md"] } },
  "harbour/payroll-2027": { formerName: "harbour/accounts", visibility: "PRIVATE" },
};

const service = await sharedService({ vars: { GITHUB_TOKEN: ` ${TOKEN}\n` } });
const { web } = service;
const { api, site, answer } = addGitHub(web, REPOSITORIES);
const sizes = () => api.visits().map(({ body }) => body.split("repository(").length - 1);
let customer: Client;

// There is one GitHub, so tests take turns, each on a day when no answer or pause of an earlier one holds.
beforeEach(async () => {
  expect(web.tooSoon()).toEqual([]);
  await service.skip(2 * 86_400_000);
  web.log.length = 0;
  api.routes["/graphql"] = answer;
  customer = await service.customer();
});

describe("links to GitHub", () => {
  test("go a hundred to a request, from all checks, and each request counts once a day", async () => {
    const other = await service.customer();
    const held = Promise.withResolvers<void>();
    api.routes["/graphql"] = (visit) => held.promise.then(() => answer(visit));
    const first = await customer.start({ urls: boats(150) });
    await until(() => api.visits().length > 0);
    // One message takes a check's orders to all its gates, so this site's visit shows that they have arrived.
    const witness = web.site();
    const second = await other.start({ urls: [...boats(60, 140), witness.url()] });
    await until(() => witness.visits().length > 0);
    held.resolve();
    expect((await customer.finish(first)).counts.ok).toBe(150);
    const { counts, link } = await other.finish(second);
    expect(counts.ok).toBe(61);
    expect(link(urlOf("harbour/boat140"))).toMatchObject({ reason: "ok", status: 200, evidence: CONFIRMED });
    expect(sizes()).toEqual([100, 100]);
    expect(site.requests()).toEqual([]);
    expect(
      await service.sql("SELECT host, requests FROM host_spending WHERE host LIKE '%github.com' ORDER BY requests"),
    ).toEqual([
      { host: api.host, requests: 1 },
      { host: api.host, requests: 2 },
    ]);
    expect(await other.checkOne(urlOf("harbour/boat0"))).toMatchObject({ cached: true, evidence: CONFIRMED });
  });

  test("that are not confirmed are requested, and nothing of a private repository or the token stays", async () => {
    const paths = [
      "harbour/accounts",
      "harbour/gone",
      "harbour/tides#nope",
      "quay/tide-tables/issues/1#issuecomment-4",
    ];
    const check = await customer.check({ urls: paths.map(urlOf) });
    const reasons = paths.map((path) => check.link(urlOf(path)).reason);
    expect(reasons).toEqual(["not-found", "not-found", "missing-fragment", "redirected"]);
    expect(check.link(urlOf(paths[3])).suggestions).toEqual([
      { kind: "moved", url: urlOf("harbour/tides/issues/1#issuecomment-4") },
    ]);
    expect(site.requests().sort()).toEqual(["GET /harbour/accounts", "GET /harbour/gone", "GET /harbour/tides"]);
    expect(api.requests()).toEqual(["POST /graphql"]);

    await customer.check({ urls: ["https://api.github.com/graphql"] });
    expect(web.log.filter((visit) => JSON.stringify(visit).includes(TOKEN))).toEqual([api.visits()[0]]);
    const stored = await service.object("CHECKS", check.id).sql("SELECT * FROM links");
    expect(JSON.stringify([check, stored, service.logs])).not.toMatch(new RegExp(`payroll|${TOKEN}`));
  });

  test("with a fragment need no page at depth status, and an excluded new name is not confirmed", async () => {
    expect(await customer.checkOne(urlOf("harbour/tides#nope"), { depth: "status" })).toMatchObject({
      evidence: CONFIRMED,
    });
    const renamed = await customer.checkOne(urlOf("quay/tide-tables"), { exclude: ["github.com/harbour"] });
    expect(renamed.reason).toBe("excluded");
    expect(site.requests()).toEqual(["GET /quay/tide-tables"]);
  });

  test("are requested singly when the token is unfit for a header", async (context) => {
    const { web, customer } = await serviceFor(context, { vars: { GITHUB_TOKEN: "two\nlines" } });
    const { api, site } = addGitHub(web, REPOSITORIES);
    expect((await customer.check({ urls: boats(2) })).counts.ok).toBe(2);
    expect([api.visits().length, site.visits().length]).toEqual([0, 2]);
  });

  test("are not looked up when GitHub is on the do-not-crawl list, even if its API is spared", async () => {
    const listings = { listed: ["github.com"], spared: ["api.github.com"] };
    await service.object("GATES", "github.com").call("setListings", listings, 1);
    const { links } = await customer.check({ urls: boats(3) });
    expect(links.map(({ reason }) => reason)).toEqual(times(3, () => "do-not-crawl"));
    expect(web.log).toEqual([]);
    await service.object("GATES", "github.com").call("setListings", { listed: [], spared: [] }, 2);
  });

  test("that wait for their page do not break the look-ups behind them into small requests", async () => {
    const id = await customer.start({ urls: [...times(199, (n) => urlOf(`harbour/tides/wiki/${n}`)), ...boats(50)] });
    await until(() => site.visits().length >= 5);
    expect(api.visits()).toHaveLength(1);
    await customer.must("DELETE", `/v1/checks/${id}`);
  });
});

describe("an API that fails", () => {
  const limited = { errors: [{ type: "RATE_LIMITED", message: "API rate limit exceeded" }] };
  test.for([
    ["refuses the token", status(401), 1],
    ["says with status 200 that its limit is reached", json(limited), 1],
    ["asks for a pause", status(403, { "retry-after": "20" }), 1],
    ["answers with a page", html(), 1],
    ["redirects", redirect("https://elsewhere.test/graphql", 307), 1],
    ["times out twice", status(502), 2],
    ["drops the connection twice", { fault: "drop" }, 2],
  ] as const)("leaves the links to be requested, and is then left alone: it %s", async ([, reply, tries]) => {
    const elsewhere = web.site(undefined, { host: "elsewhere.test" });
    api.routes["/graphql"] = reply;
    expect((await customer.check({ urls: boats(3) })).counts.ok).toBe(3);
    await service.object("GATES", api.host).reset();
    expect(await customer.checkOne(urlOf("harbour/tides"))).toMatchObject({ reason: "ok", evidence: null });
    expect([api, site, elsewhere].map((one) => one.visits().length)).toEqual([tries, 4, 0]);
  });

  test("once is asked again, for half as much", async () => {
    api.routes["/graphql"] = inTurn(status(504), answer);
    expect((await customer.check({ urls: boats(100) })).counts.ok).toBe(100);
    expect(sizes()).toEqual([100, 50, 50]);
    expect(site.requests()).toEqual([]);
  });

  test("or nears its hourly limit, rests until that is renewed", async () => {
    const reset = String(Math.round((await service.now()) / 1000) + 1200);
    const headers = { "x-ratelimit-limit": "1000", "x-ratelimit-remaining": "100", "x-ratelimit-reset": reset };
    api.routes["/graphql"] = inTurn(async (visit) => ({ ...(await answer(visit)), headers }), answer);
    const evidences: unknown[] = [];
    for (const url of boats(3)) {
      evidences.push((await customer.checkOne(url)).evidence);
      await sleep(1000);
      await service.skip(700_000);
    }
    expect(evidences).toEqual([CONFIRMED, null, CONFIRMED]);
  });
});

describe("links to other sites", () => {
  test("a wiki's look-ups and requests share its gate, and long titles keep an address short", async () => {
    const query = ({ url }) => {
      const titles = new URL(url).searchParams.get("titles")?.split("|");
      if (!titles) return status(404);
      return json({ query: { pages: titles.map((title) => ({ title, pageid: title === "Gone" ? undefined : 1 })) } });
    };
    const wiki = web.site({ "*": query }, { host: "ja.wikipedia.org" });
    const titles = ["Gone", ...times(59, (n) => `Tide${n}`), ...times(15, (n) => "潮".repeat(80) + n)];
    const { counts } = await customer.check({ urls: titles.map((title) => `https://${wiki.host}/wiki/${title}`) });
    expect(counts).toMatchObject({ ok: 74, broken: 1 });
    expect(
      wiki
        .visits()
        .map(({ path }) => path.split("?")[0])
        .sort(),
    ).toEqual([...times(3, () => "/w/api.php"), "/wiki/Gone"]);
    expect(wiki.visits().filter(({ url, method }) => url.length > 8000 || method !== "GET")).toEqual([]);
  });

  test("a listed wiki is not asked", async () => {
    const wiki = web.site(undefined, { host: "de.wikivoyage.org" });
    await report(service, wiki.host);
    expect((await customer.checkOne(wiki.url("/wiki/Kiel"))).reason).toBe("do-not-crawl");
    expect(wiki.requests()).toEqual([]);
  });

  test("crates are looked up together, without GitHub's token", async () => {
    const path = "/api/v1/crates?per_page=100&ids%5B%5D=moon&ids%5B%5D=tides";
    const registry = web.site({ [path]: json({ crates: [{ name: "tides" }] }) }, { host: "crates.io" });
    const { reasons } = await customer.check({
      urls: ["moon", "tides"].map((name) => `https://crates.io/crates/${name}`),
    });
    expect(Object.values(reasons)).toEqual(["not-found", "ok"]);
    expect(registry.requests()).toEqual([`GET ${path}`, "GET /crates/moon"]);
    expect(JSON.stringify(registry.visits())).not.toContain(TOKEN);
  });
});
