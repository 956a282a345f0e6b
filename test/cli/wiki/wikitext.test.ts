import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseSettings } from "../../../integrations/mediawiki/settings.ts";
import { WikiDates } from "../../../integrations/mediawiki/wikitext/dates.ts";
import { excludesBot } from "../../../integrations/mediawiki/wikitext/exclusion.ts";
import { mentionsOf } from "../../../integrations/mediawiki/wikitext/mentions.ts";
import { marked, placesOf } from "../../../integrations/mediawiki/wikitext/places.ts";
import { type Advice, repair, summaryOf } from "../../../integrations/mediawiki/wikitext/repair.ts";
import { markupOf, outlineOf } from "../../../integrations/mediawiki/wikitext/templates.ts";

const BASE = "https://wiki.test/api.php";
const NOW = new Date("2026-03-09");
const LOST = "http://a.test/lost";
const COPY = `https://web.archive.org/web/20190302101500/${LOST}`;
const GONE = "http://a.test/gone";
const TAG = "{{Dead link|date=March 2026}}";
const ADVICE: Record<string, Advice> = {
  [LOST]: { kind: "archive", url: COPY, capturedAt: new Date("2019-03-02") },
  [GONE]: { kind: "dead" },
  "http://a.test/": { kind: "https", url: "https://a.test/" },
  "http://a.test/up": { kind: "https", url: "https://a.test/up" },
};

const settingsWith = (toml = "") =>
  parseSettings(`[wikis.w]\napi = "${BASE}"\nuser = "LinkBot"\n${toml}`, "wiki.toml")[0];

/** Takes each address outside comments and nowiki for a link. The integration tests have the real parser. */
function placesIn(wikitext: string) {
  const links = markupOf(marked(wikitext)).match(/https?:\/\/[^\s[\]<>|{}]*[^\s[\]<>|{}.]/gi) ?? [];
  return placesOf(wikitext, links, BASE);
}

function repaired(wikitext: string, toml = "", language = "en") {
  const conventions = { templates: settingsWith(toml).templates, dates: new WikiDates(language) };
  const mentions = mentionsOf(wikitext, placesIn(wikitext), conventions);
  const advised = mentions.filter(({ url, isArchived }) => url in ADVICE && !isArchived);
  return repair(wikitext, new Map(advised.map((mention) => [mention, ADVICE[mention.url]])), conventions, NOW);
}

const CHANGED: [name: string, before: string, after: string][] = [
  ["an upgrade keeps the editor's spelling", "[HTTP://A.test:80/up x]", "[https://A.test/up x]"],
  ["a home page's port goes with its scheme", "http://a.test:80/ http://a.test:80", "https://a.test/ https://a.test"],
  [
    "a longer address is another link",
    "http://a.test/up/more http://a.test/up.",
    "http://a.test/up/more https://a.test/up.",
  ],
  ["a bare link is replaced", `[${LOST} Tides]`, `[${COPY} Tides]`],
  ["a rescued link loses its tag", `<ref>[${LOST} a] {{dead link|date=May 2020}}</ref>`, `<ref>[${COPY} a]</ref>`],
  ["an address does not run into the text after its tag", `${LOST} {{dead link}}and`, `${COPY} and`],
  [
    "a citation gains a copy",
    `{{cite web|url=${LOST}|title=T}}`,
    `{{cite web|url=${LOST}|title=T|archive-url=${COPY}|archive-date=2019-03-02}}`,
  ],
  [
    "a citation keeps its spacing",
    `{{Cite_news\n | url   = ${LOST}\n | title = T\n}}`,
    `{{Cite_news\n | url   = ${LOST}\n | title = T\n | archive-url = ${COPY}\n | archive-date = 2019-03-02\n}}`,
  ],
  [
    "empty parameters are filled, and a live status is corrected",
    `{{cite web |url=${LOST} |url-status=live |archiveurl= |archivedate=}}`,
    `{{cite web |url=${LOST} |url-status=dead |archiveurl=${COPY} |archivedate=2019-03-02}}`,
  ],
  [
    "the last parameter is filled before one is added",
    `{{cite web|url=${LOST}|archive-date=}}`,
    `{{cite web|url=${LOST}|archive-date=2019-03-02|archive-url=${COPY}}}`,
  ],
  [
    "nested templates, links and comments end no citation",
    `{{box|a={{cite web|title={{lang|fr|[[a|b]]}}<nowiki>}}</nowiki>|url=${LOST}<!-- |archive-url=x}} -->}}|b=c}}`,
    `{{box|a={{cite web|title={{lang|fr|[[a|b]]}}<nowiki>}}</nowiki>|url=${LOST}<!-- |archive-url=x}} -->|archive-url=${COPY}|archive-date=2019-03-02}}|b=c}}`,
  ],
  ["another template's link is replaced", `{{Official|${LOST}}}`, `{{Official|${COPY}}}`],
  ["a tag follows the brackets", `[${GONE} a {{b|]}} [[c]] d].`, `[${GONE} a {{b|]}} [[c]] d] ${TAG}.`],
  ["a tag follows a bare address", `See ${GONE}.`, `See ${GONE} ${TAG}.`],
  [
    "a tag follows a citation",
    `<ref>{{cite web\n|url=${GONE}\n}}</ref>`,
    `<ref>{{cite web\n|url=${GONE}\n}} ${TAG}</ref>`,
  ],
  [
    "another link's tag is not this one's",
    `[${GONE}] [http://b.test/] {{dl}}`,
    `[${GONE}] ${TAG} [http://b.test/] {{dl}}`,
  ],
  ["a template gets one tag", `{{links|${GONE}|${GONE}|${LOST}}}`, `{{links|${GONE}|${GONE}|${COPY}}} ${TAG}`],
  ["a copy on another line is no help to this link", `[${LOST} a]\n[${COPY} b]`, `[${COPY} a]\n[${COPY} b]`],
];

const UNCHANGED = [
  `{{cite web|url=${LOST}|archive-url=https://elsewhere.test/1}}`,
  `[${LOST} a] ([${COPY} archived])`,
  `[${LOST} a] {{webarchive|url=https://elsewhere.test/1}}`,
  `<ref>[${GONE} a], 2010. {{in lang|de}} {{Dead link}}</ref>`,
  `<ref>[${GONE} a]</ref>{{dead link}}`,
  `[https://proxy.test/?to=${LOST} a]`,
  `{{Infobox\n| website = ${GONE}\n}}`,
  `[[File:A.png|link=${GONE}|A]]`,
];

describe("repair", () => {
  test.each(CHANGED)("%s", (_, before, after) => expect(repaired(before).wikitext).toBe(after));
  test.each(UNCHANGED)("leaves %s", (wikitext) => expect(repaired(wikitext).wikitext).toBe(wikitext));

  test("lines are repaired independently, and a second repair changes nothing", () => {
    const cases = [...CHANGED.map(([, ...texts]) => texts), ...UNCHANGED.map((text) => [text, text])];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...cases)), (lines) => {
        const [before, after] = [0, 1].map((side) => lines.map((line) => line[side]).join("\n"));
        expect(repaired(before).wikitext).toBe(after);
        expect(repaired(after).wikitext).toBe(after);
      }),
      { seed: 7 },
    );
  });

  test("templates, dates and summaries are the wiki's own", () => {
    const toml = `
      templates = { citations = "Internetquelle", archive_url = "archiv-url", archive_date = "archiv-datum", date_format = "%-d. %B %Y", dead_tag = "{{Toter Link|%Y-%m}}" }
      summaries = { prefix = "Bot: ", archive = "$count archiviert", dead = "$count tot" }`;
    const result = repaired(`{{Internetquelle|url=${LOST}}} [${GONE}]`, toml, "de");
    expect(result.wikitext).toBe(
      `{{Internetquelle|url=${LOST}|archiv-url=${COPY}|archiv-datum=2. März 2019}} [${GONE}] {{Toter Link|2026-03}}`,
    );
    expect(summaryOf(result, settingsWith(toml).summaries)).toBe("Bot: 1 archiviert, 1 tot");
    expect(repaired(result.wikitext, toml, "de").wikitext).toBe(result.wikitext);
  });

  test("a suggested address can't bring markup into the page", () => {
    const conventions = { templates: settingsWith().templates, dates: new WikiDates("en") };
    const [mention] = mentionsOf(LOST, placesIn(LOST), conventions);
    const advice: Advice = { kind: "archive", url: `${COPY}]{{a|b}} <c>''~~~`, capturedAt: NOW };
    expect(repair(LOST, new Map([[mention, advice]]), conventions, NOW).wikitext).toBe(
      `${COPY}%5D%7B%7Ba%7Cb%7D%7D%20%3Cc%3E%27%27%7E%7E%7E`,
    );
  });
});

describe("places", () => {
  const found = (wikitext: string, ...rendered: string[]) =>
    placesOf(wikitext, rendered, BASE).map(({ start, end }) => wikitext.slice(start, end));
  const mark = "doorknock-0.invalid/";

  test("a link may be spelled otherwise than it is rendered", () => {
    expect(found("http://Bücher.test/é?a&amp;b|c", `http://${mark}B%C3%BCcher.test/%C3%A9?a&b%7Cc`)).toEqual([
      "http://Bücher.test/é?a&amp;b|c",
    ]);
    expect(found("http://a.test/b/.", `http://${mark}a.test/b/`)).toEqual(["http://a.test/b/"]);
  });

  test("an address that a template lengthens, or puts into another, is no place", () => {
    const link = `http://${mark}a.test/b`;
    expect(found("http://a.test/b", link)).toHaveLength(1);
    expect(found("http://a.test/b", link, `${link}/c`)).toEqual([]);
    expect(found("http://a.test/b", link, `https://proxy.test/${link}`)).toEqual([]);
  });
});

test("any text has an outline of its own length", () => {
  const piece = fc.constantFrom(..."{{ }} {{{ [[ ]] | = <!-- --> <nowiki> </nowiki> <ref> </ref> a 🚢".split(" "));
  fc.assert(
    fc.property(fc.array(piece, { size: "medium" }), (pieces) => {
      const wikitext = pieces.join("");
      const { markup, templates } = outlineOf(wikitext);
      expect(markup).toHaveLength(wikitext.length);
      for (const { start, end } of templates) expect(wikitext.slice(start, end)).toMatch(/^\{\{.*\}\}$/);
    }),
    { seed: 7 },
  );
});

test.each([
  ["en", "2019-03-28", "2019-03-28"],
  ["en", "28 March 2019", "2019-03-28"],
  ["en", "Mar. 8th, 2019", "2019-03-08"],
  ["en", "March 2019", "2019-03-01"],
  ["de", "28.3.2019", "2019-03-28"],
  ["de", "28. März 2019", "2019-03-28"],
  ["ru", "28 марта 2019", "2019-03-28"],
  ["ja", "2019年3月28日", "2019-03-28"],
  ["simple", "28 March 2019", "2019-03-28"],
  ["en", "03/04/2019", undefined],
  ["en", "31 February 2019", undefined],
  ["en", "", undefined],
])("on a wiki in %s, the date '%s' is %s", (language, written, day) => {
  expect(new WikiDates(language).read(written)).toBe(day);
});

test.each([
  ["{{nobots}}", true],
  ["{{ Template:NoBots }}", true],
  ["{{bots|deny=all}}", true],
  ["{{bots|deny=Other, link_bot}}", true],
  ["{{bots|allow=none}}", true],
  ["{{bots|allow=Other}}", true],
  ["{{bots}}", false],
  ["{{bots|allow=Link Bot}}", false],
  ["{{bots|deny=Link Bot 2}}", false],
  ["{{bots|deny=none}}", false],
  ["<!-- {{nobots}} --><nowiki>{{nobots}}</nowiki>", false],
])("%s turns the bot away: %s", (wikitext, isExcluded) => {
  expect(excludesBot(wikitext, "Link Bot")).toBe(isExcluded);
});
