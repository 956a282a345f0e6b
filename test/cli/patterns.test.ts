import * as fc from "fast-check";
import { expect, test } from "vitest";
import { statusRange } from "../../src/cli/check/accept.ts";
import { isLeftOut, patternList, toRegExp } from "../../src/cli/check/patterns.ts";

const excludes = (pattern: string, url: string, written = url) =>
  isLeftOut({ exclude: patternList(pattern) }, url, written);

test.each([
  ["GitHub.com/*/edit/", "https://github.com/a/b/edit/main", "https://github.com/a/b"],
  ["docs.*.org", "https://docs.tides.org/", "https://tides.org/docs/org"],
  ["css?family=A|B", "https://a.test/css?family=A|B", "https://a.test/B"],
  ["[::1]", "http://[::1]:3000/", "https://a.test/1"],
  ["^https://a\\.test/", "https://a.test/x", "https://b.test/https://a.test/"],
  ["https?://a.test", "http://a.test/", "https://b.test/"],
  ["twitter.com|x.com", "https://x.com/a", "https://a.test/"],
  ["issues/[0-9]+", "https://a.test/issues/12", "https://a.test/issues/new"],
  ["(?i)\\.PDF$", "https://a.test/a.pdf", "https://a.test/a.pdf.html"],
  ["\\Ahttps://a\\.test/[[:digit:]]+\\z", "https://a.test/12", "https://a.test/12a"],
  ["^file://.*/docs/api$", "docs/api", "docs/apis"],
  ["http", "https://a.test/", "docs/http.md"],
  ["https*", "https://a.test/", "https.md"],
  ["^http", "http://a.test/", "http.md"],
  ["mailto", "mailto:a@a.test", "mailto.md"],
  ["http.md", "docs/http.md", "https://a.test/"],
  ["/docs/", "https://a.test/docs/a", "docs/a.md"],
])("%s leaves out %s, but not %s", (pattern, left, kept) => {
  expect([excludes(pattern, left), excludes(pattern, kept)]).toEqual([true, false]);
});

test("a link to a file matches as written, or by its path, but not by the folders above the project", () => {
  expect(excludes("^/api/", "docs/api/a.md", "/api/a")).toBe(true);
  expect(excludes("^/", "docs/a.md", "a.md")).toBe(false);
  expect(isLeftOut({ exclude: [toRegExp("/docs/")] }, "docs/a.md", "a.md")).toBe(true);
  expect(isLeftOut({ exclude: [toRegExp(RegExp.escape(process.cwd()))] }, "docs/a.md", "a.md")).toBe(false);
});

test("an include wins over an exclude, and includes alone leave out the rest", () => {
  const [docs, blog, other] = ["https://a.test/docs", "https://a.test/blog", "https://b.test/"];
  const kept = (filter) => [docs, blog, other].filter((url) => !isLeftOut(filter, url));
  expect(kept({ exclude: ["a.test"], include: ["/docs"] })).toEqual([docs, other]);
  expect(kept({ include: ["/docs"] })).toEqual([docs]);
});

test("an address, as it is or escaped, is a pattern that leaves it out", async () => {
  const urls = fc.webUrl({ withQueryParameters: true }).map((url) => new URL(url).href);
  const anchored = fc.property(urls, (url) => excludes(`^${RegExp.escape(url)}$`, url));
  const asItIs = fc.property(fc.domain(), (host) => excludes(host, `https://${host}/`));
  for (const property of [anchored, asItIs]) await fc.assert(property, { seed: 1 });
});

test.each([
  ["429", 429, 429],
  [" 500 - 504", 500, 504],
  ["200..=204", 200, 204],
  ["200..205", 200, 204],
  ["..204", 100, 203],
  ["500..", 500, 999],
])("the statuses %s", (text, first, last) => expect(statusRange(text)).toEqual({ first, last }));

test.each(["", "..", "42", "504-500", "ok"])("%j names no statuses", (text) => {
  expect(() => statusRange(text)).toThrow("Give statuses");
});
