import { expect, test } from "vitest";
import { findMove } from "../../src/rules/verdict/moved.ts";
import type { Reason } from "../../src/rules/verdict/reasons.ts";

const move = (url: string, finalUrl: string, statuses = [301], reason: Reason = "redirected") =>
  findMove(url, {
    reason,
    status: 200,
    finalUrl,
    redirects: statuses.map((status) => ({ url, status })),
    checkedAt: 0,
  });

test.each([
  ["http://a.test/old", "https://b.test/new", "https://b.test/new"],
  ["https://a.test/old#part", "https://a.test/new", "https://a.test/new#part"],
  ["https://a.test/old#part", "https://a.test/all#old", "https://a.test/all#old"],
  ["https://a.test/12", "https://a.test/view?id=12", "https://a.test/view?id=12"],
  ["https://a.test/a?token=1", "https://a.test/b?token=1", "https://a.test/b?token=1"],
  ["http://a.test/login", "https://a.test/signin", "https://a.test/signin"],
  ["https://a.test/a", "https://a.test/login/how-it-works", "https://a.test/login/how-it-works"],
  ["http://dx.doi.org/10.1/x", "https://doi.org/10.1/x", "https://doi.org/10.1/x"],
  ["https://a.test/docs/latest/old", "https://a.test/docs/latest/new", "https://a.test/docs/latest/new"],
  ["https://a.test/v1/a", "https://a.test/v2/a", "https://a.test/v2/a"],
  ["https://a.test/de/a", "https://b.test/de/a", "https://b.test/de/a"],
  ["https://a.test/post", "https://a.test/2020/05/post", "https://a.test/2020/05/post"],
  ["https://a.test/blob/master/a", "https://a.test/blob/main/a", "https://a.test/blob/main/a"],
  ["https://tides.com/a", "https://tides.io/a", "https://tides.io/a"],
])("%s that moved to %s becomes %s", (url, end, wanted) => {
  expect(move(url, end, [301, 308])).toBe(wanted);
});

test.each([
  ["https://doi.org/10.1/x", "https://journal.test/x"],
  ["https://a.test/docs/latest/a", "https://a.test/docs/v8.4/a"],
  ["https://a.test/docs/current/a", "https://a.test/docs/16/a"],
  ["https://a.test/docs/a", "https://a.test/docs/8.4/a"],
  ["https://a.test/docs/v8/a", "https://a.test/docs/v8.4/a"],
  ["https://a.test/tides-latest.zip", "https://a.test/tides-1.2.3.zip"],
  ["https://cdn.test/tides@2/a.js", "https://cdn.test/tides@2.1.0/a.js"],
  ["https://a.test/?p=123", "https://a.test/2020/tides/"],
  ["https://a.test/permalink/7", "https://a.test/tides"],
  ["https://purl.example.org/tides", "https://a.test/tides"],
  ["https://a.test/docs/a", "https://a.test/en-US/docs/a"],
  ["https://a.test/a", "https://a.test/a?hl=de"],
  ["https://tides.com/a", "https://de.tides.com/a"],
  ["https://tides.com/a", "https://tides.co.uk/a"],
  ["https://a.test/report", "https://a.test/users/sign_in"],
  ["https://a.test/report", "https://a.test/Login.aspx"],
  ["https://a.test/report", "https://consent.a.test/"],
  ["https://a.test/report", "https://a.test/anmelden?weiter=%2Freport"],
  ["https://a.test/report", "https://id.test/in?to=https://a.test/report"],
  ["https://a.test/a", "https://a.test/b?PHPSESSID=8f2"],
  ["https://a.test/a", "https://a.test/b;jsessionid=8f2"],
  ["https://a.test/a", "https://a.test/(S(lit3py55t21z5v55vlm25s55))/b"],
  ["https://a.test/a.zip", "https://files.test/a.zip?X-Amz-Signature=8f2"],
  ["https://a.test/a", "http://a.test/b"],
  ["https://me:secret@a.test/a", "https://a.test/b"],
])("%s is not replaced by %s", (url, end) => {
  expect(move(url, end)).toBeNull();
});

test("one temporary hop, or an end that is not ok, is no move", () => {
  expect(move("https://a.test/a", "https://a.test/b", [301, 302])).toBeNull();
  expect(move("https://a.test/a", "https://a.test/", [301], "redirected-to-home")).toBeNull();
  expect(move("https://a.test/a#x", "https://a.test/b", [301], "missing-fragment")).toBeNull();
});
