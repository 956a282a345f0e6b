import { describe, expect, test } from "vitest";
import { DAY_MS, MINUTE_MS } from "../../src/rules/limits.ts";
import { scenario } from "../support/calendar.ts";
import { until } from "../support/client.ts";
import { OPEN_SIGN_UP, Person } from "../support/person.ts";
import { type Service, startService } from "../support/service.ts";
import { sharedService } from "../support/shared-service.ts";

const service = await sharedService(OPEN_SIGN_UP);
const isSignedIn = async (person: Person) => (await person.send("/app/account")).status === 200;

/** Mail is written after the reply. Once a later request's mail is out, so is any that an earlier one caused. */
async function settleMail(on: Service, known?: string) {
  await new Person(on, known).askForMail();
  await until(async () => (await on.sql("SELECT 1 FROM mails WHERE due_at IS NOT NULL")).length === 0);
}

describe.concurrent("with open sign-up", () => {
  test("opening a link spends nothing, and its button works once", async () => {
    const [ann, scanner] = [new Person(service), new Person(service)];
    const { path } = await ann.askForMail();
    expect((await scanner.open(path)).text).toContain(ann.email);
    expect(await isSignedIn(scanner)).toBe(false);
    const entered = await ann.send(path, {});
    expect(entered.headers.getSetCookie()[0]).toMatch(/^session=ses_\w+;.*HttpOnly; SameSite=Lax/);
    expect(await isSignedIn(ann)).toBe(true);
    expect((await scanner.post(path)).status).toBe(410);
    expect(await isSignedIn(scanner)).toBe(false);
  });

  test("a code works as people type it, and spends the link", async () => {
    const ann = new Person(service);
    const { path, code } = await ann.askForMail({ email: ` Ann <${ann.email.toUpperCase()}> ` });
    await ann.post("/signin/code", { email: ann.email, code: ` ${code.slice(0, 4)} ${code.slice(4)}\n` });
    expect(await isSignedIn(ann)).toBe(true);
    expect((await ann.open(path)).status).toBe(410);
  });

  test("wrong codes end the code, but not the link", async () => {
    const ann = new Person(service);
    const { path, code } = await ann.askForMail();
    await Promise.all(Array.from({ length: 5 }, () => ann.post("/signin/code", { email: ann.email, code: "1" })));
    expect((await ann.post("/signin/code", { email: ann.email, code })).status).toBe(400);
    await ann.post(path);
    expect(await isSignedIn(ann)).toBe(true);
  });

  test("signing in leads on to the page that was asked for, and never out of the app", async () => {
    const ann = new Person(service);
    const next = (await ann.open("/app/usage?x=1")).attribute("[name=next]", "value");
    expect((await ann.post((await ann.askForMail({ next })).path)).path).toBe("/app/usage?x=1");
    for (const next of ["//elsewhere.test", "https://elsewhere.test/app", "/app/../..//elsewhere.test", "/\\x"]) {
      expect((await ann.send(`/signin?${new URLSearchParams({ next })}`)).headers.get("location")).toBe("/app");
    }
  });

  test("a double click sends one mail, and signs in once although the first reply is lost", async () => {
    const ann = new Person(service);
    const request = { email: ann.email, once: "a" };
    await Promise.all([ann.send("/signin", request), ann.send("/signin", request)]);
    await settleMail(service);
    const [{ text }, ...further] = await ann.mails();
    expect(further).toEqual([]);
    const path = /\/signin\/\S+/.exec(text)?.[0] as string;
    await ann.send(path, { once: "b" });
    const [secret] = ann.cookies.get("session")?.match(/\w+/) ?? [];
    ann.cookies.clear();
    await ann.send(path, { once: "b" });
    expect((await ann.open("/app/account")).textOf(".items li")).toHaveLength(1);
    const stored = await Promise.all(
      ["form_replies", "sessions"].map((table) => service.sql(`SELECT * FROM ${table}`)),
    );
    expect(JSON.stringify(stored) + service.logs).not.toContain(secret);
  });

  test("a mailbox gets five mails a day however it is spelt, and other spellings do not lock its user out", async () => {
    const ann = await Person.signedIn(service, "ann@flooded.test");
    const other = new Person(service);
    for (let count = 0; count < 12; count++) await other.send("/signin", { email: `ann+${count}@flooded.test` });
    await settleMail(service);
    expect((await service.mails()).filter(({ to }) => /^ann\b.*@flooded/.test(to))).toHaveLength(5);
    expect((await ann.askForMail()).code).toHaveLength(8);
  });

  test("other spellings do not lock out somebody who is invited", async () => {
    const [owner, ben] = [await Person.signedIn(service), new Person(service, "ben@newcomer.test")];
    for (let count = 0; count < 6; count++) await ben.send("/signin", { email: `ben+${count}@newcomer.test` });
    await settleMail(service);
    await owner.post("/app/team/invitations", { email: ben.email, role: "member" });
    expect((await ben.askForMail()).code).toHaveLength(8);
  });

  test("sessions are listed, and can be ended from another", async () => {
    const laptop = await Person.signedIn(service);
    const phone = new Person(service, laptop.email);
    const agent = "Mozilla/5.0 (Android 14; Mobile; rv:130.0) Gecko/130.0 Firefox/130.0";
    await phone.send((await phone.askForMail()).path, {}, { "user-agent": agent });
    const page = await laptop.open("/app/account");
    expect(page.text).toContain("Firefox on Android");
    expect(page.headers.get("cache-control")).toBe("no-store");
    const end = page.attribute("[action$='/end']", "action");
    await (await Person.signedIn(service)).post(end);
    expect(await isSignedIn(phone)).toBe(true);
    await laptop.post(end);
    expect([await isSignedIn(phone), await isSignedIn(laptop)]).toEqual([false, true]);

    const cookie = laptop.cookies.get("session") as string;
    expect((await laptop.post("/app/account/sign-out")).told).toBe("You are signed out.");
    laptop.cookies.set("session", cookie);
    expect(await isSignedIn(laptop)).toBe(false);
  });
});

scenario("a deployment is by invitation, and no reply tells who has an account", async (closed) => {
  const { id } = await closed.customer();
  await closed.admin.must("POST", `/admin/accounts/${id}/owners`, { email: "Known@people.test" });
  const replies: string[] = [];
  for (const email of ["known@people.test", "other@people.test"]) {
    const visitor = new Person(closed);
    const pages = [await visitor.post("/signin", { email }), await visitor.post("/signin/code", { email, code: "1" })];
    replies.push(pages.map(({ status, body }) => status + body.replaceAll(/once_\w+|known|other/g, "")).join());
  }
  expect(replies[0]).toBe(replies[1]);
  await settleMail(closed, "known@people.test");
  expect(new Set((await closed.mails()).map(({ to }) => to))).toEqual(new Set(["known@people.test"]));

  const owner = await Person.signedIn(closed, "known@people.test");
  expect(await owner.teamId()).toBe(id);
  const member = await owner.bringIn("member");
  expect(await member.teamId()).toBe(id);
  expect((await member.post("/app/teams")).status).toBe(403);
});

test.concurrent("only so many sign up in a day, links and sessions end, and the day's last link lasts", async () => {
  const own = await startService({ vars: { SIGNUPS_PER_DAY: 1 } });
  try {
    await own.skip(DAY_MS - ((await own.now()) % DAY_MS) + MINUTE_MS);
    const [ann, ben] = [await Person.signedIn(own), new Person(own)];
    const refused = await ben.post((await ben.askForMail()).path);
    expect([refused.status, refused.told]).toEqual([429, expect.stringContaining("today's new accounts")]);

    const phone = new Person(own, ann.email);
    const mails: { path: string }[] = [];
    for (let count = 0; count < 5; count++) mails.push(await phone.askForMail());
    await own.skip(16 * MINUTE_MS);
    expect((await phone.post(mails[3].path)).status).toBe(410);
    await phone.post(mails[4].path);
    expect(await isSignedIn(phone)).toBe(true);

    await own.skip(20 * DAY_MS);
    expect(await isSignedIn(phone)).toBe(true);
    expect(await isSignedIn(await Person.signedIn(own, ben.email))).toBe(true);
    await own.skip(20 * DAY_MS);
    await own.cron();
    expect([await isSignedIn(ann), await isSignedIn(phone)]).toEqual([false, true]);
    expect(
      await own.sql("SELECT (SELECT count(*) FROM sessions) AS sessions, count(*) AS links FROM sign_ins"),
    ).toEqual([{ sessions: 2, links: 0 }]);
    expect(own.errors()).toEqual([]);
  } finally {
    await own.stop();
  }
});
