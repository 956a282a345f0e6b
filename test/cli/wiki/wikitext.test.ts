// What needs no wiki. The edits themselves are tested on a real one, in test/integrations/mediawiki.
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findCopies, type Search } from "../../../integrations/mediawiki/copies.ts";
import { asWikitext, isArchiveCopy, originalOf, pageKey } from "../../../integrations/mediawiki/wikitext/addresses.ts";
import { WikiDates } from "../../../integrations/mediawiki/wikitext/dates.ts";
import { placesOf } from "../../../integrations/mediawiki/wikitext/places.ts";

const BASE = "https://wiki.test/api.php";

describe("places", () => {
  const found = (wikitext: string, ...rendered: string[]) =>
    placesOf(
      { wikitext, refs: [] },
      rendered.map((url) => ({ url, shownAs: "bare", isQuoted: false })),
      BASE,
    )
      .filter(({ isBuiltOn }) => !isBuiltOn)
      .map(({ start, end }) => wikitext.slice(start, end));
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

test.each([
  ["en", "2019-03-28", "2019-03-28"],
  ["en", "28 March 2019", "2019-03-28"],
  ["en", "Mar. 8th, 2019", "2019-03-08"],
  ["en", "March 2019", "2019-03-01"],
  ["en", "5 Sept. 2019", "2019-09-05"],
  ["de", "2019-03", "2019-03-01"],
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
  ["en", "Post, 12 pages, [[May 5]], [[2013]].", "2013-05-05"],
  ["en", "Report 2010 at http://a.test/2011-01-02, 5&nbsp;May 2013", "2013-05-05"],
  ["de", "am 8.&nbsp;Oktober 2008.", "2008-10-08"],
  ["fr", "le {{date|1er|mai|2009}}", "2009-05-01"],
  ["en", "Retrieved 2009-03-13.", "2009-03-13"],
  ["en", "Volume 3, 1999", undefined],
])("on a wiki in %s, the date in '%s' is %s", (language, text, day) => {
  expect(new WikiDates(language).find(text)?.day).toBe(day);
});

test.each([
  ["en", "1 June 2009"],
  ["fr", "1er juin 2009"],
])("on a wiki in %s, the first of a month is %s", (language, written) => {
  expect(new WikiDates(language).write("%-d %B %Y", new Date("2009-06-01"))).toBe(written);
});

test.each([
  ["https://web.archive.org/web/20190302101500id_/http://a.test:80/b/", "a.test/b"],
  ["//web.archive.org/web/2019/www.a.test/b", "a.test/b"],
  ["https://archive.today/2013.01.02-030405/https://A.test/b#c", "a.test/b"],
  ["https://www.webcitation.org/5xYz?url=http%3A%2F%2Fa.test%2Fb", "a.test/b"],
  ["https://www.webcitation.org/5xYz", undefined],
  ["https://archive.ph/Ab3de", undefined],
])("%s is a copy of %s", (url, page) => {
  expect(isArchiveCopy(url)).toBe(true);
  const original = originalOf(url);
  expect(original && pageKey(original)).toBe(page);
});

test("a suggested address can't bring markup into the page", () => {
  expect(asWikitext("http://a.test/]{{a|b}} <c>''~~~")).toBe(
    "http://a.test/%5D%7B%7Ba%7Cb%7D%7D%20%3Cc%3E%27%27%7E%7E%7E",
  );
});

test("the copy found is the nearest, give or take two weeks or a sixteenth of the way back to the last earlier one", async () => {
  const day = fc.date({ min: new Date("2000-01-01"), max: new Date("2020-01-01"), noInvalidDate: true });
  const days = fc.array(
    day.map((date) => date.toISOString().slice(0, 10)),
    { minLength: 2, maxLength: 6 },
  );
  await fc.assert(
    fc.asyncProperty(days, async ([citedAt, ...captures]) => {
      captures.sort();
      const lastUpTo = (day: string) => captures.findLast((capture) => capture <= day) ?? captures[0];
      const check: any = async (urls) =>
        new Map(
          urls.map(({ url, citedAt }) => {
            const copy = `https://web.archive.org/web/${lastUpTo(citedAt).replaceAll("-", "")}000000/${url}`;
            return [url, { suggestions: [{ kind: "archive", url: copy }], unsuggested: [] }];
          }),
        );
      const search: Search & { found?: any } = { url: "http://a.test/", citedAt };
      await findCopies({ check }, [search]);
      const daysOff = (day: string | Date) => Math.abs(+new Date(day) - +new Date(citedAt)) / 86_400_000;
      const slack = Math.max(15, daysOff(lastUpTo(citedAt)) / 16 + 1);
      expect(daysOff(search.found.capturedAt)).toBeLessThanOrEqual(Math.min(...captures.map(daysOff)) + slack);
    }),
    { seed: 7 },
  );
});
