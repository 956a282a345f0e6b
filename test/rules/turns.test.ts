import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Turns } from "../../durable-objects/turns.ts";

test("lanes keep their order, and none is served twice while another waits", () => {
  // A number adds an item to that lane, and null takes one.
  const steps = fc.array(fc.option(fc.nat(4), { freq: 2 }), { maxLength: 200, size: "max" });
  fc.assert(
    fc.property(steps, (script) => {
      const turns = new Turns<{ lane: number }>();
      const lanes = Array.from({ length: 5 }, () => ({ items: [], passedBy: new Set() }));
      for (const lane of script) {
        if (lane !== null) {
          const item = { lane };
          lanes[lane].items.push(item);
          turns.add(String(lane), item);
          continue;
        }
        const item = turns.take();
        expect(item === null).toBe(lanes.every(({ items }) => items.length === 0));
        if (item === null) continue;
        expect(item).toBe(lanes[item.lane].items.shift());
        lanes[item.lane].passedBy.clear();
        for (const other of lanes.filter((one, index) => index !== item.lane && one.items.length > 0)) {
          expect(other.passedBy.has(item.lane)).toBe(false);
          other.passedBy.add(item.lane);
        }
      }
    }),
    { seed: 1 },
  );
});
