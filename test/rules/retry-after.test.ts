import { expect, test } from "vitest";
import { readRetryAfterMs } from "../../src/rules/verdict/retry-after.ts";

const NOW = Date.parse("2027-01-01T00:00:00Z");

test.for([
  [429, "7", 7000],
  [503, "1.5", 1500],
  [503, "7, 7", 7000],
  [429, "7 seconds", 7000],
  [429, "Fri Jan  1 00:00:20 2027", 20_000],
  [429, "Friday, 01-Jan-27 00:00:20 GMT", 20_000],
  [301, "2", 2000],
  [429, "Fri, 01 Jan 2027 00:00:20 GMT", 20_000],
  [429, "Thu, 31 Dec 2026 00:00:00 GMT", 0],
  [429, "99999999999", 3_600_000],
  [429, "soon", null],
  [200, "7", null],
  [522, "120", null],
  [530, "120", null],
])("%i with Retry-After %j asks for %s ms", ([status, value, waitMs]) => {
  expect(readRetryAfterMs(status, new Headers({ "retry-after": value }), NOW)).toBe(waitMs);
});
