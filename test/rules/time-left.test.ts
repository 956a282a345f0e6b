import { expect, test } from "vitest";
import { estimateSecondsLeft } from "../../src/checks/time-left.ts";

test.for([
  ["the busiest host sets it", { total: 60, pending: 20, dueAt: 12_000 }, 2000, 10],
  ["a slower pace so far lengthens it", { total: 2000, pending: 1500, dueAt: 1200 }, 5000, 15],
  ["the first few of many unpaced links give none", { total: 7000, pending: 6900, dueAt: 1000 }, 5000, null],
  ["nor do they outweigh the busiest host", { total: 7000, pending: 6900, dueAt: 45_000 }, 5000, 40],
  ["a minute's pace tells, however few it settled", { total: 1000, pending: 950, dueAt: 0 }, 60_000, 1140],
  ["a last link that hangs gives none", { total: 60, pending: 1, dueAt: 12_000 }, 20_000, null],
  ["nothing pending gives none", { total: 60, pending: 0, dueAt: 12_000 }, 2000, null],
])("time left: %s", ([, progress, now, seconds]) => {
  expect(estimateSecondsLeft({ createdAt: 0, ...progress }, now)).toBe(seconds);
});
