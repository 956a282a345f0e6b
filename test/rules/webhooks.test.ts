import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LINK_NOTICES } from "../../src/notices/changes.ts";
import type { Notice } from "../../src/notices/notices.ts";
import { afterAttempt, GOOD_STANDING } from "../../src/notices/webhooks/back-off.ts";
import { MESSAGE_LIMIT, toMessages } from "../../src/notices/webhooks/messages.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/rules/limits.ts";

const monitors = new Map(
  ["a", "b"].map((id) => [id, { id, name: id, target: null, reportUrl: `https://doorknock.test/m/${id}` }]),
);
const notice = (id: number, type: (typeof LINK_NOTICES)[number], monitorId: string, url: string): Notice => ({
  id,
  type,
  monitorId,
  createdAt: id,
  data: { url, reason: "not-found", status: 404 },
});
const answer = (status: number): any => ({ kind: "reply", status, wall: null, edgeCode: null, location: null });
const fresh = { standing: GOOD_STANDING, attempts: 0 };

test("messages hold every change once, and each link's changes in their order", async () => {
  const change = fc.tuple(fc.constantFrom(...LINK_NOTICES), fc.constantFrom("a", "b"), fc.nat(300));
  await fc.assert(
    fc.property(fc.array(change, { maxLength: 600, size: "max" }), (changes) => {
      const notices = changes.map(([type, monitor, page], id) => notice(id, type, monitor, `https://x.test/${page}`));
      const sent = toMessages(notices, monitors)
        .sort((a, b) => a.noticeId - b.noticeId)
        .map(({ body }) => JSON.parse(body))
        .flatMap(({ type, data }) => data.links.map(({ url }) => [`${data.monitor.id} ${url}`, type]));
      const given = changes.map(([type, monitor, page]) => [`${monitor} https://x.test/${page}`, type]);
      const byLink = (pairs: string[][]) => pairs.sort(([a = ""], [b = ""]) => a.localeCompare(b));
      expect(byLink(sent)).toEqual(byLink(given));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("long addresses make more messages, not larger ones", () => {
  const notices = Array.from({ length: 100 }, (_, id) => notice(id, "link.dead", "a", `${id}${"x".repeat(8000)}`));
  const sizes = toMessages(notices, monitors).map(({ body }) => body.length);
  expect(sizes.length).toBeGreaterThan(1);
  expect(Math.max(...sizes)).toBeLessThan(MESSAGE_LIMIT.size + 1000);
});

test("nothing is said of a monitor that was deleted", () => {
  expect(toMessages([notice(1, "link.dead", "deleted", "https://x.test/")], monitors)).toEqual([]);
});

test("a delivery is tried ten times in a little over three days, and then its webhook is disabled", () => {
  const times: number[] = [];
  let after = afterAttempt(fresh, answer(500), 0);
  while (after.progress.state === "pending") {
    expect(after.standing.disabledReason).toBeNull();
    const { attempts, dueAt } = after.progress;
    times.push(dueAt);
    after = afterAttempt({ standing: after.standing, attempts }, answer(500), dueAt);
    expect(after.standing.pausedUntil - dueAt).toBeLessThanOrEqual(HOUR_MS);
  }
  expect(after.progress).toMatchObject({ state: "failed", attempts: 10 });
  expect(times[0]).toBe(MINUTE_MS);
  expect(Math.floor((times.at(-1) ?? 0) / HOUR_MS)).toBe(75);
  expect(after.standing.disabledReason).toMatch(/3 days/);
});

test("two failures with a long outage of ours between them disable nothing", () => {
  const { standing } = afterAttempt(fresh, answer(500), 0);
  expect(afterAttempt({ standing, attempts: 1 }, answer(500), 9 * DAY_MS).standing.disabledReason).toBeNull();
});

test.each([
  { kind: "silence", reason: "checker-error" },
  { kind: "refusal", reason: "over-limit" },
  { kind: "refusal", reason: "rate-limited" },
] as const)("$reason uses up no attempt", (outcome) => {
  const { standing, progress } = afterAttempt(fresh, outcome, 0);
  expect(standing).toMatchObject({ failures: 0, failingSince: null, pausedUntil: progress.dueAt });
  expect(progress).toMatchObject({ state: "pending", attempts: 0 });
});

test("a bot wall that answers 202 has not taken the message", () => {
  const { progress } = afterAttempt(fresh, { ...answer(202), wall: "AWS WAF" }, 0);
  expect(progress).toMatchObject({ state: "pending", error: expect.stringContaining("AWS WAF") });
});
