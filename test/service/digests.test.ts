import { afterAll, beforeAll, expect, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/rules/limits.ts";
import { type Client, until } from "../support/client.ts";
import { addNotices, linkNotice, notice, type Seeded, seedLinks, seedMonitor } from "../support/notices.ts";
import { type Service, startService } from "../support/service.ts";

let service: Service;
beforeAll(async () => {
  service = await startService();
});
afterAll(async () => {
  const errors = service.errors();
  await service.stop();
  expect(errors).toEqual([]);
});

const add = (customer: Client, monitor: Seeded, email: string) =>
  customer.call("POST", `/v1/monitors/${monitor.id}/recipients`, { email });
const mailsTo = async (email: string): Promise<any[]> => (await service.mails()).filter(({ to }) => to === email);
const digestsTo = async (email: string) => (await mailsTo(email)).filter(({ text }) => text.includes("Unsubscribe"));
const pathIn = ({ text }) => /\/digest\/\w+/.exec(text)?.[0] as string;

async function subscribe(customer: Client, monitors: Seeded[], email: string) {
  for (const monitor of monitors) await add(customer, monitor, email);
  const path = pathIn(await until(async () => (await mailsTo(email))[0]));
  await service.anyone.call("POST", `${path}/confirm`);
}

/** Announces what is new, moves the clock on, and runs cron until every mail that is due has gone. */
async function after(ms: number) {
  await service.cron();
  await service.skip(ms);
  await until(async () => {
    await Promise.all([service.cron(), service.cron()]);
    const open = await service.sql(
      "SELECT 1 FROM subscribers WHERE due_at <= ? UNION ALL SELECT 1 FROM mails WHERE due_at IS NOT NULL",
      await service.now(),
    );
    return open.length === 0;
  });
}

test("an address gets one invitation for all of an account's monitors, and nothing else until it agrees", async () => {
  const customer = await service.customer();
  const monitors = await Promise.all(Array.from({ length: 8 }, () => seedMonitor(service, customer)));
  const [first] = monitors as [Seeded];
  const replies = await Promise.all(monitors.map((monitor) => add(customer, monitor, " Ann <ann@Harbour.TEST> ")));
  expect(replies.map(({ body }) => body)).toEqual(
    monitors.map(() => ({ id: replies[0]?.body.id, email: "ann@harbour.test", state: "pending" })),
  );
  expect((await add(customer, first, "ANN@harbour.test")).body.id).toBe(replies[0]?.body.id);
  const path = pathIn(await until(async () => (await mailsTo("ann@harbour.test"))[0]));

  // As a mail scanner would.
  const page = await service.anyone.call("GET", path);
  await service.anyone.call("GET", `${path}/confirm`);
  expect(page.body).not.toContain(first.reportUrl);
  await addNotices(service, [linkNotice(first, "link.dead", "https://before.test/")]);
  await after(DAY_MS);
  expect(await mailsTo("ann@harbour.test")).toHaveLength(1);

  await service.anyone.call("POST", `${path}/confirm`);
  await addNotices(service, [linkNotice(first, "link.dead", "https://since.test/")]);
  await after(DAY_MS);
  const [digest, ...others] = await digestsTo("ann@harbour.test");
  expect(others).toEqual([]);
  expect(digest.subject).toBe("Harbour: 1 link is dead");
  expect(digest.text).toContain("https://since.test/");
  expect(digest.text).not.toContain("https://before.test/");
});

test("one digest covers every change since the last, of the monitors that name the address", async () => {
  const customer = await service.customer();
  const shop = await seedMonitor(service, customer, { name: "Shop" });
  const blog = await seedMonitor(service, customer, { name: "Blog" });
  const unfollowed = await seedMonitor(service, customer, { name: "Private" });
  await subscribe(customer, [shop, blog], "bo@harbour.test");
  await addNotices(service, [
    ...Array.from({ length: 500 }, (_, page) => linkNotice(shop, "link.dead", `https://gone.test/${page}`)),
    linkNotice(blog, "link.dead", "https://back.test/"),
    linkNotice(blog, "link.recovered", "https://back.test/"),
    notice(blog, "source.unreadable", { target: "https://blog.test/", error: "It timed out." }),
    linkNotice(unfollowed, "link.dead", "https://private.test/"),
  ]);
  await after(10 * MINUTE_MS);

  const digests = await digestsTo("bo@harbour.test");
  expect(digests.map(({ subject }) => subject)).toEqual([
    "Doorknock: 1 source cannot be read, 500 links are dead, 1 link works again",
  ]);
  for (const part of ["and 490 more", "It timed out.", shop.reportUrl, blog.reportUrl]) {
    expect(digests[0].text).toContain(part);
  }
  expect(digests[0].text).not.toMatch(/private/i);
  if (process.env.SHOW) console.log(digests[0].text);
});

test("digests come a day apart at least, or an hour when the customer's own site is broken", async () => {
  const customer = await service.customer();
  const monitor = await seedMonitor(service, customer);
  await subscribe(customer, [monitor], "cy@harbour.test");
  const tell = async (type: string, url: string, ms: number) => {
    await addNotices(service, [linkNotice(monitor, type, url)]);
    await after(ms);
    return (await digestsTo("cy@harbour.test")).map(({ subject }) => subject);
  };
  expect(await tell("link.dead", "https://a.test/", 10 * MINUTE_MS)).toHaveLength(1);
  expect(await tell("link.dead", "https://b.test/", 2 * HOUR_MS)).toHaveLength(1);
  expect((await tell("link.broken", "https://harbour.test/c", 10 * MINUTE_MS))[1]).toBe(
    "Harbour: 1 link broke on your own site, 1 link is dead",
  );
  await addNotices(service, [linkNotice(monitor, "link.dead", "https://e.test/")]);
  await add(customer, await seedMonitor(service, customer), "cy@harbour.test");
  expect(await tell("link.dead", "https://d.test/", 23 * HOUR_MS)).toHaveLength(2);
  await after(2 * HOUR_MS);
  await after(3 * DAY_MS);
  expect(await digestsTo("cy@harbour.test")).toHaveLength(3);
});

test("a proof's notice reaches those who follow a monitor on its host", async () => {
  const customer = await service.customer();
  const docs = await seedMonitor(service, customer, { target: "https://docs.harbour.test/" });
  await subscribe(customer, [docs], "di@harbour.test");
  await subscribe(
    customer,
    [await seedMonitor(service, customer, { target: "https://notharbour.test/" })],
    "ed@x.test",
  );
  const provenUntil = "2031-05-04T00:00:00.000Z";
  await addNotices(service, [
    notice(docs, "proof.lapsing", { siteId: "site_1", host: "harbour.test", provenUntil, failure: "No TXT record." }),
  ]);
  await after(10 * MINUTE_MS);
  expect(await digestsTo("di@harbour.test")).toMatchObject([
    { text: expect.stringMatching(/harbour\.test.*2031-05-04.*No TXT record/s) },
  ]);
  expect(await digestsTo("ed@x.test")).toEqual([]);
});

test("an address that unsubscribes hears no more, even when it is added again", async () => {
  const customer = await service.customer();
  const monitor = await seedMonitor(service, customer);
  await subscribe(customer, [monitor], "flo@harbour.test");
  await addNotices(service, [linkNotice(monitor, "link.dead", "https://a.test/")]);
  await after(DAY_MS);
  await addNotices(service, [linkNotice(monitor, "link.dead", "https://b.test/")]);
  await service.cron();
  const [digest] = await digestsTo("flo@harbour.test");
  expect(digest.headers).toEqual({
    "List-Unsubscribe": `<${service.url}${pathIn(digest)}>`,
    "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
  });
  expect((await service.anyone.call("POST", pathIn(digest), "List-Unsubscribe=One-Click")).status).toBe(200);

  const { items } = await customer.must("GET", `/v1/monitors/${monitor.id}/recipients`);
  await customer.must("DELETE", `/v1/monitors/${monitor.id}/recipients/${items[0].id}`);
  await after(40 * DAY_MS);
  expect((await add(customer, monitor, "flo@harbour.test")).body.state).toBe("unsubscribed");
  await addNotices(service, [linkNotice(monitor, "link.dead", "https://c.test/")]);
  await after(2 * DAY_MS);
  expect(await mailsTo("flo@harbour.test")).toHaveLength(2);
});

test("an address is forgotten once it is on no monitor, or has not answered for a week", async () => {
  const customer = await service.customer();
  const [kept, deleted] = [await seedMonitor(service, customer), await seedMonitor(service, customer)];
  await subscribe(customer, [deleted], "gil@harbour.test");
  await add(customer, kept, "hal@harbour.test");
  await customer.must("DELETE", `/v1/monitors/${deleted.id}`);
  await after(8 * DAY_MS);
  await until(async () => !(await service.sql("SELECT 1 FROM subscribers WHERE account_id = ?", customer.id)).length);
  expect((await service.anyone.call("GET", pathIn((await mailsTo("hal@harbour.test"))[0]))).status).toBe(404);
});

test("invitations are limited by mailbox, by monitor and by account", async () => {
  await service.skip(DAY_MS - ((await service.now()) % DAY_MS));
  const customer = await service.customer();
  const [one, two] = [await seedMonitor(service, customer), await seedMonitor(service, customer)];
  const statusesOf = async (monitor: Seeded, count: number, emailOf: (index: number) => string) => {
    const statuses: number[] = [];
    for (let index = 0; index < count; index++) statuses.push((await add(customer, monitor, emailOf(index))).status);
    return statuses;
  };
  const accepted = (count: number) => Array(count).fill(201);
  expect(await statusesOf(one, 6, (index) => `ivy+${index}@harbour.test`)).toEqual([...accepted(5), 429]);
  expect(await statusesOf(one, 16, (index) => `one${index}@harbour.test`)).toEqual([...accepted(15), 409]);
  expect(await statusesOf(two, 5, (index) => `two${index}@harbour.test`)).toEqual([...accepted(4), 429]);
  expect((await customer.must("GET", `/v1/monitors/${two.id}/recipients`)).items).toHaveLength(4);
});

test("recipients are their monitor's owner's alone, and each is one address", async () => {
  const [customer, other] = await Promise.all([service.customer(), service.customer()]);
  const monitor = await seedMonitor(service, customer);
  const path = `/v1/monitors/${monitor.id}/recipients`;
  const { id } = (await add(customer, monitor, "jo@harbour.test")).body;
  expect((await add(other, monitor, "kit@harbour.test")).status).toBe(404);
  expect((await other.call("GET", path)).status).toBe(404);
  expect((await other.call("DELETE", `${path}/${id}`)).status).toBe(404);
  for (const email of ["jo", "a@x.test, b@x.test", "a@x.test\r\nBcc: b@x.test"]) {
    expect((await add(customer, monitor, email)).body.detail).toMatch(/^email: Give one e-mail address/);
  }
});

test("a digest names no link that was since removed or dismissed, and says how the monitor stands", async () => {
  const customer = await service.customer();
  const monitor = await seedMonitor(service, customer, { kind: "urls", target: null });
  const [kept, removed, dismissed] = ["kept", "removed", "dismissed"].map((name) => `https://x.test/${name}`);
  await seedLinks(
    service,
    monitor,
    [kept, removed, dismissed].map((url) => ({ url, event: "link.dead" })),
  );
  await subscribe(customer, [monitor], "lu@harbour.test");
  await addNotices(
    service,
    [kept, removed, dismissed].map((url) => linkNotice(monitor, "link.dead", url)),
  );
  await customer.must("POST", `/v1/monitors/${monitor.id}/links`, { remove: [removed] });
  await customer.must("POST", `/v1/monitors/${monitor.id}/dismissals`, { url: dismissed });
  await after(10 * MINUTE_MS);
  const [{ subject, text }] = await digestsTo("lu@harbour.test");
  expect([subject, text.match(/https:\/\/x\.test\S+/g)]).toEqual(["Harbour: 1 link is dead", [kept]]);
  expect(text).toContain("Now: 1 link to fix.");
});

test("an address that is added to a further monitor gets none of its earlier news", async () => {
  const customer = await service.customer();
  const [first, second] = [await seedMonitor(service, customer), await seedMonitor(service, customer)];
  await subscribe(customer, [first], "mo@harbour.test");
  await addNotices(service, [linkNotice(second, "link.dead", "https://x.test/before")]);
  await add(customer, second, "mo@harbour.test");
  await addNotices(service, [linkNotice(second, "link.dead", "https://x.test/since")]);
  await add(customer, second, "mo@harbour.test");
  await after(10 * MINUTE_MS);
  const digests = await digestsTo("mo@harbour.test");
  expect(digests.map(({ text }) => text.match(/https:\/\/x\.test\S+/g))).toEqual([["https://x.test/since"]]);
});

test.for(["unsubscribed", "taken off"])(
  "mail that waits out an outage is not sent once its recipient is %s",
  async (how) => {
    const customer = await service.customer();
    const monitor = await seedMonitor(service, customer);
    const email = `${how.replace(" ", ".")}@harbour.test`;
    await subscribe(customer, [monitor], email);
    await addNotices(service, [linkNotice(monitor, "link.dead", "https://x.test/")]);
    await service.control({ mailFails: true });
    await service.cron();
    await service.skip(10 * MINUTE_MS);
    await until(() => service.cron().then(() => service.errors().length > 0));
    const path = `/v1/monitors/${monitor.id}/recipients`;
    if (how === "unsubscribed") await service.anyone.call("POST", pathIn((await mailsTo(email))[0]));
    else await customer.must("DELETE", `${path}/${(await customer.must("GET", path)).items[0].id}`);
    await service.control({ mailFails: false });
    await after(DAY_MS);
    expect(await digestsTo(email)).toEqual([]);
    expect(new Set(service.errors().map(({ event }) => event))).toEqual(new Set(["mail-failed"]));
    service.logs.length = 0;
  },
);
