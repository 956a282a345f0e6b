import * as fc from "fast-check";
import { expect, test } from "vitest";
import { describeScopes, entryFor, listedBy, scopesLeftOpen, toListings } from "../../src/do-not-crawl/coverage.ts";
import { isAtOrUnder } from "../../src/rules/address/address.ts";
import { isInScope, isListed } from "../../src/rules/address/scopes.ts";

const under = (hosts: string[], labels: string[]) => hosts.flatMap((host) => labels.map((label) => `${label}.${host}`));
const children = under(["x.org"], ["a", "b"]);
const NAMED = ["x.org", ...children, ...under(children, ["a", "b"])];
const ALL = [...NAMED, ...under(NAMED, ["unnamed"])];

const scopes = fc.array(fc.constantFrom(...NAMED, ...NAMED.map((host) => `.${host}`)), { maxLength: 3 });
/** Each report meets the proofs of its own day. */
const reports = fc.array(fc.record({ host: fc.constantFrom(...NAMED), guarded: scopes }), {
  minLength: 1,
  maxLength: 5,
});
const entriesOf = (filed) => filed.flatMap(({ host, guarded }) => entryFor(host, guarded) ?? []);
const RUNS = { seed: 3, numRuns: 1000 };

test("D1 and a gate both list exactly what some report covered while it was unguarded", async () => {
  await fc.assert(
    fc.property(reports, (filed) => {
      const expected = ALL.filter((one) =>
        filed.some(({ host, guarded }) => isAtOrUnder(one, host) && !isInScope(one, guarded)),
      );
      const entries = entriesOf(filed);
      const listings = toListings(entries);
      expect(ALL.filter(listedBy(entries))).toEqual(expected);
      expect(ALL.filter((host) => isListed(host, listings))).toEqual(expected);
    }),
    RUNS,
  );
});

test("a report waits for review exactly when it leaves something open, and says where", async () => {
  await fc.assert(
    fc.property(reports, (filed) => {
      const { host } = filed[0];
      const entries = entriesOf(filed);
      const open = ALL.filter((one) => isAtOrUnder(one, host) && !listedBy(entries)(one));
      const held = scopesLeftOpen(host, entries);
      expect(held.length > 0).toBe(open.length > 0);
      expect(open.filter((one) => !isInScope(one, held))).toEqual([]);
    }),
    RUNS,
  );
});

test("a name that only ends alike is neither listed nor spared", () => {
  expect(listedBy([{ host: "x.org", spared: [] }])("box.org")).toBe(false);
  expect(entryFor("x.org", [".box.org"])).toEqual({ host: "x.org", spared: [] });
});

test("scopes are put into words, and many are cut short", () => {
  expect(describeScopes(["a.org", ".b.org"])).toBe("a.org, b.org with subdomains");
  expect(describeScopes(ALL)).toMatch(/, 4 more$/);
});
