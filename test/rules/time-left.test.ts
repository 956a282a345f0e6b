import { expect, test } from "vitest";
import { estimateMsLeft } from "../../src/checks/time-left.ts";

/** A host that has answered `done` links, one each `turn` seconds, the last of them at second 100. */
const host = (remaining, done, turn) => ({
  remaining,
  done,
  firstDoneAt: 1000 * (100 - (done - 1) * turn),
  lastDoneAt: 100_000,
});
const NARROW = { waiting: 0, count: 1, since: 0 };

test.for([
  ["the busiest host sets it", [host(10, 3, 1.2), host(2, 3, 1.2)], NARROW, 100, 12],
  ["a slow or contended host counts at its own pace", [host(10, 3, 1.2), host(3, 2, 20)], NARROW, 100, 60],
  ["an unpaced host counts at its own pace", [host(6900, 100, 0.01)], NARROW, 100, 69],
  [
    "a host that has shown no pace, and could be the slowest, gives none",
    [host(10, 3, 1.2), host(30, 1, 1)],
    NARROW,
    100,
    null,
  ],
  ["one that cannot be the slowest is passed over", [host(10, 3, 1.2), host(1, 0, 0)], NARROW, 100, 12],
  ["a long wait lengthens it", [host(10, 2, 1)], NARROW, 139, 190],
  ["many hosts count at the rate so far", [host(1, 0, 0)], { waiting: 1500, count: 500, since: 95_000 }, 100, 15],
  ["a last link that hangs gives none", [host(1, 0, 0)], NARROW, 120, null],
  ["nothing pending gives none", [], NARROW, 100, null],
])("time left: %s", ([, hosts, breadth, now, seconds]) => {
  const ms = estimateMsLeft(hosts, breadth, now * 1000);
  expect(ms && Math.round(ms / 1000)).toBe(seconds);
});
