import { setImmediate as tick } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LINKS_HELD, LinkQueue } from "../../src/checks/owner/link-queue.ts";

const oneEach = (hosts) => Array.from({ length: hosts }, (_, n) => `http://host${n}.test/`);

function queueThatWaits() {
  const visits = [];
  const visit = (_, links) => new Promise<void>((end) => visits.push({ links, end }));
  return { visits, queue: new LinkQueue({ turnOf: () => 0, visit, reload: async () => {} }) };
}

test("hosts start in the order given, and links to one page share a visit", () => {
  const { visits, queue } = queueThatWaits();
  const busy = ["http://busy.test/a#1", "http://busy.test/b", "http://busy.test/a#2"];
  queue.add([...busy, ...oneEach(3)]);
  expect(visits.slice(0, 3).map(({ links }) => links)).toEqual([[busy[0], busy[2]], [busy[1]], [oneEach(1)[0]]]);
});

test("a check of thousands of hosts is let out gradually, and all of it", async () => {
  const { visits, queue } = queueThatWaits();
  queue.add(oneEach(20_000));
  const visited = [];
  while (visits.length > 0) {
    expect(visits.length).toBeLessThanOrEqual(300);
    for (const { links, end } of visits.splice(0, 50)) {
      visited.push(...links);
      end();
    }
    await tick();
  }
  await queue.emptied();
  expect(visited).toEqual(oneEach(20_000));
});

test("links beyond what memory holds of a host are read from storage in their turn", async () => {
  const pending = new Set(Array.from({ length: 2 * LINKS_HELD + 5 }, (_, n) => `http://large.test/${n}`));
  const queue = new LinkQueue({
    turnOf: () => 0,
    visit: async (address) => void expect(pending.delete(address)).toBe(true),
    reload: async () => queue.add([...pending].slice(0, LINKS_HELD + 1)),
  });
  queue.add([...pending]);
  await queue.emptied();
  expect(pending.size).toBe(0);
});

test("every link is visited once, whenever it is added and its visit ends", async () => {
  // A list adds links on those hosts, and a number ends one of the visits under way.
  const steps = fc.array(fc.oneof(fc.array(fc.nat(400), { maxLength: 400, size: "max" }), fc.nat()), { maxLength: 30 });
  const property = fc.asyncProperty(steps, async (script) => {
    const { visits, queue } = queueThatWaits();
    const [added, visited] = [[], []];
    const end = async (ended) => {
      for (const { links, end } of ended) end(visited.push(...links));
      await tick();
    };
    for (const step of script) {
      if (typeof step === "number") await end(visits.splice(step % (visits.length + 1), 1));
      else {
        const urls = step.map((host, n) => `http://host${host}.test/${added.length + n}`);
        added.push(...urls);
        queue.add(urls);
      }
    }
    while (visits.length > 0) await end(visits.splice(0));
    await queue.emptied();
    expect(visited.sort()).toEqual(added.sort());
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});
