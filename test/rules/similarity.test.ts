import * as fc from "fast-check";
import leven from "leven";
import { expect, test } from "vitest";
import { isNearlyIdentical, isWithinDistance } from "../../src/repairs/similarity.ts";

const bytes = (text) => new TextEncoder().encode(text);
const text = (maxLength) => fc.string({ unit: fc.constantFrom("a", "a", "b", "c"), maxLength, size: "max" });

function expectAgreement(a, b) {
  const distance = leven(a, b);
  for (const max of [0, distance - 2, distance - 1, distance, distance + 1, distance + 7]) {
    expect(isWithinDistance(bytes(a), bytes(b), max), `max ${max}`).toBe(distance <= max);
  }
}

test("agrees with plain Levenshtein on any two texts", async () => {
  await fc.assert(fc.property(text(24), text(24), expectAgreement), { seed: 1, numRuns: 3000 });
});

test("agrees with plain Levenshtein on a text and an edited copy", async () => {
  const edits = fc.array(fc.tuple(fc.nat(200), fc.nat(3), text(3)), { maxLength: 6 });
  const splice = (copy, [at, cut, added]) => copy.slice(0, at) + added + copy.slice(at + cut);
  await fc.assert(
    fc.property(text(200), edits, (a, changes) => expectAgreement(a, changes.reduce(splice, a))),
    { seed: 2, numRuns: 1000 },
  );
});

test("allows one edit for each thousand bytes of the longer page", () => {
  const page = "x".repeat(1998);
  expect(isNearlyIdentical(bytes(page), bytes(`<${page}>`))).toBe(true);
  expect(isNearlyIdentical(bytes(page.slice(1)), bytes(`<${page.slice(1)}>`))).toBe(false);
  expect(isNearlyIdentical(bytes(""), bytes(""))).toBe(true);
  expect(isNearlyIdentical(bytes("short"), bytes("shirt"))).toBe(false);
});

test("reads a view into a larger buffer from its own start", () => {
  expect(isWithinDistance(bytes("--harbour--").subarray(2, 9), bytes("harbour"), 0)).toBe(true);
});
