import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DECLARATION_BYTES } from "../../src/rules/extraction/decode.ts";
import { documentKind, readDocument } from "../../src/rules/extraction/read-document.ts";
import { LIMITS } from "../../src/rules/limits.ts";

const PAGE = "https://site.test/dir/page";

async function* chunks(...parts: (string | Uint8Array)[]) {
  for (const part of parts) yield typeof part === "string" ? Buffer.from(part) : part;
}
const read = (body: string | Uint8Array, contentType: string | null = "text/html") =>
  readDocument(chunks(body), { url: PAGE, contentType });
const urls = async (body: string | Uint8Array, contentType?: string) =>
  (await read(body, contentType)).links.map(({ url }) => url.replace("https://site.test", "")).join(" ");

test.each([
  ["text/html; charset=utf-8", "html"],
  [" TEXT/HTML", "html"],
  ["application/xhtml+xml", "html"],
  [null, "html"],
  ["text/css;charset=utf-8", "css"],
  ["application/pdf", null],
])("the kind of %s is %s", (type, kind) => expect(documentKind(type)).toBe(kind));

describe("what is a link", () => {
  test.each([
    ["<a href=a>x</a><map><area href=/b></map>", "/dir/a /b"],
    ['<img src=/a srcset="/i/w_80,h_40/b.png 1x,\n /c 2x,/d, /e (a, b) 3x, ">', "/a /i/w_80,h_40/b.png /c /d /e"],
    ['<img srcset="data:image/png;base64,AA== 1x, /a 2x">', "/a"],
    ["<picture><source srcset=/a></picture><video src=/b poster=/c><source src=/d><track src=/e>", "/a /b /c /d /e"],
    ["<script src=/a></script><iframe src=/b></iframe><frame src=/c><embed src=/d><object data=/e>", "/a /b /c /d /e"],
    ["<iframe src=/no srcdoc=hi></iframe><input src=/no><input type=IMAGE src=/a><td background=/b>", "/a /b"],
    [
      '<link rel="Shortcut Icon" href=/a><link rel=preload imagesrcset="/b 1x"><link rel=canonical href=/c>',
      "/a /b /c",
    ],
    ["<link rel=preconnect href=/a><link rel=dns-prefetch href=/b><link rel=profile href=/c><link href=/d>", ""],
    ['<svg><use href="#i"/><use xlink:href="/a#i"/><image href=/b xlink:href=/no /><a href=/c>', "/a#i /b /c"],
    ["<svg><title/><style/></svg><a href=/a>", "/a"],
    ["<svg><style><![CDATA[ a{fill:url(/a)} ]]></style></svg>", "/a"],
    [`<meta http-equiv=Refresh content="0;URL='/a'x"><meta http-equiv=refresh content="1, /b">`, "/a /b"],
    ['<meta http-equiv=refresh content=30><meta http-equiv=refresh content="url=/no">', ""],
    ["<meta property=og:image content=/a><meta name=twitter:image content=/b><meta name=og:title content=c>", "/a /b"],
    ['<p style="background:url(&quot;/a&quot;);fill:url(#id)"><style>@import "/b";p{x:URL( /c )}</style>', "/a /b /c"],
    ["<!-- <a href=/a> --><script>'<a href=/b>'</script><textarea><a href=/c></textarea><form action=/d>", ""],
    ["<div><template><a href=/no></div><template></template><img src=/no></template><a href=/a>", "/a"],
    ["<template shadowrootmode=open><a href=/a></a></template><noscript><img src=/b></noscript>", "/a /b"],
    [
      '<a href=""><a href=" "><a href><a href="java\nscript:x"><img src=DATA:,x><a href=about:blank><a href=blob:x>',
      "",
    ],
    ["<a href=mailto:a@b.test><a href=tel:1><a href=ftp://b.test/>", "mailto:a@b.test tel:1 ftp://b.test/"],
  ])("%s", async (html, expected) => expect(await urls(html)).toBe(expected));

  test.each([
    ['@import url(a) supports(background:url(no)); @import "b" screen;', "/dir/a /dir/b"],
    ['@namespace svg url(http://www.w3.org/2000/svg); @supports (mask:url("no")) { a{mask:url("/a")} }', "/a"],
    ['a{background:image-set("/a" 1x type("image/avif"), url(/b) 2x);content:"url(/no)"}/* url(/no) */', "/a /b"],
    ['@font-face{src:url(/a\\ b) format("woff"),local("no")}', "/a%20b"],
  ])("CSS: %s", async (css, expected) => expect(await urls(css, "text/css")).toBe(expected));

  test("in XHTML an empty script element ends where it starts", async () => {
    expect(await urls('<script src="/a"/><a href="/b"/>', "application/xhtml+xml")).toBe("/a /b");
  });
});

describe("resolving", () => {
  test.each([
    ["<a href=a><a href=/dir/a><base target=x><base href=/new/><base href=/no/><a href=b>", "/new/a /dir/a /new/b"],
    ['<base href="http://["><a href=a>', "/dir/a"],
    ["<template><base href=/no/></template><a href=a>", "/dir/a"],
    ['<A HREF=" /long-\nname " href=/no>', "/long-name"],
    ['<a href="/q?a=1&amp;b=2&copy=3">', "/q?a=1&b=2&copy=3"],
    ['<a href="/sale-50%"><a href="\\a\\b"><a href="#x">', "/sale-50% /a/b /dir/page#x"],
    ['<meta charset=utf-8><a href="//bücher.test"><a href=" http://[bad ">', "https://xn--bcher-kva.test/ http://[bad"],
  ])("%s", async (html, expected) => expect(await urls(html)).toBe(expected));

  test.each([
    ["meta", Buffer.from('<meta charset=iso-8859-1><a href="/é?é#é">', "latin1"), "text/html", "/%C3%A9?%E9#%C3%A9"],
    [
      "header",
      Buffer.from("<a href=/?\x93\xfa&#x1F600;>", "latin1"),
      'text/html; charset="sjis"',
      "/?%93%FA%26%23128512%3B",
    ],
    ["BOM", Buffer.from("\ufeff<a href=/é?é>", "utf16le"), "text/html; charset=latin1", "/%C3%A9?%C3%A9"],
    ["none", Buffer.from("<a href=/é?é>", "latin1"), "text/html", "/%C3%A9?%E9"],
    ["an unknown name", Buffer.from("<a href=/é>", "latin1"), "text/html; charset=nonsense", "/%C3%A9"],
    ["an XML declaration", Buffer.from('<?xml version="1.0" encoding="UTF-8"?><a href="/é"/>'), "text/html", "/%C3%A9"],
    ["XHTML's default", Buffer.from('<a href="/é"/>'), "application/xhtml+xml", "/%C3%A9"],
  ])("encoding by %s", async (_, bytes, type, expected) => expect(await urls(bytes, type)).toBe(expected));

  const [LATIN, RUSSIAN, INVALID] = ["/%C3%A9", "/%D0%98", "/%EF%BF%BD"];
  test.each([
    ["<meta charset=koi8-r>", RUSSIAN],
    ["<META http-equiv=Content-Type content=\"text/html; charset='koi8-r'\">", RUSSIAN],
    ["<meta charset=nonsense><noscript></noscript><meta charset=koi8-r><meta charset=latin1>", RUSSIAN],
    ['<meta content="text/html; charset=koi8-r">', LATIN],
    ["<!-- <meta charset=koi8-r> -->", LATIN],
  ])("encoding far down the head: %s", async (tags, expected) => {
    const bytes = Buffer.from(`<head><style>${"a{}".repeat(30_000)}</style>${tags}<a href=/é>`, "latin1");
    expect(await urls(bytes)).toBe(expected);
    expect(await urls(bytes, "text/html; charset=utf-8")).toBe(INVALID);
  });
});

describe("where a link stands", () => {
  test("line, element and label", async () => {
    const { links } = await read(
      '<a href=/a title=no> Tide\r\n <b>&amp;</b> time </a>\r<a\nhref=/b><img alt=Logo\nsrcset="/c 1x,\n/d 2x"></a>\n' +
        "<div><a href=/e aria-label=Shut></div>no<style>\n\na{b:url(/f)}</style>",
    );
    expect(links.map(({ sources: [at] }) => `${at?.line} ${at?.element} ${at?.label}`)).toEqual([
      "1 a Tide & time",
      "4 a Logo",
      "5 img Logo",
      "6 img Logo",
      "7 a Shut",
      "9 style ",
    ]);
  });

  test.each([
    ["<nav><ul><li><a href=a>", "navigation"],
    ["<div role=navigation><div></div><a href=a>", "navigation"],
    ["<div><footer></div><a href=a>", "content"],
    ["<article><footer><a href=a>", "content"],
    ["<aside role=doc-footnote><a href=a>", "content"],
    ["<nav><img src=a>", "asset"],
    ["<img src=a><nav><a href=a></a></nav><a href=./a>", "content"],
  ])("the role in %s is %s", async (html, role) => expect((await read(html)).links).toMatchObject([{ role }]));
});

describe("limits", () => {
  const numbered = (count: number, make: (n: number) => string) =>
    Array.from({ length: count }, (_, n) => make(n)).join("");

  test("an endless page stops at the size limit and its body is let go", async () => {
    let isClosed = false;
    async function* endless() {
      try {
        yield Buffer.from("<a id=x href=/a>");
        for (;;) yield Buffer.alloc(1 << 20, " ");
      } finally {
        isClosed = true;
      }
    }
    const reading = await readDocument(endless(), { url: PAGE, contentType: null });
    expect(reading).toMatchObject({ cutShort: "page-size", links: [{ sourceCount: 1 }] });
    expect(isClosed).toBe(true);
  });

  test("a page of exactly the size limit is whole", async () => {
    expect(await read("<a href=/a>".padStart(LIMITS.pageBytes))).toMatchObject({ cutShort: null, links: [{}] });
  });

  test("only one link too many cuts a page short, however they are spelt", async () => {
    const full = numbered(LIMITS.links, (n) => `<a href=/${n}><a href=../${n}>`);
    const [whole, over] = [await read(full), await read(`${full}<a href=/more>`)];
    expect([whole.cutShort, whole.links.length]).toEqual([null, LIMITS.links]);
    expect([over.cutShort, over.links.length]).toEqual(["link-count", LIMITS.links]);
    expect(whole.links.every((link) => link.sourceCount === 2)).toBe(true);
  });

  test("a long base can't multiply into gigabytes", async () => {
    const reading = await read(`${numbered(5000, (n) => `<a href=${n}>`)}<base href=/${"x".repeat(8000)}/>`);
    expect(reading.cutShort).toBe("link-count");
  });

  test("sources are bounded and still counted", async () => {
    const [link] = (await read("<a href=/a>x</a>".repeat(500))).links;
    expect([link?.sources.length, link?.sourceCount]).toEqual([LIMITS.sourcesPerLink, 500]);
  });

  test.each(["x", "./", "é"])("a long URL of %s stays too long", async (unit) => {
    const { links } = await read(`<a href="/${unit.repeat(400_000)}">`);
    expect(links.map(({ url }) => url.length)).toEqual([LIMITS.urlLength + 1]);
  });

  const huge = "A".repeat(1_000_000);
  test.each([
    ["an attribute", `<img src="data:,${huge}"\nsrcset=/a>`],
    ["a CSS URL", `<style>a{b:url(data:,${huge});\nc:url(/a)}</style>`],
    ["a CSS string", `<style>a{b:url("data:,${huge}");\nc:url(/a)}</style>`],
    ["a CSS comment", `<style>/*${"* url(/no)".repeat(50_000)}*/\na{c:url(/a)}</style>`],
    ["nesting", `${"<div>".repeat(200_000)}${"</b>".repeat(200_000)}\n<a href=/a>`],
  ])("a link is found after something huge: %s", async (_, html) => {
    expect((await read(html)).links).toMatchObject([{ url: "https://site.test/a", sources: [{ line: 2 }] }]);
  });

  test("an error of the body is let through", async () => {
    async function* failing() {
      yield Buffer.from("<a href=/a>");
      throw new Error("reset");
    }
    await expect(readDocument(failing(), { url: PAGE, contentType: null })).rejects.toThrow("reset");
  });
});

test("a reading is the same wherever the pieces are cut", async () => {
  const css = '@import "i";@namespace url(no);a{b:url( "q\\"é" );c:url(u\\)v);d:image-set("s" 1x)}/* url(no) */\r\n';
  const html = `<a id=é href="/日?a&amp;b&c">T&eacute;xt</a>\r\n<img srcset="a 1x,\r\nb 2x"><style>${css}</style><a href=z>`;
  await fc.assert(
    fc.asyncProperty(fc.nat(html.length + 8), fc.constantFrom(0, 3), async (back, pieces) => {
      const padding = " ".repeat(DECLARATION_BYTES + pieces * 16_384 - back);
      expect(await read(padding + html, "text/html")).toEqual(await read(html, "text/html"));
      expect(await read(padding + css, "text/css")).toEqual(await read(css, "text/css"));
      const rules = "a{}".repeat(6000).padStart(padding.length);
      expect(await read(`${rules}}${css}`, "text/css")).toEqual(await read(css, "text/css"));
    }),
    { seed: 1, numRuns: 150 },
  );
});
