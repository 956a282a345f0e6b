// What the real service finds out about a link, and what the bot makes of it.
import { afterAll, beforeAll, expect, test } from "vitest";
import { byScheme, cdx, prove } from "../../support/repairs.ts";
import { type Service, startService } from "../../support/service.ts";
import { html, status } from "../../support/web.ts";
import { setUpBot } from "./bot.ts";
import { ENGLISH } from "./templates.ts";
import { startWiki, type Wiki } from "./wiki.ts";

let service: Service;
let wiki: Wiki;
beforeAll(async () => {
  service = await startService();
  wiki = await startWiki({ templates: ENGLISH });
});
afterAll(() => Promise.all([service?.stop(), wiki?.stop()]));

const [OLD, SECURE, SOFT, BACK, SILENT, LOST] = ["old", "secure", "soft", "back", "silent", "lost"].map(
  (name) => `http://${name}.test/page`,
);
const copyOf = (url: string, time = "20090601000000") => `https://web.archive.org/web/${time}/${url}`;
const page = (...lines: string[]) => lines.map((line) => `* ${line}`).join("\n");

test("a link gets a working address before a copy, and a copy when it is dead or long unreachable", async () => {
  const { web } = service;
  const notFound = html("<h1>Page not found</h1><p>The page you asked for does not exist.</p>", "Page not found");
  web.site({ "/moved/page": html() }, { host: "old.test" });
  web.site({ "/page": byScheme(status(404), html()) }, { host: "secure.test" });
  web.site({ "/page": notFound }, { host: "soft.test" });
  web.site({ "/page": byScheme(html(), status(404)) }, { host: "back.test" });
  web.site({ "*": status(503) }, { host: "silent.test" });
  web.site({}, { host: "lost.test" });
  const captures = ["20050101000000 200", "20090601000000 200"];
  const all = Object.fromEntries([OLD, SECURE, SOFT, SILENT].map((url) => [url, captures]));
  web.site({ "*": cdx({ ...all, [LOST]: [...captures, "20190302101500 200"] }) }, { host: "web.archive.org" });
  const dated = (url: string) => `[${url} e]. Retrieved 5 May 2009.`;
  await wiki.save(
    "Sound",
    page(`[${OLD} a]`, `[${SECURE} b]`, `[${SOFT} c]`, `[${BACK} d] {{dead link}}`, dated(LOST), `[${SILENT} f]`),
  );
  const bot = await setUpBot(service, wiki);
  await prove(service, bot.customer, "old.test");
  await bot.customer.must("POST", "/v1/rewrites", { from: "old.test/*", to: "https://old.test/moved/$1" });

  // A page that says "not found" is not upgraded, though its twin is the same.
  await bot.run("Sound", "--write");
  expect(await wiki.text("Sound")).toBe(
    page(`[${OLD} a]`, `[${SECURE} b]`, `[${SOFT} c]`, `[${BACK} d]`, dated(LOST), `[${SILENT} f]`),
  );

  await bot.testAgainAfter(3.1, 3.1);
  expect(await bot.watched("health=unreachable")).toEqual([SILENT]);
  await bot.run("Sound", "--write");
  const repaired = [
    "[https://old.test/moved/page a]",
    "[https://secure.test/page b]",
    `[${copyOf(SOFT)} c]`,
    `[${BACK} d]`,
    dated(copyOf(LOST)),
  ];
  expect(await wiki.text("Sound")).toBe(page(...repaired, `[${SILENT} f]`));

  await bot.testAgainAfter(61);
  await bot.run("Sound", "--write");
  const note = `{{Webarchive|url=${copyOf(SILENT)}|date=2009-06-01}}`;
  expect(await wiki.text("Sound")).toBe(page(...repaired, `[${SILENT} f] ${note}`));

  // An editor takes the copies out again.
  const undone = page(`[${SOFT} c]`, `[${SILENT} f], a log`);
  await wiki.save("Sound", undone);
  await bot.run("Sound", "--write");
  expect(await wiki.text("Sound")).toBe(undone);
  expect(service.errors()).toEqual([]);
}, 600_000);
