import * as fc from "fast-check";
import { expect, test } from "vitest";
import { plainJson } from "../../src/cli/terminal.ts";

test("printed JSON keeps its value, and holds nothing that a terminal obeys", async () => {
  const unit = fc.constantFrom("a", "\\", '"', "\n", "\x1b", "\x7f", "\x9b", "\u202e", "\u2028", "\ud800", "é");
  const keepsItsValue = fc.property(fc.string({ unit }), (text) => {
    const printed = plainJson({ text });
    expect(JSON.parse(printed)).toEqual({ text });
    expect(printed).toMatch(/^[ -~\né]*$/);
  });
  await fc.assert(keepsItsValue, { seed: 1 });
});
