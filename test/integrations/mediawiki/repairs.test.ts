import { afterAll, beforeAll, expect, test } from "vitest";
import { type Service, startService } from "../../support/service.ts";
import { file, html, status, type Visit } from "../../support/web.ts";
import { setUpBot } from "./bot.ts";
import { startWiki, type Wiki } from "./wiki.ts";

let service: Service;
let wiki: Wiki;
let bot: Awaited<ReturnType<typeof setUpBot>>;
beforeAll(async () => {
  service = await startService();
  wiki = await startWiki();
});
afterAll(() => Promise.all([service?.stop(), wiki?.stop()]));

const TEMPLATES = {
  "Cite web": "[{{{url}}} {{{title}}}]{{#if:{{{archive-url|}}}| ([{{{archive-url}}} archived] {{{archive-date}}})}}",
  "Dead link": "<sup>dead link</sup>",
  Box: "<div>{{{1}}}</div>",
  Lang: "{{{2}}}",
  Built: "[http://up.test/{{{1}}} built]",
  Deeper: "[{{{1}}}/deeper more]",
  Snapshot: "[https://web.archive.org/web/2001/{{{1}}} snapshot]",
  Unused: "",
  "Cite plain": "[{{{url}}} {{{title}}}]",
  Link: "[{{{1}}} {{{2}}}]",
  "Cite strict": '{{{url}}}{{#ifeq:{{padleft:|5|{{{url}}}}}|https|<span class="error">Not http</span>}}',
};

const UP = "http://up.test/tides";
const TWIN = "https://up.test/tides";
const LOST = "http://lost.test/chart";
const GONE = "http://gone.test/notice";
const UNSURE = "http://unsure.test/log";
const CAPTURES = ["20120105000000", "20190302101500"];
const [EARLY, LATE] = CAPTURES.map((time) => `https://web.archive.org/web/${time}/${LOST}`);
const TAG = `{{Dead link|date=${new Date().toLocaleDateString("en", { month: "long", year: "numeric", timeZone: "UTC" })}}}`;

/** Each line, and what it becomes once the dead links are known, if it changes. */
const AWKWARD = [
  [`See ${UP}, ''${UP}'' and (${UP}).`, `See ${TWIN}, ''${TWIN}'' and (${TWIN}).`],
  [`[${UP} ${UP}] but not [${UP}/2019 this]`, `[${TWIN} ${UP}] but not [${UP}/2019 this]`],
  [`[http://up.test/é?a=1&amp;b=2#top x]`, `[https://up.test/é?a=1&amp;b=2#top x]`],
  [`{{Box|{{Lang|fr|[${UP} marées]}}}}`, `{{Box|{{Lang|fr|[${TWIN} marées]}}}}`],
  [
    `<ref name=a>[${UP} a]</ref><ref name="a">[${UP} a]</ref>`,
    `<ref name=a>[${TWIN} a]</ref><ref name="a">[${TWIN} a]</ref>`,
  ],
  [`<nowiki>${UP} [${LOST}]</nowiki> <!-- ${UP} {{cite web|url=${LOST}}} --> <pre>${GONE}</pre>`],
  [`{{Built|tides}} {{Built|only}} {{Deeper|${UP}}} {{Snapshot|${LOST}}} {{Unused|${UP}|${GONE}}}`],
  [`[https://web.archive.org/web/2005/${UP} old] [https://up.test/go?to=${LOST} via]`],
  [`* [${LOST} Chart]`, `* [${LATE} Chart]`],
  [`* [${LOST}s Charts]`],
  [`* [${LOST} Chart] ([${EARLY} archived])`],
  [
    `<ref>{{cite web |title={{Lang|fr|[[A|b]]}} |url=${LOST} |access-date=5 May 2013}}</ref>`,
    `<ref>{{cite web |title={{Lang|fr|[[A|b]]}} |url=${LOST} |access-date=5 May 2013 |archive-url=${EARLY} |archive-date=5 January 2012}}</ref>`,
  ],
  [
    `{{Box|{{Cite web|url=${LOST}|archive-url=|title=T|accessdate=2020-01-01}}}}`,
    `{{Box|{{Cite web|url=${LOST}|archive-url=${LATE}|title=T|accessdate=2020-01-01|archive-date=2019-03-02}}}}`,
  ],
  [`{{cite web|url=${LOST}|title=T|archive-url=${EARLY}|archive-date=2012-01-05}}`],
  [
    `<ref>{{cite web|url=${GONE}|title=T}}</ref> ${GONE}.`,
    `<ref>{{cite web|url=${GONE}|title=T}} ${TAG}</ref> ${GONE} ${TAG}.`,
  ],
  [`[${GONE} Notice] {{dead link|date=May 2020}}`],
  [`[${UNSURE} Log]`],
  [`[http://up.test:80/ a] [HTTP://UP.test:80 b]`, `[https://up.test/ a] [https://UP.test b]`],
  [`{{Box|1=[${UP}?a=b x]}} {{Box|${UP}?a{{=}}b}}`, `{{Box|1=[${TWIN}?a=b x]}} {{Box|${UP}?a{{=}}b}}`],
  [
    `🚢 ${UP}&nbsp;ends, http://up.test/ti<!-- -->des is split`,
    `🚢 ${TWIN}&nbsp;ends, http://up.test/ti<!-- -->des is split`,
  ],
  [
    `{{#tag:ref|[${UP} note]}} <includeonly>${UP}</includeonly>`,
    `{{#tag:ref|[${TWIN} note]}} <includeonly>${UP}</includeonly>`,
  ],
  [`<span title="${UP}">[[Quay|see]]</span> {{#if:${UP}|yes}} {{#if:|${GONE}}} {{{ ]] }}`],
  [
    `{|\n|${GONE}||[${LOST}]\n|-\n|style="a:b"|[${GONE} ''c'']\n|}`,
    `{|\n|${GONE} ${TAG}||[${LATE}]\n|-\n|style="a:b"|[${GONE} ''c''] ${TAG}\n|}`,
  ],
  [`{{Link|${GONE}|a}} [[${GONE} b]]`, `{{Link|${GONE}|a}} [[${GONE} b] ${TAG}]`],
  [
    `{{cite web\n| url = ${LOST} <!-- checked -->\n| title = a{{!}}b\n<!-- | archive-url = -->\n}}`,
    `{{cite web\n| url = ${LOST} <!-- checked -->\n| title = a{{!}}b\n<!-- | archive-url = -->\n| archive-url = ${LATE}\n| archive-date = 2019-03-02\n}}`,
  ],
  // Past 8,000 characters, the client sends a page in another encoding.
  [`${"Fair winds. ".repeat(700)}<references />`],
];

/** Changes that would be harmful. Most look right in the wikitext, and only the wiki's preview shows it. */
const HARMFUL = {
  [`== [${GONE} Notices] ==`]: "links to a section would break",
  [`[{{Lang|fr|${GONE}}} Notice]`]: "it stands in 2= of {{Lang}}",
  [`{{Cite plain|url=${LOST}|title=T}}`]: "the page would not show the address",
  [`{{Cite strict|url=${UP}}}`]: "the page would show an error",
};

function archive({ url }: Visit) {
  const query = new URL(url).searchParams;
  if (query.get("url") === UNSURE) return status(503);
  const capture = CAPTURES.findLast((time) => query.get("url") === LOST && time <= (query.get("to") ?? ""));
  const rows = capture
    ? [
        ["timestamp", "original", "statuscode"],
        [capture, LOST, "200"],
      ]
    : [];
  return file("application/json", JSON.stringify(rows));
}

test("the bot makes exactly the expected edits to awkward wikitext as its links die, and then none", async () => {
  const { web } = service;
  const overHttpOnly = ({ url }: Visit) => (url.startsWith("https:") ? status(404) : html());
  web.site({ "*": ({ path }) => html(path.repeat(9)), "/tides/2019": overHttpOnly }, { host: "up.test" });
  web.site({ "/charts": overHttpOnly }, { host: "lost.test" });
  for (const host of ["gone.test", "unsure.test"]) web.site({}, { host });
  web.site({ "*": archive }, { host: "web.archive.org" });
  for (const [name, text] of Object.entries(TEMPLATES)) await wiki.save(`Template:${name}`, text);
  const original = AWKWARD.map(([before]) => before).join("\n");
  const upgraded = AWKWARD.map(([before, after]) => (after?.includes("https://up.test") ? after : before)).join("\n");
  await wiki.save("Harbour", original);
  bot = await setUpBot(service, wiki);

  const dry = await bot.run("Harbour");
  expect(dry, dry.stderr).toMatchObject({ code: 0, stdout: expect.stringContaining(`-${AWKWARD[0][0]}\n`) });
  expect(dry.stdout).toContain(`+${AWKWARD[0][1]}\n`);
  expect(await wiki.history("Harbour")).toHaveLength(1);

  // The links that fail are broken now, but not yet dead.
  await bot.run("Harbour", "--write");
  expect(await wiki.text("Harbour")).toBe(upgraded);
  expect(web.log.filter(({ host }) => host === "web.archive.org")).toEqual([]);

  await bot.testAgainAfter(3.1, 3.1);
  expect(await bot.watched("health=dead")).toEqual([GONE, LOST, UNSURE]);

  await bot.run("Harbour", "--write");
  expect(await wiki.text("Harbour")).toBe(AWKWARD.map(([before, after]) => after ?? before).join("\n"));
  expect((await wiki.history("Harbour")).slice(0, 2)).toMatchObject([
    { user: "LinkBot", comment: "Doorknock: 5 rescued from the archive, 5 tagged as dead" },
    { user: "LinkBot", comment: "Doorknock: 13 upgraded to https" },
  ]);

  const again = await bot.run("Harbour", "--write");
  expect(again).toMatchObject({ code: 0, stderr: expect.stringContaining("Harbour: nothing to change") });
  expect(await wiki.history("Harbour")).toHaveLength(3);
  expect((await bot.command("status")).stdout).toBe("harbour: 3 pages done, 2 edits made\n");
  expect(await service.sql("SELECT id FROM checks WHERE terms ->> '$.suggest[0]' IS NOT NULL")).toEqual([]);
  expect(web.tooSoon()).toEqual([]);
  expect(service.errors()).toEqual([]);
}, 600_000);

// These go on from the test above, in which the links have died.

test("a change that would harm the page is held back, and the others are made", async () => {
  const lines = Object.keys(HARMFUL);
  await wiki.save("Shoals", [...lines, `[${GONE} Fine]`].join("\n"));
  const { stderr } = await bot.run("Shoals", "--write");
  expect(await wiki.text("Shoals")).toBe([...lines, `[${GONE} Fine] ${TAG}`].join("\n"));
  for (const harm of Object.values(HARMFUL)) expect(stderr).toContain(`is left, since ${harm}`);
});

test("a page is left if saving it would expand a subst:, and no tag is added that the wiki lacks", async () => {
  await wiki.save("Unexpanded", `{{subst:Later}} [${UP} a]`);
  await wiki.save("Template:Later", "Surprise");
  await wiki.save("Untagged", `[${GONE} a] [${UP} b]`);
  await wiki.admin.delete("Template:Dead link", "Unused");
  const { stderr } = await bot.run("Unexpanded", "Untagged", "--write");
  expect(await wiki.history("Unexpanded")).toHaveLength(1);
  expect(await wiki.text("Untagged")).toBe(`[${GONE} a] [${TWIN} b]`);
  expect(stderr).toContain(`Untagged: ${GONE} is left, since Template:Dead link does not exist.`);
});
