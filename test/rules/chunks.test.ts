import * as fc from "fast-check";
import { expect, test } from "vitest";
import { chunks } from "../../src/platform/chunks.ts";

test("chunks hold every item in order, and fit their limit in bytes", async () => {
  const limit = fc.record({ count: fc.integer({ min: 1, max: 10 }), size: fc.integer({ min: 1, max: 200 }) });
  await fc.assert(
    fc.property(fc.array(fc.string({ unit: "binary" }), { size: "medium" }), limit, (items, { count, size }) => {
      const runs = [...chunks(items, { count, size })];
      expect(runs.flat()).toEqual(items);
      for (const run of runs.filter((one) => one.length > 1)) {
        expect(run.length).toBeLessThanOrEqual(count);
        expect(Buffer.byteLength(JSON.stringify(run))).toBeLessThanOrEqual(size + 1);
      }
    }),
    { seed: 1 },
  );
});
