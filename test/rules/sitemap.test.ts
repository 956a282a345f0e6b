import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readSitemap } from "../../src/rules/extraction/sitemap.ts";

const SITE = "https://site.test";
const read = (...parts: (string | Uint8Array)[]) =>
  readSitemap(Readable.from(parts.map((part) => Buffer.from(part))), `${SITE}/sitemap.xml`);
const urlset = (count: number) =>
  `<urlset>${Array.from({ length: count }, (_, n) => `<url><loc>${SITE}/${n}</loc></url>`).join("")}</urlset>`;

test.each([
  [`\ufeff\n<?xml version="1.0"?><urlset><url><loc>\n ${SITE}/a?b&amp;c </loc></url></urlset>`, ["/a?b&c"]],
  [
    `<urlset><url><loc><![CDATA[${SITE}/a?b&c]]></loc></url><url><loc/></url><url><loc>/d</loc></url>`,
    ["/a?b&c", "/d"],
  ],
  [`<s:urlset><s:url><s:loc>${SITE}/a</s:loc></s:url></s:urlset>`, ["/a"]],
  ["<urlset><url><image:image><image:loc>/no</image:loc><loc>/no</loc></image:image><loc>/a</loc></url>", ["/a"]],
  ["<urlset><!-- <url><loc>/no</loc></url> --><url><loc>mailto:a@b</loc></url><url><loc>http://[</loc></url>", []],
  [`My pages\r\n${SITE}/a\r\n\r\n ${SITE}/a\r\n${SITE}/é`, ["/a", "/%C3%A9"]],
  [`<!doctype html><h1>Not found</h1>\n${SITE}/no\n`, []],
  ["", []],
])("%s", async (text, paths) => {
  const expected = { pages: paths.map((path) => SITE + path), sitemaps: [], cutShort: false };
  expect(await read(text)).toEqual(expected);
  expect(await read(...[...gzipSync(text)].map((byte) => Uint8Array.of(byte)))).toEqual(expected);
});

test("an index names sitemaps", async () => {
  expect(await read(`<sitemapindex><sitemap><loc>${SITE}/s.xml.gz</loc></sitemap></sitemapindex>`)).toEqual({
    pages: [],
    sitemaps: [`${SITE}/s.xml.gz`],
    cutShort: false,
  });
});

test.each([
  [50_000, false],
  [50_001, true],
])("of %i URLs, 50,000 are read", async (count, cutShort) => {
  const sitemap = await read(gzipSync(urlset(count)));
  expect([sitemap.pages.length, sitemap.pages.at(-1), sitemap.cutShort]).toEqual([50_000, `${SITE}/49999`, cutShort]);
});

test("an endless gzip bomb is cut short", async () => {
  const member = gzipSync(Buffer.alloc(10 << 20, " "));
  async function* bomb() {
    yield gzipSync(urlset(1));
    for (;;) yield member;
  }
  expect(await readSitemap(bomb(), SITE)).toEqual({ pages: [`${SITE}/0`], sitemaps: [], cutShort: true });
});

test("a damaged gzip gives what came before the damage", async () => {
  const { pages, cutShort } = await read(gzipSync(urlset(5000)).subarray(0, 6000));
  expect([pages[1000], cutShort]).toEqual([`${SITE}/1000`, true]);
});

test("an error of the body is let through", async () => {
  async function* failing() {
    yield gzipSync(urlset(1));
    throw new Error("reset");
  }
  await expect(readSitemap(failing(), SITE)).rejects.toThrow("reset");
});
