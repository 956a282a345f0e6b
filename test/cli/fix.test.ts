import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { plural } from "../../src/rules/wording.ts";
import { until } from "../support/client.ts";
import { passDays, watch } from "../support/monitors.ts";
import { cdx } from "../support/repairs.ts";
import { type Service, startService } from "../support/service.ts";
import { html, redirect } from "../support/web.ts";
import { Folders, launch, run } from "./command.ts";

const folders = new Folders();
const captures: Record<string, string[]> = {};
let service: Service;
let env: Record<string, string>;

beforeAll(async () => {
  service = await startService();
  service.web.site({ "*": cdx(captures) }, { host: "web.archive.org" });
  env = { DOORKNOCK_API: service.url, DOORKNOCK_KEY: (await service.customer()).key as string };
});
afterAll(async () => {
  await service.stop();
  folders.remove();
});

const read = (cwd: string) => readFileSync(join(cwd, "a.md"), "utf8");

function archivedLink() {
  const url = service.web.site({}).url("/gone");
  captures[url] = ["20190328000000 200"];
  return { url, copy: `https://web.archive.org/web/20190328000000/${url}` };
}

test.concurrent("it shows a diff, writes only when told, and leaves nothing for a second run", async () => {
  const next = service.web.site({ "/": html() });
  const old = service.web.site({ "/old": redirect(next.url()) }).url("/old");
  const text = `[a](${old})\r\n\`${old}\`\r\n`;
  const cwd = folders.with({ "a.md": text });
  const shown = await run(cwd, ["fix", "."], { env });
  expect(shown.stdout).toContain(`-[a](${old})\r\n+[a](https://${next.host}/)\r\n`);
  expect([shown.code, shown.stderr, read(cwd)]).toEqual([0, expect.stringContaining("Add --write"), text]);
  await run(cwd, ["fix", ".", "--write"], { env });
  expect(read(cwd)).toBe(`[a](https://${next.host}/)\r\n\`${old}\`\r\n`);
  const again = await run(cwd, ["fix", ".", "--write"], { env });
  expect([again.stdout, again.stderr]).toEqual(["", expect.stringContaining("Nothing to change.")]);
});

test.concurrent("a link is fixed in every file, also in more than it keeps as sources", async () => {
  const next = service.web.site({ "/": html() });
  const old = service.web.site({ "/old": redirect(next.url()) }).url("/old");
  const cwd = folders.with(Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`${n}.md`, `[a](${old})`])));
  const { stderr } = await run(cwd, ["fix", ".", "--only", "moved", "--write"], { env });
  expect(stderr).toContain("Changed 120 links in 120 files.");
});

test.concurrent("--only limits the kinds of repair", async () => {
  const site = service.web.site({ "/": html() });
  const { stdout, stderr } = await run(folders.with({ "a.md": site.url() }), ["fix", ".", "--only", "moved"], { env });
  expect([stdout, stderr]).toEqual(["", expect.stringContaining("Nothing to change.")]);
  expect(site.requests()).toEqual(["GET /"]);
});

test.concurrent("a link that is only broken gets its archive copy when the user asks", async () => {
  const { url, copy } = archivedLink();
  const cwd = folders.with({ "a.md": `<${url}>` });
  expect((await run(cwd, ["fix", ".", "--write"], { env })).stderr).toContain(`  ${url}\nTo use the copies`);
  expect(read(cwd)).toBe(`<${url}>`);
  expect((await run(cwd, ["fix", ".", "--write", "--archive-now"], { env })).stderr).toContain("as --archive-now asks");
  expect(read(cwd)).toBe(`<${copy}>`);
});

test.concurrent("after Ctrl-C no file is changed", async () => {
  const site = service.web.site({ "/": html(), "*": redirect("/") });
  const text = Array.from({ length: 100 }, (_, index) => site.url(`/${index}/index.html`)).join("\n");
  const cwd = folders.with({ "a.md": text });
  const running = launch(cwd, ["fix", ".", "--write"], { env });
  await until(() => site.visits().length > 3);
  running.signal("SIGINT");
  expect([(await running.ended).code, read(cwd)]).toEqual([2, text]);
});

test.concurrent("Ctrl-C while it writes leaves the remaining files as they are", async () => {
  const next = service.web.site({ "/": html() });
  const text = `[a](${service.web.site({ "/old": redirect(next.url()) }).url("/old")})`;
  const names = Array.from({ length: 2000 }, (_, n) => `${n}.md`);
  const cwd = folders.with(Object.fromEntries(names.map((name) => [name, text])));
  const running = launch(cwd, ["fix", ".", "--only", "moved", "--write"], { env });
  await running.printed;
  running.signal("SIGINT");
  const { code, stderr } = await running.ended;
  const left = names.filter((name) => readFileSync(join(cwd, name), "utf8") === text).length;
  expect([code, left > 0]).toEqual([2, true]);
  expect(stderr).toContain(`Cancelled, with ${plural(left, "file")} still to do.`);
  expect(readdirSync(cwd)).toHaveLength(names.length);
});

test("a link that a monitor has found dead gets its copy unasked", async () => {
  const { url, copy } = archivedLink();
  const customer = await service.customer();
  const monitor = await watch(customer, { urls: [url] });
  await monitor.idle();
  while ((await monitor.link(url)).health !== "dead") await passDays(service, 3);
  const cwd = folders.with({ "a.md": `<${url}>` });
  const { stderr } = await run(cwd, ["fix", ".", "--write", "--key", customer.key as string], { env });
  expect([stderr, read(cwd)]).toEqual([expect.stringContaining("found dead"), `<${copy}>`]);
});
