import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HtmlScanner } from "../../src/rules/extraction/html-scanner.ts";
import { AnchorReader } from "../../src/rules/extraction/read-anchors.ts";
import { fromAnchorHashes, hasAnchor, hashAnchors, toAnchors } from "../../src/rules/verdict/anchor-hashes.ts";
import { judgeFragment } from "../../src/rules/verdict/fragments.ts";

function read(page: string | Uint8Array, { encoding = "UTF-8", chunkBytes = 64 * 1024 } = {}) {
  const bytes = Buffer.from(page);
  const reader = new AnchorReader(encoding);
  for (let at = 0; at < bytes.length; at += chunkBytes) reader.write(bytes.subarray(at, at + chunkBytes));
  return reader.anchors();
}
const has = (page: string | Uint8Array, name: string, options?) => hasAnchor(read(page, options), name);
const SCRIPT = '<script src="/site.js"></script>';

describe("a reader lands on #x", () => {
  test.each([
    '<h2 id="rates">',
    "<H2 class=a\nID = rates>",
    "<a name='rates'>",
    '<p title="a > b"id="rates">',
    "<!--><p id=rates>",
    "<svg><style/><g id=rates></svg>",
    "<template><p id=rates></template>",
    '<script>const tabs = ["tides", "rates"];</script>',
    "<script>if (location.hash === '#rates') show()</script>",
    String.raw`<script type="application/json">{"html":"<h2 id=\"rates\">"}</script>`,
    '<section data-anchor="rates">',
    '<div data-page="{&quot;section&quot;:&quot;rates&quot;}">',
    '<a href="#rates" role="button">',
    '<a onclick="show()" href="#rates">',
    '<a href="#rates" data-bs-toggle="tab">',
  ])("in %s", (page) => expect([has(page, "rates"), has(page, "rates", { chunkBytes: 1 })]).toEqual([true, true]));

  test.each([
    '<a href="#rates" class="btn">rates</a>',
    "<input name=rates>",
    '<p class="rates" grid="rates">',
    '<!-- <h2 id="rates"> -->',
    '<code>&lt;h2 id="rates"&gt;</code>',
    '<textarea><h2 id="rates"></textarea>',
    "<style>#rates { color: red }</style>",
    '<script>alert("See the rates below")</script>',
    '<script>data = {"href":"#rates","next":"/tides#rates"}</script>',
  ])("not in %s", (page) => expect(has(page + SCRIPT, "rates")).toBe(false));
});

test("a link named for an act is a control only on a page with a script", () => {
  const menu = '<a href="#menu">Menu</a>';
  expect([has(menu + SCRIPT, "menu"), has(menu, "menu"), has(SCRIPT, "menu")]).toEqual([true, false, false]);
});

test.each([
  ['<a href="#cookiesPopup">', "cookiesPopup", true],
  ['<a class="tab--link" href="#rates">', "rates", true],
  ['<a href="#cookies">', "cookies", false],
  ['<a class="table-link" href="#rates">', "rates", false],
])("beside a script, %s makes #%s a control: %s", (link, name, wanted) =>
  expect(has(link + SCRIPT, name)).toBe(wanted),
);

test("an id is read in the page's encoding, with its entities", () => {
  expect(has('<p id="a&amp;b&eacute;">', "a&bé")).toBe(true);
  expect(has(Buffer.from("<p id=café>", "latin1"), "café", { encoding: "windows-1252" })).toBe(true);
  expect(has(Buffer.from("<p id=潮>", "utf16le"), "潮", { encoding: "UTF-16LE", chunkBytes: 3 })).toBe(true);
});

test.each([
  ["a script draws the text", '<script src="//cdn.test/docsify.min.js"></script>'],
  ["a script gives headings their ids", '<h2>Rates</h2><script src="/js/anchor.min.js"></script>'],
  ["there are too many", Array.from({ length: 200_000 }, (_, n) => `<p id=${n}>`).join("")],
  ["a tag never ends", `<p ${"a ".repeat(100_000)}`],
])("no anchor is missing where %s", (_, page) => expect(read(page)).toBeNull());

test.each([
  '<img src="data:,#" id=far>',
  "<img src=data:,# id=far>",
  "<script>#</script><p id=far>",
  "<!--#--><p id=far>",
])("an id is found after megabytes in %s", (page) =>
  expect(has(page.replace("#", "A".repeat(3_000_000)), "far")).toBe(true),
);

test("it finds every id that the tokenizer finds, wherever the chunks are cut", async () => {
  const pieces = `<p|<a|<A|<script>|</script>|<style>|</STYLE >|<textarea>|</textarea>|<!--|-->|>|>|/| | |\n|"|'|=|<|é
    | id=| id="| name=| ID='|one|two|&amp;| data-x=`.split("|");
  await fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...pieces), { size: "+1" }),
      fc.integer({ min: 1, max: 40 }),
      (parts, chunkBytes) => {
        const page = parts.join("");
        const ids: string[] = [];
        const onAnchor = (id: string) => id.includes("\n") || ids.push(id);
        const scanner = new HtmlScanner({ page: "", isXhtml: false }, { onBase() {}, onAnchor });
        scanner.write(page);
        scanner.end();
        const anchors = read(page, { chunkBytes });
        expect(ids.filter((id) => !hasAnchor(anchors, id))).toEqual([]);
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});

describe("the nearest fragment", () => {
  const anchors = toAnchors("getting-started\ninstallation\nstep-1\nuser-content-usage\ncafé\nfaq\n");
  const nearest = (fragment: string, page = anchors) => judgeFragment(fragment, page).nearestFragment;

  test.each([
    ["#Getting_Started", "#getting-started"],
    ["#geting-started", "#getting-started"],
    ["#install", "#installation"],
    ["#useage", "#usage"],
    ["#cafe", "#caf%C3%A9"],
    ["#step-7", undefined],
    ["#api", undefined],
    ["#pricing", undefined],
  ])("to %s is %s", (fragment, wanted) => expect(nearest(fragment)).toBe(wanted));

  test("is found among stored hashes when only its spelling differs", () => {
    expect(nearest("#Getting_Started", fromAnchorHashes(hashAnchors(anchors)))).toBe("#getting-started");
  });
});
