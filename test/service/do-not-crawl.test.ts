import { describe, expect, test } from "vitest";
import { until } from "../support/client.ts";
import { listedAmong, mailsTo, prove, report } from "../support/reports.ts";
import { sharedService } from "../support/shared-service.ts";
import { prove as verify } from "../support/sites.ts";
import { html, redirect } from "../support/web.ts";

const service = await sharedService();

const times = <T>(count: number, make: (n: number) => T) => Array.from({ length: count }, (_, n) => make(n));
const listed = (...hosts: string[]) => listedAmong(service, hosts);
const lift = (host: string) => service.admin.call("DELETE", `/admin/entries/${host}`);

async function decide(host: string, verb: string) {
  const [{ id }] = await service.sql("SELECT id FROM reports WHERE host = ?", host);
  return service.admin.call("POST", `/admin/reports/${id}/${verb}`);
}

describe.concurrent("a report", () => {
  test("lists a host and its subdomains, and is confirmed without the reporter's words", async () => {
    const fields = { email: " Ann <ann@mail.test> ", message: "Buy pills at pills.test" };
    const { body } = await report(service, " HTTPS://Shop.Bücher.test./a?b ", fields);
    const host = "shop.xn--bcher-kva.test";
    expect(body).toEqual({ state: "listed", host, held: [] });
    expect(await listed(host, `a.b.${host}`, `my${host}`, "xn--bcher-kva.test")).toEqual([host, `a.b.${host}`]);
    const mail = await until(async () => (await mailsTo(service, "ann@mail.test"))[0]);
    expect(mail).toMatchObject({ subject: `Doorknock no longer requests ${host}`, replyTo: "operator@localhost" });
    expect(JSON.stringify(mail)).not.toContain("pills");
  });

  test.each([
    ["github.io", {}, "host", "public suffix"],
    ["a.test", { email: "a@mail.test\r\nBcc: b@mail.test" }, "email", "one e-mail address"],
    ["a.test", { message: "a".repeat(2001) }, "message", "2000 characters"],
  ])("of %s is refused with the cause (%#)", async (host, fields, field, cause) => {
    const { status, body } = await report(service, host, fields);
    expect([status, body.errors]).toEqual([400, [{ field, message: expect.stringContaining(cause) }]]);
  });

  test("cannot be sent by another site's page", async () => {
    const body = { host: "a.test", email: "a@mail.test" };
    const reply = await service.anyone.call("POST", "/v1/do-not-crawl", body, { "sec-fetch-site": "cross-site" });
    expect(reply.status).toBe(403);
  });

  test("is one of ten a day, however many race, and a mistyped one is not counted", async () => {
    await report(service, "co.uk", { from: "2001:db8:ffff::1" });
    const replies = await Promise.all(
      times(25, (n) => report(service, `bulk${n}.test`, { from: `2001:db8:ffff::${n}` })),
    );
    const refused = replies.filter(({ status }) => status === 429);
    expect(refused).toHaveLength(15);
    expect(refused[0].body).toMatchObject({ limit: "daily-reports", liftsAt: expect.stringContaining("T00:00:00") });
    expect(await service.sql("SELECT 1 FROM listings WHERE host LIKE 'bulk%'")).toHaveLength(10);
  });

  test("sends one mailbox five mails a day, however it is spelt, and still lists", async () => {
    const hosts = times(12, (n) => `h${n}.flood.test`);
    await Promise.all(
      hosts.map((host, n) => report(service, host, { email: `${n % 2 ? "VIC" : "vic"}+${n}@mail.test` })),
    );
    // All are in one domain, so the reports also raced for its gate.
    expect(await listed(...hosts)).toEqual(hosts);
    await until(async () => (await service.sql("SELECT 1 FROM mails WHERE recipient LIKE 'vic%'")).length === 0);
    expect(await mailsTo(service, /^vic/i)).toHaveLength(5);
  });

  test("waits for review when its domain has too many entries", async () => {
    await service.sql(
      `WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
       INSERT INTO listings (host, domain, created_at) SELECT i || '.full.test', 'full.test', 0 FROM n`,
    );
    expect((await report(service, "more.full.test")).body.state).toBe("review");
    expect(await listed("5000.full.test", "more.full.test")).toEqual(["5000.full.test"]);
  });
});

describe.concurrent("a listing", () => {
  test("in mid-check stops busy, idle and new gates within a second, and redirects to them", async () => {
    const [busy, other, idle, fresh] = ["", "a.", "idle.", "new."].map((label) =>
      service.web.site(undefined, { host: `${label}mid.test` }),
    );
    let listedAt = 0;
    const outside = service.web.site({
      "/idle": () => until(() => listedAt).then(() => redirect(idle.url("/hop"))),
      "/new": () => until(() => listedAt).then(() => redirect(fresh.url("/hop"))),
    });
    const customer = await service.customer();
    await customer.checkOne(idle.url());
    const id = await customer.start({ urls: [busy, other].flatMap((site) => times(60, (n) => site.url(`/${n}`))) });
    await until(() => busy.visits().length > 0 && other.visits().length > 0);
    const hops = await customer.start({ urls: [outside.url("/idle"), outside.url("/new")] });

    await report(service, "mid.test");
    listedAt = performance.now();

    const { counts, links } = await customer.finish(id);
    expect(links.filter((link) => link.reason === "do-not-crawl")).toHaveLength(120 - counts.ok);
    expect(Object.values((await customer.finish(hops)).reasons)).toEqual(["do-not-crawl", "do-not-crawl"]);
    for (const site of [busy, other]) {
      // One request can have been on its way. A second would have come a second later.
      expect(site.visits().filter(({ at }) => at > listedAt).length).toBeLessThanOrEqual(1);
    }
    expect([idle.requests(), fresh.requests()]).toEqual([["GET /"], []]);
  });

  test("outranks a shared ok answer, also one that a redirect led to", async () => {
    const site = service.web.site({ "/": html() }, { host: "www.shared.test" });
    const urls = [site.url(), service.web.site({ "/": redirect(site.url()) }).url()];
    const check = async () => (await (await service.customer()).check({ urls })).links;
    await check();
    expect((await check()).map((link) => link.cached)).toEqual([true, true]);
    await report(service, "shared.test");
    expect((await check()).map((link) => link.reason)).toEqual(["do-not-crawl", "do-not-crawl"]);
  });

  test("holds for the free check", async () => {
    const site = service.web.site();
    await report(service, site.host);
    const { status, body } = await service.anyone.call("POST", "/v1/free-checks", { page: site.url() });
    const told = status === 202 ? (await service.anyone.ended(body.id)).error : body.detail;
    expect(told).toMatch(/asked/i);
    expect(site.requests()).toEqual([]);
  });

  test("is not lifted by a later proof, protection or report", async () => {
    await report(service, "a.later.test");
    await prove(service, "later.test", ".a.later.test");
    await service.admin.must("POST", "/admin/protected-hosts", { host: "b.a.later.test" });
    for (const host of ["later.test", "a.later.test", "b.a.later.test"]) {
      expect((await report(service, host)).body.state).toBe("listed");
    }
    expect(await listed("a.later.test", "b.a.later.test")).toHaveLength(2);
  });

  test("is lifted by the operator, who is told what still covers the host", async () => {
    for (const host of ["lift.test", "a.lift.test", "b.lift.test"]) await report(service, host);
    expect((await lift("a.lift.test")).body).toEqual({ host: "a.lift.test", listedBy: ["lift.test"] });
    expect((await lift("a.lift.test")).body.detail).toContain("a subdomain of lift.test");
    expect((await lift("LIFT.test")).body.listedBy).toEqual([]);
    expect(await listed("lift.test", "a.lift.test", "b.lift.test")).toEqual(["b.lift.test"]);
    await lift("b.lift.test");
    expect(await listed("b.lift.test")).toEqual([]);
  });
});

describe.concurrent("review", () => {
  test("holds back a proven host and lists the rest, until it is approved", async () => {
    await prove(service, "above.test", "blog.above.test");
    await prove(service, "above.test", ".shop.above.test");
    const { body } = await report(service, "above.test", { email: "above@mail.test" });
    expect(body).toMatchObject({ state: "review", held: [".shop.above.test", "blog.above.test"] });
    const hosts = ["above.test", "a.blog.above.test", "blog.above.test", "shop.above.test", "a.shop.above.test"];
    expect(await listed(...hosts)).toEqual(["above.test", "a.blog.above.test"]);

    expect((await decide("above.test", "approve")).body).toMatchObject({ report: { state: "approved" }, mailed: true });
    expect(await listed(...hosts)).toEqual(hosts);
    await until(async () => (await mailsTo(service, "above@mail.test")).length === 2);
    expect((await mailsTo(service, "above@mail.test")).map((mail) => mail.subject)).toEqual([
      "Your request about above.test waits for review",
      "Doorknock no longer requests above.test",
    ]);
  });

  test("lets a customer who has verified the host go on crawling, until the report is approved", async () => {
    const [customer, site] = [await service.customer(), service.web.site({ "/": html() })];
    await verify(customer, site);
    expect((await report(service, site.host)).body).toMatchObject({ state: "review", held: [site.host] });
    expect((await customer.check({ site: site.url() })).state).toBe("done");

    await decide(site.host, "approve");
    const requests = site.requests();
    expect((await customer.check({ site: site.url() })).state).toBe("failed");
    expect(site.requests()).toEqual(requests);
  });

  test("leaves the list as it is when the report is rejected", async () => {
    await prove(service, "at.test", "at.test");
    await report(service, "at.test", { email: "at@mail.test" });
    await decide("at.test", "reject");
    expect(await listed("at.test", "www.at.test")).toEqual(["www.at.test"]);
    await until(async () =>
      (await mailsTo(service, "at@mail.test")).some(({ text }) => text.includes("not to list at.test.")),
    );
    expect((await decide("at.test", "approve")).status).toBe(409);
  });

  test("holds back all that lies under a protected host, until the protection ends", async () => {
    await service.admin.must("POST", "/admin/protected-hosts", { host: "wiki.test" });
    expect((await report(service, "en.wiki.test")).body).toMatchObject({ state: "review", held: [".en.wiki.test"] });
    expect(await listed("en.wiki.test", "m.en.wiki.test")).toEqual([]);
    await service.admin.must("DELETE", "/admin/protected-hosts/wiki.test");
    expect((await report(service, "en.wiki.test")).body.state).toBe("listed");
  });

  test.each([
    ["archive.org", ".archive.org"],
    ["web.archive.org", ".web.archive.org"],
    ["cloudflare-dns.com", ".cloudflare-dns.com"],
    ["github.com", ".api.github.com"],
  ])("holds back what the service depends on, in a report of %s", async (host, held) => {
    expect((await report(service, host)).body).toMatchObject({ state: "review", held: [held] });
  });

  test("cannot be switched off for what the service depends on", async () => {
    const { status, body } = await service.admin.call("DELETE", "/admin/protected-hosts/archive.org");
    expect([status, body.detail]).toEqual([409, expect.stringContaining("always protected")]);
  });

  test("does not wait for a proof that has lapsed", async () => {
    await prove(service, "lapsed.test", "lapsed.test");
    await report(service, "lapsed.test");
    await service.sql("UPDATE sites SET proven_until = 1 WHERE domain = 'lapsed.test'");
    expect((await report(service, "lapsed.test")).body.state).toBe("listed");
    expect(await listed("lapsed.test")).toEqual(["lapsed.test"]);
  });

  test("takes one of the decisions that race, and the list agrees with it", async () => {
    await prove(service, "race.test", ".race.test");
    await report(service, "race.test");
    const replies = await Promise.all(times(4, (n) => decide("race.test", n % 2 ? "approve" : "reject")));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
    const isApproved = replies.some(({ body }) => body.report?.state === "approved");
    expect(await listed("race.test")).toEqual(isApproved ? ["race.test"] : []);
  });
});
