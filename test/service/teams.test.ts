import { describe, expect, test } from "vitest";
import { dayOf } from "../../src/rules/days.ts";
import { scenario } from "../support/calendar.ts";
import { Client, until } from "../support/client.ts";
import { addWebhook } from "../support/endpoint.ts";
import { OPEN_SIGN_UP, Person } from "../support/person.ts";
import { sharedService } from "../support/shared-service.ts";
import { prove } from "../support/sites.ts";
import { html, linksTo } from "../support/web.ts";

const service = await sharedService(OPEN_SIGN_UP);
const { admin, web } = service;
const apiOf = async (person: Person) => new Client(service.url, await person.makeKey());
const memberPath = async (owner: Person, { email }: Person) =>
  (await owner.open("/app/team")).attribute(`[aria-label="Change ${email}"]`, "href");

describe.concurrent("teams", () => {
  test("no invitation carries a word of the customer's, and a mailbox gets few", async () => {
    const owner = await Person.signedIn(service, "cheap-pills@spam.test");
    await owner.post("/app/team/name", { name: "Cheap pills" });
    const api = await apiOf(owner);
    const { id } = await api.must("POST", "/v1/monitors", { name: "Cheap pills", urls: [] });
    await api.must("POST", `/v1/monitors/${id}/recipients`, { email: "ann@invited.test" });
    const statuses: number[] = [];
    for (const tag of ["", "", "+pills", "+2", "+3", "+4"]) {
      statuses.push(
        (await owner.post("/app/team/invitations", { email: `ann${tag}@invited.test`, role: "member" })).status,
      );
    }
    expect(statuses).toEqual([200, 200, 200, 200, 200, 429]);
    const received = async () => (await service.mails()).filter(({ to }) => to.endsWith("@invited.test"));
    await until(async () => (await received()).length === 5);
    expect(JSON.stringify((await received()).map(({ subject, text }) => [subject, text]))).not.toMatch(/pills|spam/i);
  });

  test("an invitation is for its address alone, and can be withdrawn", async () => {
    const [owner, ann, other] = await Promise.all([0, 1, 2].map(() => Person.signedIn(service)));
    await owner.post("/app/team/invitations", { email: ann.email, role: "owner" });
    const accept = (await ann.open("/app/teams")).attribute("[action$=accept]", "action");
    expect((await other.post(accept)).status).toBe(404);
    await owner.post((await owner.open("/app/team")).attribute("[action$=withdraw]", "action"));
    expect((await ann.post(accept)).status).toBe(404);
  });

  test("a team keeps an owner, and a change of role holds at once", async () => {
    const owner = await Person.signedIn(service);
    const ben = await owner.bringIn("member");
    const [own, bens] = [await memberPath(owner, owner), await memberPath(owner, ben)];
    expect((await owner.post(own, { role: "member" })).status).toBe(409);
    expect((await owner.post(`/app/teams/${await owner.teamId()}/leave`)).status).toBe(409);
    expect((await owner.post("/app/account/delete", { email: owner.email })).told).toContain("only owner");
    expect((await owner.post(bens, { role: "guest" })).textOf(".fault")).toEqual([
      expect.stringContaining("at least one site"),
    ]);

    await owner.post(bens, { role: "owner" });
    await ben.post(`${own}/remove`);
    expect((await owner.open("/app/keys")).text).toContain("You are in no team");
  });

  test("of two owners who delete their accounts at once, one stays", async () => {
    const ann = await Person.signedIn(service);
    const [ben, team] = [await ann.bringIn("owner"), await ann.teamId()];
    await ann.bringIn("member");
    await Promise.all([ann, ben].map((owner) => owner.post("/app/account/delete", { email: owner.email })));
    expect(await service.sql(`SELECT 1 FROM members WHERE account_id = '${team}' AND role = 'owner'`)).toHaveLength(1);
  });

  test("one mailbox starts three teams a day", async () => {
    await Promise.all([1, 2, 3].map((tag) => Person.signedIn(service, `eager+${tag}@people.test`)));
    const fourth = new Person(service, "eager+4@people.test");
    const { code } = await fourth.askForMail();
    expect((await fourth.post("/signin/code", { email: fourth.email, code })).text).toContain("3 teams today");
  });

  test("people stop hearing of the sites that they lose, even if they had unsubscribed", async () => {
    const owner = await Person.signedIn(service);
    const [api, ben] = [await apiOf(owner), await owner.bringIn("member")];
    const ids: string[] = [];
    for (const name of ["kept", "lost"]) {
      const { id } = await api.must("POST", "/v1/monitors", { name, urls: [] });
      await ben.post(`/app/sites/${id}/recipients`, { email: ben.email });
      ids.push(id);
    }
    const listed = () =>
      Promise.all(ids.map(async (id) => (await api.must("GET", `/v1/monitors/${id}/recipients`)).items.length));
    const bens = await memberPath(owner, ben);
    expect(await listed()).toEqual([1, 1]);
    await owner.post(bens, { role: "guest", sites: ids[0] });
    expect(await listed()).toEqual([1, 0]);

    const [{ token }] = await service.sql("SELECT token FROM subscribers WHERE email = ?", ben.email);
    await ben.post(`/digest/${token}/unsubscribe`);
    await owner.post(`${bens}/remove`);
    expect(await listed()).toEqual([0, 0]);
  });

  test("two changes to a monitor at once both hold", async () => {
    const api = await service.customer();
    const path = `/v1/monitors/${(await api.must("POST", "/v1/monitors", { urls: [] })).id}`;
    const changes = [{ name: "New" }, { schedule: "monthly" }, { paused: true }];
    await Promise.all(changes.map((change) => api.must("PATCH", path, change)));
    expect(await api.must("GET", path)).toMatchObject(Object.assign({}, ...changes));
  });

  test("a form acts for the team that it was shown for, though another tab has switched", async () => {
    const [owner, ann] = await Promise.all([Person.signedIn(service), Person.signedIn(service)]);
    const team = await ann.teamId();
    await owner.post("/app/team/invitations", { email: ann.email, role: "owner" });
    await ann.post((await ann.open("/app/teams")).attribute("[action$=accept]", "action"));
    await ann.post("/app/team/name", { team, name: "Ann's own" });
    expect((await owner.open("/app/team")).attribute("#name", "value")).toBe("My team");
    expect((await ann.open("/app/team")).attribute("#name", "value")).toBe("Ann's own");
  });

  test("a double click makes one key and shows it, and the last key can be revoked", async () => {
    const owner = await Person.signedIn(service);
    const pages = await Promise.all([0, 1, 2].map(() => owner.post("/app/keys", { name: "CI", once: "x" })));
    const [key, ...others] = new Set(pages.flatMap((page) => page.textOf(".secret code")));
    expect(others).toEqual([]);
    const api = new Client(service.url, key);
    expect((await api.must("GET", "/v1/keys")).items).toHaveLength(1);
    await owner.post(pages[0].attribute("[action$=revoke]", "action"));
    expect((await api.call("GET", "/v1/keys")).status).toBe(401);
  });

  test("a webhook gets a signed test, which no other hears of", async () => {
    const owner = await Person.signedIn(service);
    const api = await apiOf(owner);
    const [tried, other] = await Promise.all([addWebhook(web, api), addWebhook(web, api)]);
    await owner.post(`/app/webhooks/${tried.id}/test`);
    await api.must("POST", `/v1/webhooks/${tried.id}/test`);
    await until(async () => {
      await service.cron();
      return (await owner.open(`/app/webhooks/${tried.id}`)).textOf(".items .badge").join() === "Delivered,Delivered";
    });
    expect(tried.verified().map(({ type }) => type)).toEqual(["webhook.test", "webhook.test"]);
    expect(await other.deliveries()).toEqual([]);
  });

  test("a suspended team is shut, but its people can still leave", async () => {
    const owner = await Person.signedIn(service);
    await admin.must("PATCH", `/admin/accounts/${await owner.teamId()}`, { suspended: true });
    expect((await owner.post("/app/keys", { name: "x" })).text).toContain("suspended");
    expect((await owner.open("/app/account/export.json")).status).toBe(200);
  });
});

scenario("somebody who asked to sign in before they were invited still can", async (closed) => {
  const { id } = await closed.customer();
  await closed.admin.must("POST", `/admin/accounts/${id}/owners`, { email: "owner@people.test" });
  const early = new Person(closed);
  for (let count = 0; count < 6; count++) await early.post("/signin", { email: early.email });
  const owner = await Person.signedIn(closed, "owner@people.test");
  expect(await (await owner.bringIn("member", [], early.email)).teamId()).toBe(id);
});

describe.concurrent("plans", () => {
  test("a new account is on starter, and the operator's plans hold", async () => {
    const owner = await Person.signedIn(service);
    const api = await apiOf(owner);
    expect(await api.must("GET", "/v1/account")).toMatchObject({ plan: "starter", dailyLinks: { quota: 10_000 } });
    const path = `/admin/accounts/${await owner.teamId()}`;
    expect((await admin.call("PATCH", path, { plan: "tiny" })).body.detail).toContain("starter");

    const limits = { dailyLinks: 5, storedLinks: 5, monitors: 1, people: 1 };
    await admin.must("PUT", "/admin/plans/tiny", limits);
    expect(await admin.must("PATCH", path, { plan: "Tiny" })).toMatchObject({ plan: "tiny", dailyLinks: { quota: 5 } });
    await admin.must("PUT", "/admin/plans/tiny", { ...limits, dailyLinks: 1 });
    expect((await owner.post("/app/checks", { list: "a.test\nb.test" })).status).toBe(429);
    expect((await owner.post("/app/team/invitations", { email: "x@people.test", role: "member" })).status).toBe(429);
    expect((await owner.open("/app/usage")).text).toMatch(/People\s*1 of 1/);
  });

  test("starter accounts and visitors share a host's day, which touches no other customer and no owner", async () => {
    const [site, fresh] = [web.site(), web.site()];
    const [first, second] = await Promise.all([0, 1].map(async () => apiOf(await Person.signedIn(service))));
    await first.checkOne(site.url("/a"));
    const spent = () => service.sql("SELECT account FROM host_spending WHERE host = ?", site.host);
    expect(await until(async () => (await spent())[0])).toEqual({ account: "nobody" });

    await service.sql(
      "INSERT INTO host_spending VALUES (?, 'nobody', ?, 5000)",
      dayOf(await service.now()),
      fresh.host,
    );
    expect((await second.checkOne(fresh.url("/a"))).reason).toBe("over-limit");
    expect((await (await service.customer()).checkOne(fresh.url("/b"))).reason).toBe("ok");
    const { id, token } = await first.must("POST", "/v1/sites", { host: fresh.host });
    web.dns.set(`_doorknock.${fresh.host}`, { TXT: [token] });
    await first.must("POST", `/v1/sites/${id}/verify`, { method: "dns" });
    expect((await first.checkOne(fresh.url("/c"))).reason).toBe("ok");
  });
});

test("an export has everything, and deleting the account leaves nothing", async () => {
  const owner = await Person.signedIn(service);
  const [api, team] = [await apiOf(owner), await owner.teamId()];
  const target = web.site({ "/": html() });
  const site = web.site({ "/": linksTo(target.url("/gone")) });
  const [hook] = await Promise.all([addWebhook(web, api), prove(api, site)]);
  const monitor = await api.must("POST", "/v1/monitors", { page: site.url() });
  await api.must("POST", `/v1/monitors/${monitor.id}/recipients`, { email: "client@people.test" });
  const checks = await Promise.all(Array.from({ length: 22 }, () => api.check({ urls: ["mailto:a@b.test"] })));
  const { url: shared } = await api.must("POST", `/v1/checks/${checks[0].id}/share`);
  await until(async () => (await api.must("GET", `/v1/monitors/${monitor.id}`)).counts.failing === 1);

  await service.sql(
    `INSERT INTO health (url, depth, owner, health, result, checked_at, has_host_answered)
     VALUES ('https://others-watch.test/', 'content', '${team}', '{}', '{}', 0, 1)`,
  );

  const text = await (await owner.send("/app/account/export.json")).text();
  const {
    email,
    ownTeams: [exported],
  } = JSON.parse(text);
  expect(email).toBe(owner.email);
  expect(exported).toMatchObject({
    members: [{ email, role: "owner" }],
    keys: [{ name: "for a test" }],
    webhooks: [{ id: hook.id }],
    sites: [{ host: site.host }],
    monitors: [{ recipients: [{ email: "client@people.test" }] }],
    checks: checks.map(() => ({ links: [{ url: "mailto:a@b.test" }] })),
  });
  expect(text).not.toMatch(/whsec_|"dk_|ses_/);

  expect((await owner.post("/app/account/delete", { email: "x@people.test" })).status).toBe(400);
  expect((await owner.post("/app/account/delete", { email })).told).toBe("Your account is deleted.");
  expect((await api.call("GET", "/v1/account")).status).toBe(401);
  for (const url of [shared, monitor.reportUrl]) expect((await owner.send(url)).status).toBe(404);

  const tables = await service.sql("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '_cf_*'");
  const holders = async () => {
    const found: string[] = [];
    for (const { name } of tables) {
      const rows = JSON.stringify(await service.sql(`SELECT * FROM ${name}`));
      if ([team, email, monitor.id, "client@people.test"].some((trace) => rows.includes(trace))) found.push(name);
    }
    return found.join();
  };
  // The day's counts hold the account's id until the next day.
  await expect.poll(() => service.cron().then(holders), { timeout: 60_000 }).toBe("daily_counts");
});
