import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Turns } from "../../src/probe/gate/turns.ts";

test("callers keep their order, and none is served twice while another waits", async () => {
  // A number adds an item to that caller, and null takes one.
  const steps = fc.array(fc.option(fc.nat(4), { freq: 2 }), { maxLength: 200, size: "max" });
  await fc.assert(
    fc.property(steps, (script) => {
      const turns = new Turns<{ caller: number }>();
      const callers = Array.from({ length: 5 }, () => ({ items: [], passedBy: new Set() }));
      for (const caller of script) {
        if (caller !== null) {
          const item = { caller };
          callers[caller].items.push(item);
          turns.add([String(caller)], item);
          continue;
        }
        const item = turns.take();
        expect(item === null).toBe(callers.every(({ items }) => items.length === 0));
        if (item === null) continue;
        expect(item).toBe(callers[item.caller].items.shift());
        callers[item.caller].passedBy.clear();
        for (const other of callers.filter((one, index) => index !== item.caller && one.items.length > 0)) {
          expect(other.passedBy.has(item.caller)).toBe(false);
          other.passedBy.add(item.caller);
        }
      }
    }),
    { seed: 1 },
  );
});

test("an account gets no more turns by splitting its work", () => {
  const turns = new Turns<string>();
  for (const check of ["a", "b", "c"]) for (const n of [1, 2]) turns.add(["ada", check], `ada ${check}${n}`);
  for (const n of [1, 2]) turns.add(["ben", "d"], `ben d${n}`);
  const order = Array.from({ length: 8 }, () => turns.take());
  expect(order).toEqual(["ada a1", "ben d1", "ada b1", "ben d2", "ada c1", "ada a2", "ada b2", "ada c2"]);
});
