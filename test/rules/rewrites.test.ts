import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findPatternFault, rewrite } from "../../src/repairs/rewrites.ts";

test.each([
  ["http://a.org/blog/x#y", "https://a.org/blog/*", "https://b.org/news/$1", "https://b.org/news/x#y"],
  ["http://a.org/2011/x.html", " A.ORG/*/*.html ", "b.org/$2/$1", "http://b.org/x/2011"],
  ["https://a.org./p.php?id=7", "http://a.org/p.php?id=*", "a.org/p/$1", "https://a.org/p/7"],
  ["https://a.org/old/x?y=1", "a.org/old/*", "a.org/$1", "https://a.org/x?y=1"],
  ["https://bücher.de/café/1", "bücher.de/café/*", "b.org/$1", "https://b.org/1"],
  ["https://a.org/faq/x#y", "a.org/faq/*", "a.org/faq#$1", "https://a.org/faq#x"],
  ["https://a.org/$2/y", "a.org/*/*", "b.org/$1", "https://b.org/$2"],
  ["https://a.org//c.org/", "a.org/*", "b.org/$1", "https://b.org//c.org/"],
  ["https://a.org.c.org/x", "a.org/*", "b.org/$1", null],
  ["https://a.org:8443/x", "a.org/*", "b.org/$1", null],
  ["https://a.org/Blog/x", "a.org/blog/*", "b.org/$1", null],
  ["https://a.org/x", "a.org/*", "a.org/$1", null],
  ["https://a.org/.c.org", "a.org/*", "https://b.org$1", null],
  ["ftp://a.org/x", "a.org/*", "https://b.org/$1", null],
  ["not an address", "a.org/*", "b.org/$1", null],
])("%s by %s to %s gives %s", (url, from, to, expected) => {
  expect(rewrite(url, { from, to })).toBe(expected);
});

test("gives no address longer than the limit", () => {
  expect(rewrite(`https://a.org/${"x".repeat(5000)}`, { from: "a.org/*", to: "b.org/$1/$1" })).toBeNull();
});

test.each([
  ["", "b.org", /old address must be an http/],
  ["/blog/*", "b.org", /old address must be an http/],
  ["a.org/*", "ftp://b.org/$1", /new address must be an http/],
  ["*.a.org/x", "b.org", /one host/],
  ["a.org/*", "https://$1.b.org/", /one host/],
  ["a.org/*", "https://$1@b.org/", /user name/],
  ["a.org/x#y", "b.org", /fragment/],
  ["a.org/**", "b.org", /in a row/],
  ["a.org/*", "b.org/*", /Write \$1/],
  ["a.org/*", "b.org/$2", /uses \$2/],
  ["a.org/*", "b.org/$0", /uses \$0/],
  [`a.org${"/*".repeat(10)}`, "b.org", /10 wildcards/],
  [`a.org/${"x".repeat(500)}`, "b.org", /longer than 500/],
])("names the fault of %s to %s", (from, to, cause) => {
  expect(findPatternFault(from, to)?.message).toMatch(cause);
});

test("no capture changes the target's origin", async () => {
  const path = fc.string({ unit: fc.constantFrom("/", "\\", "@", "..", ":", "?", "#", "c.org", "%2f", "\t") });
  const target = fc.constantFrom("https://b.org/$1", "https://b.org?$1", "https://b.org#$1");
  await fc.assert(
    fc.property(path, target, (rest, to) => {
      expect(new URL(rewrite(`https://a.org/${rest}`, { from: "a.org/*", to })).origin).toBe("https://b.org");
    }),
    { seed: 3, numRuns: 500 },
  );
});
