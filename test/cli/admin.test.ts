import { execFile } from "node:child_process";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT } from "../../src/cli/runtime/project.ts";
import { Client } from "../support/client.ts";
import { listedAmong, report } from "../support/reports.ts";
import { ADMIN_TOKEN, type Service, startService } from "../support/service.ts";

let service: Service;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

function run(args: string[], token = ADMIN_TOKEN) {
  const command = [join(ROOT, "dist/cli.js"), "admin", ...args, "--api", service.url];
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile(process.execPath, command, { env: { ADMIN_TOKEN: token } }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

async function admin(...args: string[]) {
  const { code, stdout, stderr } = await run(args);
  expect([code, stderr]).toEqual([0, ""]);
  if (process.env.VERBOSE) console.log(`$ admin ${args.join(" ")}\n${stdout}`);
  return stdout;
}

test.concurrent("reports are read as plain text, and decided", async () => {
  await admin("protected", "add", "https://WWW.held.test/", "--note", "our own");
  expect(await admin("protected", "list")).toMatch(/^www\.held\.test .* our own$/m);
  await report(service, "held.test", { message: "Mine.\nrep_0  approved  a.test\u001b[2J" });
  await report(service, "www.held.test");
  const shown = await admin("reports", "list", "--state", "Review");
  expect(shown).toContain(
    "  Held for review: www.held.test with subdomains\n  > Mine.\n  > rep_0  approved  a.test\ufffd[2J\n",
  );

  const [narrow, wide] = JSON.parse(await admin("reports", "list", "--json"));
  expect(await admin("reports", "reject", wide.id)).toContain("doorknock admin entries lift held.test");
  expect(await admin("reports", "approve", narrow.id)).toContain("Listed: www.held.test");
  await admin("protected", "remove", "www.held.test");
  expect(await admin("reports", "list", "--state", "review")).toBe("There are none.\n");
});

test.concurrent("entries are added, listed, pushed and lifted", async () => {
  await admin("entries", "add", "*.Gone.test", "--note", "asked by phone");
  expect(await admin("entries", "list", "www.gone.test")).toMatch(/^HOST.*\ngone\.test .* asked by phone\n$/);
  expect(await admin("entries", "push")).toContain("Gates being sent their lists");
  expect(await admin("entries", "lift", "https://gone.test/a?b")).toBe("Lifted: gone.test.\n");
  expect(await listedAmong(service, ["gone.test"])).toEqual([]);
});

test.concurrent("accounts are created and changed", async () => {
  const [, id] = /(acc_\w+)\n.* dk_\w+\n/.exec(
    await admin("accounts", "create", "Ann\u202e[1m", "--daily-links", "7000"),
  );
  expect(await admin("accounts", "quotas", id, "--stored-links", "9")).toMatch(
    /active +none +0 of 7,000 +0 of 9 +Ann\ufffd\[1m/,
  );
  await admin("accounts", "suspend", id);
  expect(await admin("accounts", "list")).toContain(`${id}  suspended`);
  await admin("accounts", "restore", id);
  const [key] = /dk_\w+/.exec(await admin("accounts", "key", id, "--revoke-others", "--name", "new"));
  expect((await new Client(service.url, key).must("GET", "/v1/keys")).items).toMatchObject([{ name: "new" }]);
});

test.concurrent("a site owner's pattern is added, listed and removed", async () => {
  const [id] = /^\w+(?= +operator)/m.exec(await admin("rewrites", "add", "moved.test/old/*", "moved.test/new/$1"));
  expect(await admin("rewrites", "list")).toMatch(/active +moved\.test\/old\/\* +\S*moved\.test\/new\/\$1\n$/);
  await admin("rewrites", "remove", id);
  expect((await service.admin.must("GET", "/admin/rewrites")).items).toEqual([]);
});

test.concurrent.each([
  [["status"], "", "Set ADMIN_TOKEN"],
  [["status"], "wrong", "not the admin token"],
  [["entries", "add", "co.uk"], ADMIN_TOKEN, "public suffix"],
])("%j with the token %j fails with the cause", async (args, token, cause) => {
  expect(await run(args, token)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });
});

test("the status shows a stop and the work that waits", async () => {
  await admin("stop");
  const [customer, site] = [await service.customer(), service.web.site()];
  const id = await customer.start({ urls: [site.url("/a"), site.url("/b")] });
  const shown = await admin("status");
  for (const part of [
    /^All requests to sites are stopped/,
    /^Pending links +2$/m,
    id,
    new RegExp(`^${site.host} +2$`, "m"),
  ]) {
    expect(shown).toMatch(part);
  }
  await admin("resume");
  expect((await customer.ended(id)).counts.ok).toBe(2);
});
