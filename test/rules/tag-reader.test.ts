import * as fc from "fast-check";
import { expect, test } from "vitest";
import { offsetIn, type Tag, TagReader } from "../../src/rules/extraction/tag-reader.ts";

/** As written, and as meant. No piece changes the meaning of the one before it. */
const PIECES = [
  ["/a", "/a"],
  ["&amp;", "&"],
  ["&AMP/", "&/"],
  ["&copy=1/", "&copy=1/"],
  ["&nothing;", "&nothing;"],
  ["&#47;", "/"],
  ["&#47z", "/z"],
  ["&#X2f;", "/"],
  ["&#x1F600;", "😀"],
  ["&Afr;", "𝔄"],
  ["&nvlt;", "<\u20d2"],
  ["&fjlig;", "fj"],
];

test("each place in an attribute's value is found in the document, however the document arrives", async () => {
  const pieces = fc.array(fc.constantFrom(...PIECES), { minLength: 1 });
  await fc.assert(
    fc.property(pieces, fc.constantFrom('"', "'", ""), fc.integer({ min: 1, max: 80 }), (pieces, quote, size) => {
      const before = `&lt;<a title="&gt;" href = ${quote}`;
      const html = `${before}${pieces.map(([written]) => written).join("")}${quote} id=&amp;>`;
      const tags: Tag[] = [];
      const ignored = { close() {}, text() {}, wantsText: () => false, isInForeignContent: () => false };
      const listener = { ...ignored, attributeNames: new Set(["href"]), open: (tag) => tags.push(tag) };
      const reader = new TagReader(listener, { isXhtml: false });
      for (let at = 0; at < html.length; at += size) reader.write(html.slice(at, at + size));

      const href = tags[0].attributes.get("href");
      expect(href).toMatchObject({ value: pieces.map(([, meant]) => meant).join(""), start: before.length, quote });
      let [index, offset] = [0, before.length];
      for (const [written, meant] of pieces) {
        index += meant.length;
        offset += written.length;
        expect(offsetIn(href, index)).toBe(offset);
      }
    }),
    { seed: 11, numRuns: 500 },
  );
});
