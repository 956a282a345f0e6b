import { expect, test } from "vitest";
import { findSteps } from "../../src/crawls/series.ts";
import { withBlankSession } from "../../src/crawls/sessions.ts";

const SITE = "http://a.test";
const stepsOf = (page, ...links) =>
  findSteps(
    SITE + page,
    links.map((link) => ({ url: new URL(link, SITE + page).href, role: "content" })),
    (url) => url.startsWith(SITE),
  );

test.for([
  ["/events/2027/12/", "/events/2028/1/", "calendar"],
  ["/calendar?month=5", "/calendar/day/5/1", "calendar"],
  ["/?p=1", "/?p=10", "numbered"],
  ["/shop/", "shop/", "growing-path"],
  ["/docs/intro.html", "docs/intro.html", "growing-path"],
  ["/list?colour=red", "?colour=red&size=m", "growing-query"],
  ["/login?next=%2F", "?next=%2Flogin%3Fnext%3D%252F", "growing-query"],
  ["/1/", "1/", undefined],
  ["/docs/", "guide/", undefined],
  ["/index.php?page=tides", "?page=tides-and-currents", undefined],
  ["/strip/2019-03-01", "/strip/2019-03-01.png", undefined],
])("from %s, %s is a step of: %s", ([page, link, series]) => {
  expect(stepsOf(page, link).next[0]?.series).toBe(series);
});

test("links that any page would have anew do not show that it has something of its own", () => {
  const share = "http://b.test/share?u=http%3A%2F%2Fa.test%2Fcal%3Fmonth%3D5";
  const { others } = stepsOf("/cal?month=5", "?month=6", "#top", share, "/about?PHPSESSID=1", "/regatta");
  expect(others).toEqual([`${SITE}/regatta`]);
});

test.for([
  ["/a;jsessionid=F00D?b=1", "/a;jsessionid=?b=1"],
  ["/a?t=1&sid=0123456789abcdef0123456789abcdef#c", "/a?t=1&sid=#c"],
  ["/story?sid=123", "/story?sid=123"],
  ["/talks?session_id=12&session=keynote", "/talks?session_id=12&session=keynote"],
])("without its session id, %s is %s", ([url, blank]) => {
  expect(withBlankSession(url)).toBe(blank);
});
