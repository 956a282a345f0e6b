import * as fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parsed } from "../../../integrations/mediawiki/wiki/rendering.ts";
import type { Scope } from "../../../integrations/mediawiki/wikitext/outline.ts";
import { summaryOf } from "../../../integrations/mediawiki/wikitext/repair.ts";
import { CASES, NOTE } from "./cases.ts";
import { COPY, copyOf, GONE, openSandbox, type Sandbox, SILENT, TWIN, U, UP } from "./sandbox.ts";
import { ENGLISH } from "./templates.ts";
import { startWiki, type Wiki } from "./wiki.ts";

let wiki: Wiki;
let sandbox: Sandbox;
beforeAll(async () => {
  wiki = await startWiki({ templates: ENGLISH });
  sandbox = await openSandbox(wiki);
});
afterAll(() => wiki?.stop());

describe.each(Object.entries(CASES))("%s", (_, cases) => {
  test.each(cases.map(([before, after = before]) => [before, after]))("%s", async (before, after) => {
    const { wikitext, left } = await sandbox.repair(before);
    expect(wikitext, left.join()).toBe(after);
  });
});

test.each([
  ["{{Use dmy dates}}", "|access-date=5 May 2013", "7 June 2012"],
  ["{{use mdy dates|date=May 2020}}", "|access-date=2013-05-05", "June 7, 2012"],
  ["", "|access-date=05 Sept. 2013", "7 June 2012"],
  ["", "|date=May 5, 2013", "June 7, 2012"],
  [`{{cite web|url=${TWIN}|date=1 May 2001}}\n`, "|year=2013", "7 June 2012"],
  ["", "|year=2013", "2012-06-07"],
])("after %s, a citation with %s gets the date %s", async (page, dates, expected) => {
  const { wikitext } = await sandbox.repair(`${page}{{cite web|url=${U}${dates}}}`);
  expect(wikitext).toBe(
    `${page}{{cite web|url=${U}${dates}|archive-url=${copyOf(U, "2012")}|archive-date=${expected}}}`,
  );
});

test.each([
  ["{{nobots}}", /turns bots away/],
  ["{{ Template:NoBots }}", /turns bots away/],
  ["{{keep out}}", /turns bots away/],
  ["{{bots|deny=all}}", /turns bots away/],
  ["{{bots|deny=Other, linkbot}}", /turns bots away/],
  ["{{bots|allow=none}}", /turns bots away/],
  ["{{bots|allow=Other}}", /turns bots away/],
  ["{{In use|time=noon}}", /later run/],
  ["{{bots}} {{bots|allow=LinkBot}} {{bots|deny=LinkBot 2}} {{bots|deny=none}}", /^$/],
  ["<!-- {{nobots}} --><nowiki>{{nobots}}</nowiki>", /^$/],
])("with %s on the page, the bot says %s", async (notice, says) => {
  const { exclusion = "", wikitext } = await sandbox.repair(`${notice} ${UP}`);
  expect(exclusion).toMatch(says);
  expect(wikitext).toBe(`${notice} ${exclusion ? UP : TWIN}`);
});

test("a place that the bot does not understand is reported", async () => {
  const { left } = await sandbox.repair(`{{Link|url=${U}}} {{cite web|url=${TWIN}|lay-url=${GONE}}} {{{1|[${UP} a]}}}`);
  expect(left).toEqual([
    `${U} is left, since it stands in url= of {{Link}}, though it is dead`,
    `${GONE} is left, since it stands in lay-url= of {{cite web}}, though it is dead`,
    `${UP} is left, since it stands in markup that the bot does not read, though it works over https`,
  ]);
});

test("a link with no date gets the copy from when it was added", async () => {
  await wiki.importPages([
    ["Old", "A stub.", "2004-01-01"],
    ["Old", `[${U} Chart]`, "2009-04-01"],
    ["Old", `Now longer. [${U} Chart]`, "2018-01-01"],
  ]);
  expect((await sandbox.repairSaved("Old")).wikitext).toBe(`Now longer. [${copyOf(U, "2009")} Chart]`);
});

test("a wiki's own settings name its templates, dates and summaries", async () => {
  const own = await openSandbox(
    wiki,
    `summaries = { prefix = "Bot: ", archive = "$count saved" }
    [wikis.w.templates]
    citations = "Kilde"
    url = "adresse"
    archive_url = "arkiv"
    archive_date = "arkivdato"
    date_format = "%d.%m.%Y"
    copy_note = ["{{Missing|$copy}}", "([$copy kopi])"]
    more = [{ citations = "Link", url = "1", takes_tag = false }]`,
  );
  const result = await own.repair(`{{Use dmy dates}}{{Kilde|adresse=${U}}}\n${U}\n{{Link|${UP}}}`);
  expect(result.wikitext).toBe(
    `{{Use dmy dates}}{{Kilde|adresse=${U}|arkiv=${COPY}|arkivdato=02.03.2019}}\n${U} ([${COPY} kopi])\n{{Link|${TWIN}}}`,
  );
  expect(summaryOf(result, own.session.settings.summaries)).toBe("Bot: 1 upgraded to https, 2 saved");
});

test("on Commons, a file's source keeps its address", async () => {
  const commons = await openSandbox(wiki, 'preset = "commons"');
  const page = (bare: string, bracketed: string) =>
    `{{Information\n|description=A chart\n|source=${bare}\n* ${bracketed}\n}}\n{{LicenseReview|site=${UP}}}`;
  const { wikitext } = await commons.repair(page(U, `[${U} Chart]`));
  expect(wikitext).toBe(page(`${U} ${NOTE}`, `[${U} Chart] ${NOTE}`));
});

describe("for any page", () => {
  const SEEDED = { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 20) };
  const ADDED_TEMPLATES = /^(?:dead link|broken link|dl|linkrot|webarchive)$/i;
  const ADDED_PARAMETERS = /^(?:archive|arkiv|arquivo|url-status)/;

  /** Templates, parameters, references and comments as the wiki parses them, but for what the bot adds and removes. */
  const structureOf = ({ nodes }: Scope): unknown[] =>
    nodes.flatMap((node) => {
      if (node.kind !== "template") return [[node.kind, node.scopes.map(structureOf)]];
      const kept = node.scopes.filter(({ name }) => !ADDED_PARAMETERS.test(name));
      const parameters = kept.map((parameter) => [parameter.name, structureOf(parameter)]);
      return ADDED_TEMPLATES.test(node.title.text) ? [] : [[node.title.text, parameters]];
    });

  async function repairedSoundly(before: string) {
    const { wikitext } = await sandbox.repair(before);
    const structures = [await parsed(sandbox.session, before), await parsed(sandbox.session, wikitext)].map(
      structureOf,
    );
    expect(structures[1]).toEqual(structures[0]);
    expect((await sandbox.repair(wikitext)).wikitext).toBe(wikitext);
    return wikitext;
  }

  test("made of known entries, exactly their edits are made, in whatever they stand", async () => {
    // A date in one entry would set the format for the others, and a named reference may stand only once.
    const plain = Object.values(CASES)
      .flat()
      .filter(([before]) => !/May|<ref name|open|curl/.test(before));
    const wrappers = [
      "$",
      "* $",
      "Tëxt 🚢 <!-- }} | --> $ [[a|b]]",
      "{{Box|1=See $\n}}",
      "{|\n|a\n|\n$\n|}",
      "''x'' <nowiki>{{</nowiki>$",
    ];
    const entry = fc.tuple(fc.constantFrom(...plain), fc.constantFrom(...wrappers));
    await fc.assert(
      fc.asyncProperty(fc.array(entry, { minLength: 4, maxLength: 12 }), async (entries) => {
        const [before, after] = [0, 1].map((side) =>
          entries.map(([texts, wrapper]) => wrapper.replace("$", () => texts[side] ?? texts[0])).join("\n\n"),
        );
        expect(await repairedSoundly(before)).toBe(after);
      }),
      SEEDED,
    );
  });

  test("made of any scraps of markup, nothing but links and their notes changes", async () => {
    const scraps = [
      ..."{{ }} {{{ [[ ]] [ ] | = '' \" <!-- --> <nowiki> </nowiki> <ref> </ref> <code> </code> word 🚢 .".split(" "),
      ...[" ", " ", " ", "\n", "\n* ", "{{Box|", "{{cite web|url=", "|title=", "{{dl}}", "{{Quote|"],
      ...[U, GONE, UP, SILENT].flatMap((url) => [` ${url} `, `[${url} a]`, `{{cite web|url=${url}}}`, url]),
    ];
    const withoutRepairs = (text: string) =>
      text
        .replace(/\{\{(?:dl|Dead link\|[^{}]*|Webarchive\|[^{}]*)\}\}/g, "")
        .replace(/\|\s*(?:archive-url=[^\s|}]*|archive-date=[\d-]*|url-status=live)/g, "")
        .replace(/https:\/\/web\.archive\.org\/web\/\d+\//g, "")
        .replaceAll("https:", "http:")
        .replace(/\s/g, "");
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(...scraps), { minLength: 10, maxLength: 40 }), async (pieces) => {
        const before = `a${pieces.join("")}z`;
        expect(withoutRepairs(await repairedSoundly(before))).toBe(withoutRepairs(before));
      }),
      SEEDED,
    );
  });
});
