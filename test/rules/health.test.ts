import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findHostConduct, shouldSetAside } from "../../src/monitors/rules/refusals.ts";
import {
  type Alarm,
  afterTest,
  findDoubtful,
  findNews,
  NO_HEALTH,
  nextTestAt,
  type Sign,
  signOf,
} from "../../src/rules/verdict/health.ts";
import { REASONS, type Reason } from "../../src/rules/verdict/reasons.ts";

const DAY = 86_400_000;
const SEEDED = { seed: 1, numRuns: 400 };
const reasons = fc.oneof(
  fc.constantFrom<Reason>("not-found", "not-found", "timeout"),
  fc.constantFrom(...(Object.keys(REASONS) as Reason[])),
);
const lives = fc
  .array(fc.tuple(reasons, fc.oneof(fc.constant(3 * DAY), fc.integer({ min: 1, max: 8 * DAY }))), { size: "medium" })
  .map((steps) => {
    let at = 0;
    return steps.map(([reason, gapMs]) => {
      at += gapMs;
      return { reason, at, sign: signOf({ reason }) };
    });
  });
const live = (tests: { sign: Sign; at: number }[]) =>
  tests.reduce((health, { sign, at }) => afterTest(health, sign, at), NO_HEALTH);
const onDays = (...tests: [Sign, number][]) => live(tests.map(([sign, day]) => ({ sign, at: day * DAY })));
const result = (reason: Reason, status: number | null = null, more = {}) => ({
  reason,
  status,
  redirects: [],
  checkedAt: DAY,
  ...more,
});

test("three in a row, three days apart, end in dead or unreachable", () => {
  expect(onDays(["failure", 0], ["failure", 3])).toMatchObject({ state: "failing", since: 0 });
  expect(onDays(["failure", 0], ["failure", 3], ["failure", 6])).toMatchObject({ state: "dead", since: 6 * DAY });
  expect(onDays(["failure", 0], ["failure", 3], ["failure", 5.99]).state).toBe("failing");
  expect(onDays(["silence", 0], ["silence", 3], ["silence", 6]).state).toBe("unreachable");
  expect(onDays(["failure", 0], ["silence", 3], ["failure", 6], ["failure", 9]).state).toBe("failing");
  expect(onDays(["failure", 0], ["nothing", 3], ["failure", 6], ["failure", 9]).state).toBe("dead");
});

test("a link is dead or unreachable only after three such tests, three days apart, since its last success", async () => {
  await fc.assert(
    fc.property(lives, (tests) => {
      const needed = { dead: "failure", unreachable: "silence" }[live(tests).state ?? ""];
      if (!needed) return;
      const since = tests.slice(tests.findLastIndex(({ sign }) => sign === "success") + 1);
      const spaced: number[] = [];
      for (const { sign, at } of since) {
        if (sign === needed && at - (spaced.at(-1) ?? -Infinity) >= 3 * DAY) spaced.push(at);
      }
      expect(spaced.length).toBeGreaterThanOrEqual(3);
    }),
    SEEDED,
  );
});

test("blocked, skipped, a missing fragment and our own fault leave no trace", async () => {
  const counts = ({ reason }: { reason: Reason }) =>
    !["blocked", "skipped"].includes(REASONS[reason].verdict) &&
    !["missing-fragment", "checker-error"].includes(reason);
  await fc.assert(
    fc.property(lives, (tests) => {
      expect(live(tests)).toEqual(live(tests.filter(counts)));
    }),
    SEEDED,
  );
});

test("a test that is counted twice changes nothing", async () => {
  await fc.assert(
    fc.property(lives, (tests) => {
      expect(live(tests.flatMap((one) => [one, one]))).toEqual(live(tests));
    }),
    SEEDED,
  );
});

test("after any past, a success revives, and a link that keeps failing dies on its own schedule", async () => {
  await fc.assert(
    fc.property(lives, (tests) => {
      let health = live(tests);
      let at: number | null = (tests.at(-1)?.at ?? 0) + 3 * DAY;
      expect(afterTest(health, "success", at)).toMatchObject({ state: "alive", streak: null });
      let requests = 0;
      for (; at !== null; requests++) {
        health = afterTest(health, "failure", at);
        at = nextTestAt(health, { reason: "gone", checkedAt: at });
      }
      expect([health.state, requests <= 3]).toEqual(["dead", true]);
    }),
    SEEDED,
  );
});

test("a customer hears of no state twice running, and of a recovery only after an alarm", async () => {
  await fc.assert(
    fc.property(lives, fc.boolean(), (tests, isOwnHost) => {
      let health = NO_HEALTH;
      let reported: Alarm | null = null;
      let last = "link.recovered";
      for (const { sign, at } of tests) {
        health = afterTest(health, sign, at);
        const news = findNews(reported, health, { sign, isOwnHost });
        if (isOwnHost && sign === "failure") expect(news ?? reported).not.toBeNull();
        if (news === null) continue;
        expect(news).not.toBe(last);
        expect(news !== "link.broken" || (isOwnHost && sign === "failure")).toBe(true);
        [last, reported] = [news, news === "link.recovered" ? null : news];
      }
    }),
    SEEDED,
  );
});

test.each([
  ["alive", "ok", 7],
  ["alive", "forbidden", 7],
  ["failing", "not-found", 3],
  ["failing", "bot-wall", 7],
  ["unreachable", "timeout", 30],
  [null, "do-not-crawl", 7],
] as const)("a link that is %s after %s rests for %i days", (state, reason, days) => {
  expect(nextTestAt({ ...NO_HEALTH, state }, { reason, checkedAt: 0 })).toBe(days * DAY);
});

test("silence is doubted when it may be our own outage", () => {
  const alive = { health: onDays(["success", 0]), result: result("ok", 200) };
  const silentOnce = { ...alive, result: result("timeout") };
  const believed = { health: onDays(["silence", 0]), result: result("timeout") };
  const silent = (host: string, before?: typeof alive) => ({
    url: `http://${host}/`,
    result: result("timeout"),
    before,
  });
  const other = (answer: ReturnType<typeof result>) => ({ url: "http://other.org/", result: answer });
  const doubted = (...tests: Parameters<typeof findDoubtful>[0]) => findDoubtful(tests).size;

  expect(doubted(silent("a.org", alive), other(result("not-found", 404)))).toBe(0);
  expect(doubted(other(result("unavailable", 503)))).toBe(0);
  expect(doubted(silent("a.org", silentOnce), silent("www.a.org", silentOnce))).toBe(0);
  expect(doubted(silent("a.org", believed), silent("b.org", believed))).toBe(0);

  expect(doubted(silent("a.org"))).toBe(1);
  expect(doubted(silent("a.org", alive), silent("b.org", believed))).toBe(2);
  expect(doubted(silent("a.org", silentOnce), silent("b.org", silentOnce))).toBe(2);
  expect(doubted(silent("a.org", alive), other(result("timeout", 522)))).toBe(2);
  expect(doubted(silent("a.org", alive), other(result("ok", 200, { cached: true })))).toBe(1);
  expect(doubted(silent("a.org", alive), other(result("ok", 200, { checkedAt: 0 })))).toBe(1);
});

test("a host is judged by what it did itself", () => {
  const url = "http://doi.test/1";
  expect(findHostConduct(url, result("bot-wall", 403))).toBe("refuse");
  expect(findHostConduct(url, result("bot-wall", 403, { finalUrl: "http://journal.test/1" }))).toBe("answer");
  expect(findHostConduct(url, result("not-found", 404))).toBe("answer");
  expect(findHostConduct(url, result("set-aside"))).toBeNull();
  expect(findHostConduct(url, result("unavailable", 503))).toBeNull();
});

test("setting a host aside takes several paths and a week, or four weeks on one customer's word", () => {
  const refused = (days: number, ...paths: string[]) =>
    paths.map((path) => ({ url: `http://a.test${path}`, refusedMs: days * DAY, hasWorked: false, accountId: "one" }));
  const corners = (days: number) => refused(days, "/admin", "/private", "/keys");
  expect(shouldSetAside(refused(365, "/login?next=1", "/login?next=2", "/login#form"))).toBe(false);
  expect(shouldSetAside([...refused(365, "/"), ...corners(0)])).toBe(false);
  expect([27, 28].map((days) => shouldSetAside(corners(days)))).toEqual([false, true]);
  for (const more of [{ url: "http://a.test/" }, { hasWorked: true }, { accountId: "two" }]) {
    const telling = (days: number) => [...corners(days), { ...corners(days)[0], ...more }];
    expect([6, 7].map((days) => shouldSetAside(telling(days)))).toEqual([false, true]);
  }
});
