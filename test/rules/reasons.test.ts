import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { REASONS } from "../../src/rules/verdict/reasons.ts";

test("the manual lists the catalogue of reasons, and nothing else", () => {
  const manual = readFileSync(new URL("../../docs/verdicts.md", import.meta.url), "utf8");
  const rows = [...manual.matchAll(/^\| `(\w+)` +\| `([\w-]+)` +\| (.+?) +\|$/gm)].map((match) => match.slice(1));
  expect(rows).toEqual(Object.entries(REASONS).map(([reason, { verdict, message }]) => [verdict, reason, message]));
});
