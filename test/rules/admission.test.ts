import * as fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { CEILINGS, Share } from "../../src/probe/admission.ts";
import { Deadline } from "../../src/probe/deadline.ts";

const MB = 1024 * 1024;

vi.useFakeTimers();
afterEach(() => vi.advanceTimersByTimeAsync(10));

test("all reads end, and they hold no more than the budget and one read", async () => {
  const read = fc.record({ account: fc.nat(3), megabytes: fc.integer({ min: 1, max: 45 }), pauseMs: fc.nat(30) });
  const property = fc.asyncProperty(fc.array(read, { minLength: 1, maxLength: 30 }), async (reads) => {
    let [held, most, ended] = [0, 0, 0];
    for (const { account, megabytes, pauseMs } of reads) {
      void (async () => {
        using share = new Share([`${account}`]);
        await share.admit({ isBegun: false });
        for (let count = 0; count < megabytes; count++) {
          await share.reserve((count + 1) * MB);
          most = Math.max(most, ++held);
          await new Promise((resolve) => setTimeout(resolve, pauseMs));
        }
        held -= megabytes;
        ended++;
      })();
    }
    await vi.advanceTimersByTimeAsync(60_000);
    expect(ended).toBe(reads.length);
    expect(most).toBeLessThanOrEqual(CEILINGS.lightCaller / MB + Math.max(...reads.map(({ megabytes }) => megabytes)));
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test("one request does not wait behind another account's thousand", async () => {
  const order: string[] = [];
  for (const account of [...Array(1000).fill("heavy"), "light"]) {
    void (async () => {
      using share = new Share([account]);
      await share.admit({ isBegun: false });
      order.push(account);
    })();
  }
  await vi.advanceTimersByTimeAsync(1000);
  expect(order).toHaveLength(1001);
  expect(order.indexOf("light")).toBeLessThan(12);
});

test("a light caller reads on while another's slow sites hold all that they may", async () => {
  const slowRead = async (caller: string, ms: number) => {
    using share = new Share([caller]);
    await share.admit({ isBegun: false });
    for (const bytes of [MB / 4, MB]) await share.reserve(bytes);
    await new Promise((resolve) => setTimeout(resolve, ms));
    return Date.now();
  };
  const startedAt = Date.now();
  const heavy = Promise.all(Array.from({ length: 200 }, () => slowRead("heavy", 20_000)));
  await vi.advanceTimersByTimeAsync(1000);
  const light = slowRead("light", 0);
  await vi.advanceTimersByTimeAsync(300_000);
  expect((await light) - startedAt).toBeLessThan(1100);
  // Twenty at a time.
  expect(Math.max(...(await heavy)) - startedAt).toBeLessThan(11 * 20_000);
});

test("memory that went with a reset object is taken back", async () => {
  const timers = vi.spyOn(globalThis, "setInterval");
  await new Share(["reset"]).reserve(CEILINGS.lightCaller);
  clearInterval(timers.mock.results[0].value);
  using share = new Share(["next"]);
  const admitted = vi.fn();
  void share.reserve(MB).then(admitted);
  await vi.advanceTimersByTimeAsync(5000);
  expect(admitted).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(7000);
  expect(admitted).toHaveBeenCalled();
});

test("a site's time does not run while we keep it waiting", async () => {
  using deadline = new Deadline(2000);
  void deadline.pauseFor(new Promise((resolve) => setTimeout(resolve, 30_100)));
  await vi.advanceTimersByTimeAsync(31_900);
  expect(deadline.signal.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(200);
  expect(deadline.signal.aborted).toBe(true);
});
