import { expect, test } from "vitest";
import { sendLinks } from "../../src/checks/link-batches.ts";

async function messagesFor(urls) {
  const messages = [];
  await sendLinks({ WORK: { sendBatch: async (batch) => messages.push(...batch) } } as any, "chk", urls);
  return messages;
}

const oneEach = (hosts) => Array.from({ length: hosts }, (_, n) => `http://host${n}.test/`);

test("the busiest host's links go first, and those to one page together", async () => {
  const busy = ["http://busy.test/a#1", "http://busy.test/b", "http://busy.test/a#2"];
  const messages = await messagesFor([...oneEach(300), ...busy]);
  expect(messages[0].body.urls.slice(0, 3)).toEqual([busy[0], busy[2], busy[1]]);
  expect(messages.map(({ body }) => body.goesFirst)).toEqual([true, false, false, false]);
});

test("only a check of thousands of hosts is let out gradually, and all of it", async () => {
  const deep = Array.from({ length: 20_000 }, (_, n) => `http://host${n % 2000}.test/${n}`);
  expect(new Set((await messagesFor(deep)).map(({ delaySeconds }) => delaySeconds))).toEqual(new Set([0]));
  const wide = await messagesFor(oneEach(20_000));
  expect(wide.flatMap(({ body }) => body.urls)).toEqual(oneEach(20_000));
  expect(wide.filter(({ delaySeconds }) => delaySeconds <= 20).length).toBeLessThan(40);
  expect(wide.at(-1).delaySeconds).toBeLessThan(120);
});
