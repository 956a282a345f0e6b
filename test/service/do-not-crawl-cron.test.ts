import { afterEach, beforeEach, expect, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/rules/limits.ts";
import { until } from "../support/client.ts";
import { listedAmong, mailsTo, prove, report } from "../support/reports.ts";
import { type Service, startService } from "../support/service.ts";

let service: Service;
beforeEach(async () => {
  service = await startService();
});
afterEach(() => service.stop());

const backlog = () => service.admin.must("GET", "/admin/backlog");
const gatesCaughtUp = () => until(async () => (await backlog()).gatesBehind === 0);
const digests = () => mailsTo(service, "operator@localhost");

async function cronAfter(ms: number) {
  await service.skip(ms);
  await service.cron();
}

test("a gate that was not told is caught up, after a failure, a crash or a restore", async () => {
  const insert = "INSERT INTO listings (host, domain, spared, created_at) VALUES (?, ?, ?, 0)";
  // An unreadable row makes the push fail after the new entry is recorded. Cron tries again.
  await service.sql(insert, "bad.failed.test", "failed.test", "{");
  await service.admin.must("POST", "/admin/entries", { host: "failed.test" });
  expect((await backlog()).gatesBehind).toBe(1);
  await service.sql("DELETE FROM listings WHERE spared = '{'");
  await service.cron();
  await gatesCaughtUp();

  // What a Worker leaves that dies right after its transaction.
  await service.sql(insert, "crashed.test", "crashed.test", "[]");
  await service.sql("INSERT INTO listing_domains (domain, version) VALUES ('crashed.test', 1)");
  await service.cron();
  await gatesCaughtUp();
  expect(await listedAmong(service, ["failed.test", "crashed.test"])).toHaveLength(2);

  // A backup has other entries than the gate, and a lower version.
  await report(service, "new.restored.test");
  await service.sql("UPDATE listings SET host = 'old.restored.test' WHERE domain = 'restored.test'");
  await service.sql("UPDATE listing_domains SET version = 1");
  expect(await service.admin.must("POST", "/admin/entries/push")).toEqual({ domains: 3 });
  await gatesCaughtUp();
  expect(await listedAmong(service, ["old.restored.test", "new.restored.test"])).toEqual(["old.restored.test"]);
});

test("a mail failure undoes no listing, and the mail is retried with back-off, sent once and erased", async () => {
  const attempts = async () => (await service.sql("SELECT attempts FROM mails WHERE key LIKE 'mail%'"))[0].attempts;
  await service.control({ mailFails: true });
  await report(service, "a.test", { email: "ann@mail.test" });
  await until(() => service.errors().some(({ event }) => event === "mail-failed"));
  expect(await listedAmong(service, ["a.test"])).toEqual(["a.test"]);
  expect(await backlog()).toMatchObject({ unsentMails: 1, oldestUnsentMailAt: expect.any(String) });

  await cronAfter(MINUTE_MS);
  expect(await attempts()).toBe(2);
  await cronAfter(MINUTE_MS);
  expect(await attempts()).toBe(2);

  await service.control({ mailFails: false });
  await service.skip(HOUR_MS);
  await Promise.all([service.cron(), service.cron(), service.cron()]);
  await cronAfter(DAY_MS);
  expect(await mailsTo(service, "ann@mail.test")).toHaveLength(1);
  expect(await service.sql("SELECT DISTINCT recipient, subject, text, sent_at > 0 AS isSent FROM mails")).toEqual([
    { recipient: null, subject: null, text: null, isSent: 1 },
  ]);
});

test("a mail that fails for a week is given up and erased, and a long outbox is worked off", async () => {
  await service.sql(
    `WITH RECURSIVE n (i) AS (VALUES (0) UNION ALL SELECT i + 1 FROM n WHERE i < 44)
     INSERT INTO mails (key, recipient, subject, text, created_at, due_at) SELECT i, 'a@mail.test', 's', 't', ?1, ?1 FROM n`,
    await service.now(),
  );
  await service.control({ mailFails: true });
  await cronAfter(7 * DAY_MS);
  await until(async () => (await backlog()).unsentMails === 0);
  expect(await service.sql("SELECT DISTINCT recipient, sent_at FROM mails")).toEqual([
    { recipient: null, sent_at: null },
  ]);
  await cronAfter(24 * DAY_MS);
  expect(await service.sql("SELECT 1 FROM mails")).toEqual([]);
});

test.each([
  ["E_RECIPIENT_SUPPRESSED", "mail-abandoned", null],
  ["E_VALIDATION_ERROR", "mail-abandoned", null],
  ["E_SENDER_NOT_VERIFIED", "mail-failed", "ann@mail.test"],
])("a mail that is refused with %s is logged as %s", async (code, event, recipient) => {
  await service.control({ mailFails: true, mailErrorCode: code });
  await report(service, "a.test", { email: "ann@mail.test" });
  expect(await until(async () => service.errors()[0])).toMatchObject({ event, code, attempts: 1 });
  await until(async () => (await service.sql("SELECT recipient FROM mails"))[0].recipient === recipient);
  expect((await backlog()).unsentMails).toBe(recipient ? 1 : 0);
});

test("the operator hears of every report once: hourly, or at once for a review", async () => {
  const message = "Hello\r\nBcc: x@mail.test\n\n<script>alert(1)</script>\u2028b.test: WAITS FOR REVIEW\u001b[2J";
  await report(service, "a.test", { email: "ann@mail.test", message });
  await Promise.all([service.cron(), service.cron()]);
  const first = await until(async () => (await digests())[0]);
  expect(Object.keys(first).sort()).toEqual(["from", "replyTo", "subject", "text", "to"]);
  expect(first.text).toContain(
    "> Hello\n> Bcc: x@mail.test\n>\n> <script>alert(1)</script>\n> b.test: WAITS FOR REVIEW\ufffd[2J\n",
  );
  expect(first.text).not.toContain("ann@");

  await report(service, "b.test");
  await cronAfter(MINUTE_MS);
  expect(await digests()).toHaveLength(1);
  await cronAfter(HOUR_MS);
  await prove(service, "c.test", "c.test");
  await report(service, "c.test");
  await cronAfter(MINUTE_MS);
  await cronAfter(HOUR_MS);
  await until(async () => (await backlog()).unsentMails === 0);
  expect((await digests()).map(({ text }) => text.match(/^\w\.test: .*/gm))).toEqual([
    ["a.test: listed"],
    ["b.test: listed"],
    ["c.test: WAITS FOR REVIEW"],
  ]);
});

test("limits lift the next day, and a reporter is erased 90 days after the report is handled", async () => {
  const reporters = async () => (await service.sql("SELECT email, message FROM reports WHERE host = 'held.test'"))[0];
  const again = { from: "192.0.2.1", email: "ann@mail.test", message: "It is mine." };
  await prove(service, "held.test", "held.test");
  await report(service, "held.test", again);
  for (let n = 0; n < 9; n++) await report(service, "listed.test", again);
  expect((await report(service, "listed.test", again)).status).toBe(429);
  await cronAfter(DAY_MS);
  expect(await service.sql("SELECT 1 FROM daily_counts")).toEqual([]);
  expect((await report(service, "listed.test", again)).status).toBe(200);
  await until(async () => (await mailsTo(service, "ann@mail.test")).length === 6);

  await cronAfter(90 * DAY_MS);
  const [{ id }, ...others] = await service.sql("SELECT id FROM reports WHERE email IS NOT NULL");
  expect(others).toEqual([]);
  await service.admin.must("POST", `/admin/reports/${id}/approve`);
  await cronAfter(89 * DAY_MS);
  expect(await reporters()).toEqual({ email: "ann@mail.test", message: "It is mine." });
  await cronAfter(DAY_MS);
  expect(await reporters()).toEqual({ email: null, message: null });
  expect(await listedAmong(service, ["held.test", "listed.test"])).toHaveLength(2);
  expect(service.logs.filter((line) => line.startsWith("{") && line.includes("ann@"))).toEqual([]);
});
