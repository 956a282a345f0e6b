import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { takesRequests, viewRepairs } from "../../src/checks/suggestions.ts";
import { COMPARED_BYTES, OBSTACLES } from "../../src/contract/repairs.ts";
import { READ_BYTES } from "../../src/probe/readers.ts";
import { captureQueries, readCapture } from "../../src/repairs/wayback.ts";
import { twinOf } from "../../src/rules/address/address.ts";
import type { Reason } from "../../src/rules/verdict/reasons.ts";

const SEEDED = { seed: 1, numRuns: 200 };
const HEADER = ["urlkey", "timestamp", "original", "mimetype", "statuscode", "digest", "length"];
const rows = (time: string, original: string, status = "200") =>
  JSON.stringify([HEADER, ["key", time, original, "text/html", status, "DIGEST", "1"]]);

function read(body: string, status = 200) {
  const reading = status === 200 ? { bytes: new TextEncoder().encode(body) } : null;
  const facts = {
    location: null,
    contentType: null,
    setsCookie: false,
    wall: null,
    edgeCode: null,
    retryAfterMs: null,
  };
  return readCapture({ redirects: [], finalUrl: "", outcome: { kind: "reply", status, reading, ...facts } });
}

test("a capture is named as the Archive spells it", () => {
  expect(read(rows("20100101000000", "http://www.a.test:80/b c"))).toEqual({
    url: "https://web.archive.org/web/20100101000000/http://www.a.test:80/b%20c",
  });
});

test.each(["[]", "[]\n", JSON.stringify([HEADER])])("%j names no capture", (body) => {
  expect(read(body)).toBeNull();
});

test.each([
  ["", 200, "archive-silent"],
  ["", 503, "archive-silent"],
  ["", 404, "archive-silent"],
  ['{"error": "busy"}', 200, "archive-silent"],
  ['[["error"]]', 200, "archive-silent"],
  [rows("2010", "http://a.test/"), 200, "archive-silent"],
  [rows("20100101000000", "javascript:alert(1)"), 200, "archive-silent"],
  [rows("20100101000000", "http://a.test/", "404"), 200, "archive-silent"],
  ["", 403, "withheld"],
  ["org.archive.wayback.exception.AdministrativeAccessControlException: Blocked Site Error", 200, "withheld"],
])("%j with status %i is not known", (body, status, obstacle) => {
  expect(read(body, status)).toEqual({ obstacle });
});

test("no address changes the rest of a query", async () => {
  await fc.assert(
    fc.property(fc.string(), (text) => {
      const address = `http://a.test/?to=1&${text}`;
      const [first = ""] = captureQueries(address, Date.UTC(2019, 2, 28), 0);
      const { searchParams } = new URL(first);
      expect([searchParams.getAll("url"), searchParams.getAll("to")]).toEqual([[address], ["20190328000000"]]);
    }),
    SEEDED,
  );
});

test("a twin differs from its link in the scheme alone", async () => {
  await fc.assert(
    fc.property(fc.webUrl({ validSchemes: ["http"], withQueryParameters: true, withFragments: true }), (url) => {
      const { href } = new URL(url);
      expect(twinOf(href)).toBe(`https${href.slice("http".length)}`);
    }),
    SEEDED,
  );
});

const view = (url: string, reason: Reason, isDone = true) =>
  viewRepairs(
    url,
    { reason, status: null, redirects: [], checkedAt: 0 },
    { suggest: ["https", "archive"], found: {}, isDone },
  );

test("the user's own machine has no twin, and is kept from the Archive", () => {
  expect(view("http://localhost:3000/a", "ok").unsuggested).toEqual([]);
  expect(view("http://127.0.0.1:3000/a", "not-found").unsuggested).toMatchObject([{ reason: "kept-private" }]);
});

test("a repair that is still open is our fault only once the check is done", () => {
  expect(view("https://a.test/", "gone", false).unsuggested).toEqual([]);
  expect(view("https://a.test/", "gone").unsuggested).toMatchObject([{ kind: "archive", reason: "our-fault" }]);
});

test("the stated size is the one that is read, and the manual has every reason", () => {
  expect(COMPARED_BYTES).toBe(READ_BYTES.bytes);
  const manual = readFileSync(new URL("../../docs/repairs.md", import.meta.url), "utf8").replace(/ +/g, " ");
  for (const [reason, why] of Object.entries(OBSTACLES)) expect(manual).toContain(`| \`${reason}\` | ${why} |`);
});

test("a link that gives no answer is looked up in the Archive only if it is cited with a date", () => {
  const isLookedUp = (reason: Reason, isDated: boolean) =>
    takesRequests("archive", "https://a.test/", { reason, status: null, redirects: [], checkedAt: 0 }, isDated);
  expect(isLookedUp("timeout", true)).toBe(true);
  expect(isLookedUp("timeout", false)).toBe(false);
  expect(isLookedUp("checker-error", true)).toBe(false);
});
