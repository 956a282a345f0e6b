import * as fc from "fast-check";
import { expect, test } from "vitest";
import { matchWildcards } from "../../src/rules/address/wildcards.ts";

test("captures what a lazy regular expression would", async () => {
  const of = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
  await fc.assert(
    fc.property(of("a", "b", "*"), of("a", "b"), (pattern, text) => {
      const expected = new RegExp(`^${pattern.replaceAll("*", "(.*?)")}$`).exec(text)?.slice(1) ?? null;
      expect(matchWildcards(pattern, text)).toEqual(expected);
    }),
    { seed: 4, numRuns: 3000 },
  );
});

test("takes every other character literally", () => {
  expect(matchWildcards("a.c?(*)", "a.c?(x)")).toEqual(["x"]);
  expect(matchWildcards("a.c", "abc")).toBeNull();
});

test("finishes on a pattern that would make a backtracking matcher run away", () => {
  expect(matchWildcards(`${"*a".repeat(50)}*b*`, "a".repeat(100_000))).toBeNull();
});
