import * as fc from "fast-check";
import { expect, test } from "vitest";
import { emptyTally, summarise } from "../../src/monitors/summary.ts";
import { DIGEST_LENGTH, type Example, writeDigest } from "../../src/notices/digests/digest-text.ts";

const subscriptionUrl = "https://doorknock.test/digest/sub_1";
const summary = summarise(emptyTally().lists, { isStale: false, isPartial: false, isFirstRun: false });
const standing = { target: null, summary, total: 0, sourceError: null, firstRunEndedAt: 0 };
const monitor = (id: string, name = id) => ({ id, name, reportUrl: `https://doorknock.test/m/${id}`, ...standing });
const dead = (monitorId: string, url: string, total = 1): Example => ({
  id: 1,
  type: "link.dead",
  monitorId,
  createdAt: 0,
  total,
  data: { url, reason: "not-found", status: 404 },
});

test("a digest of a thousand monitors is bounded, counts them all, and still ends in the way out", () => {
  const monitors = Array.from({ length: 1000 }, (_, index) => monitor(`m${index}`));
  const examples = monitors.flatMap(({ id }) => Array(10).fill(dead(id, `https://x.test/${"y".repeat(8000)}`, 70)));
  const { subject = "", text = "" } = writeDigest({ examples, monitors, subscriptionUrl }) ?? {};
  expect(subject).toBe("Doorknock: 70,000 links are dead");
  expect(text.length).toBeLessThan(2 * DIGEST_LENGTH);
  expect(text).toMatch(/99\d more did not fit/);
  expect(text.trimEnd().endsWith(subscriptionUrl)).toBe(true);
});

test("no name or address adds a line to a digest", async () => {
  const linesOf = (text: string) => {
    const contents = { examples: [dead("m", text)], monitors: [monitor("m", text)], subscriptionUrl };
    return writeDigest(contents)?.text.split(/[\n\r\v\f\x85\u2028\u2029\u202e]/).length;
  };
  const hostile = fc.string({ unit: fc.constantFrom(..."a \n\r\v\f\x85\u2028\u2029\u202e") });
  await fc.assert(
    fc.property(hostile, (text) => linesOf(text) === linesOf("plain")),
    { seed: 1 },
  );
});
