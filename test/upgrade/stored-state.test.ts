// What release 0.1.0 stored must open whole. This goes by the API, the pages and the sites' own logs alone, so that it
// holds however the state is kept today. The tests run in turn: cron first runs in the last group.
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { afterAll, describe, expect, test } from "vitest";
import { startLocalService } from "../../src/cli/runtime/local-service.ts";
import { Client, until } from "../support/client.ts";
import { status, Web } from "../support/web.ts";
import { addSites } from "./fixtures/0.1.0/sites.ts";
import { restoreReleaseState } from "./release-state.ts";

const ADMIN_TOKEN = "admin-token-for-tests";
/** Worded afresh in each reply, or an estimate. */
const NOT_STORED = new Set(["message", "advice", "why", "instructions", "secondsLeft"]);

const folder = mkdtempDisposableSync(join(tmpdir(), "doorknock-upgrade-"));
const old = restoreReleaseState(folder.path);
const web = await Web.start();
const sites = addSites(web, { isUpgraded: true });
const errors: string[] = [];
const service = await startLocalService({
  stateDir: folder.path,
  upstream: web.address,
  vars: { ADMIN_TOKEN },
  onLog: (line) => line.startsWith('{"level":"error"') && errors.push(line),
});
const customer = new Client(service.url, old.apiKey);
const clients = { customer, anyone: new Client(service.url), admin: new Client(service.url, ADMIN_TOKEN) };

afterAll(async () => {
  await service.stop();
  web.stop();
  folder.remove();
  expect({ errors, tooSoon: web.tooSoon() }).toEqual({ errors: [], tooSoon: [] });
});

/** A reply without the service's own address, and without any password, which a later release need not keep. */
function stored(reply: unknown) {
  const json = JSON.stringify(reply, (key, value) => (NOT_STORED.has(key) ? undefined : value));
  return JSON.parse(json.replace(/127\.0\.0\.1:\d+/g, "service").replace(/\/\/[^/"@]+@/g, "//"));
}

/** New fields may have joined the old ones. */
async function expectReplyAsBefore(who: keyof typeof clients, path: string) {
  expect(stored(await clients[who].must("GET", path))).toMatchObject(stored(old.replies[who][path]));
}

const nameOf = (path: string) =>
  path.replace(/\w+_\w{32}/, (id) => Object.keys(old.finished).find((name) => old.finished[name] === id) ?? ":id");

describe("before cron has run", () => {
  test("a listed host gets no request", async () => {
    const { apiKey } = await clients.admin.must("POST", "/admin/accounts", { name: "newcomer" });
    const listed = [sites.listed, sites.underListed, sites.reported];
    const { links } = await new Client(service.url, apiKey).check({ urls: listed.map((site) => site.url()) });
    expect(links.map((link) => link.reason)).toEqual(listed.map(() => "do-not-crawl"));
    expect(listed.flatMap((site) => site.requests())).toEqual([]);
  });

  for (const who of ["customer", "anyone", "admin"] as const) {
    for (const path of Object.keys(old.replies[who])) {
      test(`${who} reads ${nameOf(path)} as before`, () => expectReplyAsBefore(who, path));
    }
  }

  test("the account's checks are listed, newest first", async () => {
    const checks = [...Object.values(old.finished), ...Object.values(old.running)]
      .map((id) => ({ ...old.replies.customer, ...old.replies.running })[`/v1/checks/${id}`])
      .toSorted((a, b) => b.createdAt.localeCompare(a.createdAt));
    const { items } = await customer.must("GET", "/v1/checks");
    expect(items.map(({ id }) => id)).toEqual(checks.map(({ id }) => id));
  });

  test("results can be filtered and exported", async () => {
    const broken = await customer.links(old.finished.page, "verdict=broken");
    expect(broken.map((link) => link.url)).toEqual([sites.ferry.url("/gone")]);
    expect(await customer.must("GET", `/v1/checks/${old.finished.page}/export?format=csv`)).toContain("Météo");
  });

  test.for([
    ["shared", "ferry.test/gone"],
    ["free", "mill.test/gone"],
    ["monitor", "dying.test"],
    ["badge", "1 dead"],
    ["overview", "Harbour links"],
    ["digest", "ada@mail.test"],
  ])("the %s page opens at its old address", async ([page, text]) => {
    expect(await clients.anyone.must("GET", old.pages[page])).toContain(text);
  });

  test("a repeated request still gets its first check", async () => {
    const { key, request } = old.repeatable;
    const { id } = await customer.must("POST", "/v1/checks", request, { "idempotency-key": key });
    expect(id).toBe(old.finished.list);
  });
});

describe("with cron running", () => {
  const withCron = <T>(probe: () => Promise<T> | T) => until(() => service.runCron().then(probe), 60);

  /** Its results from before the upgrade must still be there, and not have been asked for again. */
  async function finish(id: string) {
    await withCron(async () => (await customer.must("GET", `/v1/checks/${id}`)).state !== "running");
    const check = await customer.finish(id);
    const { kind, target, depth, createdAt } = old.replies.running[`/v1/checks/${id}`];
    expect(check).toMatchObject({ state: "done", kind, target, depth, createdAt });
    for (const { url, reason, checkedAt } of old.replies.running[`/v1/checks/${id}/links`].items) {
      expect(check.link(url)).toMatchObject({ reason, checkedAt });
    }
    return check;
  }

  test("a running list finishes, with its suggestions", async () => {
    const { reasons, link } = await finish(old.running.list);
    const gone = sites.mill.url("/gone");
    expect(reasons).toEqual({ [sites.list.url("/done")]: "ok", [sites.list.url("/slow")]: "ok", [gone]: "not-found" });
    expect(link(gone).suggestions).toMatchObject([{ kind: "archive" }]);
  });

  test("a page that was not yet read is read", async () => {
    const { reasons } = await finish(old.running.page);
    expect(reasons).toEqual({ [sites.steady.url()]: "ok", [sites.dying.url()]: "not-found" });
  });

  test("a crawl that was part-way finds the rest, and counts each place once", async () => {
    const { reasons, link } = await finish(old.running.crawl);
    const { url } = sites.crawled;
    const gone = sites.mill.url("/gone");
    const working = Object.fromEntries(["/", "/read", "/slow", "/last"].map((path) => [url(path), "ok"]));
    expect(reasons).toEqual({ ...working, [url("/missing")]: "not-found", [gone]: "not-found" });
    expect(link(gone).sourceCount).toBe(3);
    expect(new Set(link(gone).sources.map(({ page }) => page))).toEqual(new Set(["/", "/read", "/slow"].map(url)));
  });

  test("a proof still allows a crawl", async () => {
    expect(await customer.start({ site: sites.harbour.url(), maxPages: 1 })).toMatch(/^chk_/);
  });

  test("the monitor goes on from its history, and its webhook gets only the news, under the old secret", async () => {
    const path = `/v1/monitors/${old.monitor}`;
    const broken = sites.watched.url("/about");
    sites.watched.routes["/about"] = status(404);
    await customer.must("POST", `${path}/run`);
    const linkNotices = () =>
      sites.hook
        .visits()
        .map(({ body, headers }): any => new Webhook(old.webhookSecret).verify(body, headers as any))
        .filter(({ type }) => type.startsWith("link."));
    await withCron(() => linkNotices().length > 0);
    expect(linkNotices()).toMatchObject([{ type: "link.broken" }]);
    expect(JSON.stringify(linkNotices())).toContain(broken);

    const others = ({ items }) =>
      items
        .filter(({ url }) => url !== broken)
        .map(({ url, health, since, dismissed, history }) => ({
          url,
          health,
          since,
          dismissed,
          first: history.at(-1),
        }));
    const links = await customer.must("GET", `${path}/links`);
    expect(others(stored(links))).toMatchObject(others(stored(old.replies.customer[`${path}/links`])));
  });

  test("finished checks are still as before, and a cancelled one has stayed so", async () => {
    for (const id of Object.values(old.finished)) {
      await expectReplyAsBefore("customer", `/v1/checks/${id}`);
      await expectReplyAsBefore("customer", `/v1/checks/${id}/links`);
    }
    expect(sites.given.requests()).toEqual([]);
  });

  test("deleting an old check frees its storage and closes its shared report", async () => {
    const used = async () => (await customer.must("GET", "/v1/account")).storedLinks.used;
    await until(async () => (await customer.must("GET", "/v1/checks")).items.every(({ state }) => state !== "running"));
    const before = await used();
    await customer.must("DELETE", `/v1/checks/${old.finished.page}`);
    expect(before - (await used())).toBe(old.replies.customer[`/v1/checks/${old.finished.page}`].counts.total);
    expect((await clients.anyone.call("GET", old.pages.shared)).status).toBe(404);
  });

  test("an old listing can be lifted", async () => {
    await clients.admin.must("DELETE", `/admin/entries/${sites.listed.host}`);
    await until(async () => (await customer.checkOne(sites.listed.url())).reason === "ok", 20);
  });
});
