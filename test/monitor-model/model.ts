// What must hold of a monitor after each run, worked out from the world alone, and with none of the monitor's code.
import assert from "node:assert/strict";
import type { Trouble, World } from "./world.ts";

const DAY = 86_400_000;
const TO_FIX = ["broken", "down", "dead", "fragment", "unconfirmed"];
const PROBLEMS = [...TO_FIX, "unreachable", "unanswered"];
const BROKEN = ["not-found", "missing-fragment"];

/** All that a customer can see of a monitor, in the API's shapes. */
export interface Surfaces {
  now: number;
  monitor: any;
  links: any[];
  pages: any[];
  today: any;
  fixed: string[];
  /** Since the monitor began, oldest first. */
  notices: { type: string; url?: string }[];
}

export class Model {
  readonly world: World;
  /** By page: its links when it was last read. These must be watched, unless nothing leads to the page any more. */
  readonly #certain = new Map<string, Set<string>>();
  /** The same, but nothing is taken out while the source is in doubt, or for want of a way there. No others may be watched. */
  readonly #possible = new Map<string, Set<string>>();
  readonly #leadsTo = new Map<string, string>();
  readonly #lastSeen = new Map<string, { link: any; at: number }>();
  /** By link: its last alarm, until it recovers. */
  readonly #alarms = new Map<string, string>();
  readonly #takenOut = new Set<string>();
  readonly dismissed = new Set<string>();
  readonly #everDismissed = new Set<string>();
  #before: Surfaces | null = null;
  #isUnreadable = false;

  constructor(world: World) {
    this.world = world;
  }

  get watched(): string[] {
    return this.#before?.links.map(({ url }) => url) ?? [];
  }

  get witnesses() {
    return (
      this.#before?.links.filter(({ url, health }) => health === "alive" && this.world.outside.has(url)).length ?? 0
    );
  }

  /** `room` is the quota that the run had. */
  check(seen: Surfaces, trouble: Trouble, room?: number) {
    const isOurFault = trouble === "resolver" || trouble === "network";
    const crawl = isOurFault ? null : this.world.crawl(room);
    for (const url of this.dismissed) this.#everDismissed.add(url);
    if (crawl) this.#takeCrawl(crawl, seen);
    if (!isOurFault) assert.equal(seen.monitor.pausedBecause, null);
    this.#checkWatchList(seen);
    this.#checkHistory(seen, isOurFault);
    this.#checkVerdicts(seen, crawl, trouble);
    this.#checkSurfacesAgree(seen);
    this.#checkNotices(seen, isOurFault ? this.#isUnreadable : !crawl);
    this.#checkFixed(seen);
    this.#before = seen;
  }

  /** Once all is calm, nothing lingers. */
  checkSettled({ links, monitor }: Surfaces) {
    assert.deepEqual(new Set(links.map(({ url }) => url)), this.world.crawl()?.met);
    assert.deepEqual([monitor.missingLinks, monitor.unreadPages], [0, 0]);
  }

  #takeCrawl({ read, met }: NonNullable<ReturnType<World["crawl"]>>, { monitor }: Surfaces) {
    const isInDoubt = monitor.missingLinks > 0;
    for (const [url, { links, isWhole }] of read) {
      for (const link of this.#possible.get(url) ?? []) if (isWhole && !links.includes(link)) this.#takenOut.add(link);
      this.#certain.set(url, new Set([...(isWhole ? [] : (this.#certain.get(url) ?? [])), ...links]));
      this.#possible.set(url, new Set([...(isWhole && !isInDoubt ? [] : (this.#possible.get(url) ?? [])), ...links]));
    }
    for (const url of met) {
      const { status, address, final } = this.world.follow(url);
      if (status === 200) this.#leadsTo.set(url, final);
      if (status !== 404 && address === final) continue;
      this.#certain.delete(address);
      if (!isInDoubt) this.#possible.delete(address);
    }
    const reached = new Set(read.keys());
    for (const page of reached) {
      for (const url of this.#certain.get(page) ?? []) {
        reached.add(this.#leadsTo.get(url) ?? url.split("#")[0]);
        if (met.has(url)) reached.add(this.world.follow(url).final);
      }
    }
    for (const page of this.#certain.keys()) if (!reached.has(page)) this.#certain.delete(page);
  }

  #checkWatchList({ links, monitor }: Surfaces) {
    const watched = new Map(links.map((link) => [link.url, link]));
    for (const [page, urls] of this.#certain) {
      for (const url of urls) {
        assert(watched.has(url), `${url} is forgotten, though ${page} holds it`);
        assert(
          watched.get(url).sources.some((place) => place.page === page),
          `${url} is not shown on ${page}`,
        );
      }
    }
    for (const { url, sources, sourceCount } of links) {
      assert(sources.length > 0 && sources.length === sourceCount, `${url} has ${sourceCount} places`);
      for (const { page } of sources) assert(this.#possible.get(page)?.has(url), `${url} lingers on ${page}`);
    }
    const left = this.watched.filter((url) => !watched.has(url));
    if (!this.#before?.monitor.missingLinks) assert(left.length * 2 <= this.watched.length, "most links left at once");
    else if (monitor.missingLinks === this.#before.monitor.missingLinks) assert.deepEqual(left, []);
  }

  #checkHistory({ links, now }: Surfaces, isOurFault: boolean) {
    for (const link of links) {
      const last = this.#lastSeen.get(link.url);
      this.#lastSeen.set(link.url, { link, at: now });
      if (!last || now - last.at > 90 * DAY) {
        if (!link.dismissed) this.dismissed.delete(link.url);
        if (last) this.#everDismissed.add(link.url);
        continue;
      }
      const newer = link.history.filter(({ at }) => at > (last.link.history[0]?.at ?? ""));
      assert.deepEqual(link.history, [...newer, ...last.link.history].slice(0, 20), `${link.url} lost history`);
      assert.equal(link.dismissed, this.dismissed.has(link.url), `${link.url} lost its dismissal`);
      if (isOurFault) {
        assert.equal(link.health, last.link.health, `our fault changed the health of ${link.url}`);
      }
    }
  }

  #checkVerdicts({ links, now }: Surfaces, crawl: ReturnType<World["crawl"]>, trouble: Trouble) {
    for (const { url, list, health, history } of links.filter((link) => !link.dismissed)) {
      const isOutside = this.world.outside.has(url);
      const { reason } = this.world.follow(url);
      const age = now - Date.parse(history[0]?.at);
      if (isOutside && trouble === null && health !== "dead" && health !== "unreachable") {
        assert(age <= 7 * DAY + 7_200_000, `${url} is overdue`);
      }
      const wasTested = isOutside
        ? age < DAY / 2 && trouble !== "resolver" && trouble !== "network"
        : crawl?.met.has(url);
      const before = this.#before?.links.find((link) => link.url === url);
      if (!wasTested) {
        const isStillShown = !TO_FIX.includes(before?.list) || PROBLEMS.includes(list);
        if (isOutside || trouble === "resolver") assert(isStillShown, `${url} was cleared without a test`);
      } else if (BROKEN.includes(reason)) assert(TO_FIX.includes(list), `${url} is broken, but listed as ${list}`);
      else if (reason === "ok") assert.equal(list, "working", url);
      else if (reason === "forbidden") assert.equal(list, "unverified", url);
      else if (!isOutside) assert(TO_FIX.includes(list), `${url} is down, but listed as ${list}`);
      else assert.notEqual(list, "working", url);
    }
  }

  #checkSurfacesAgree({
    monitor: { summary, counts, sourceError, missingLinks, pausedBecause },
    links,
    pages,
    today,
  }: Surfaces) {
    const count = (test: (link: any) => boolean) => links.filter(test).length;
    for (const list of Object.keys(summary.lists))
      assert.equal(
        summary.lists[list],
        count((link) => link.list === list),
        list,
      );
    for (const health of ["alive", "failing", "dead", "unreachable"]) {
      assert.equal(
        counts[health],
        count((link) => link.health === health && !link.dismissed),
        health,
      );
    }
    assert.deepEqual(today, { day: today.day, ...counts, lists: summary.lists });
    assert.equal(
      summary.toFix,
      count((link) => TO_FIX.includes(link.list)),
    );
    const problems = links.filter((link) => PROBLEMS.includes(link.list));
    assert.equal(
      summary.needsAttention,
      problems.length > 0 || (sourceError ?? pausedBecause) !== null || missingLinks > 0,
    );
    if (summary.toFix > 0) assert.match(summary.label, new RegExp(`^${summary.toFix} (broken|dead|down)$`));
    if (summary.label === "all working")
      assert.equal(
        count((link) => link.list === "working"),
        links.length,
      );

    const places = problems.flatMap(({ url, sources }) => sources.map(({ page }) => `${page} ${url}`));
    const byPage = pages.flatMap((page) => page.problems.map(({ url }) => `${page.url} ${url}`));
    assert.deepEqual(byPage.toSorted(), [...new Set(places)].sort());
    for (const page of pages) assert.equal(page.problemCount, page.problems.length);
  }

  #checkNotices({ notices, links, monitor }: Surfaces, isUnreadable: boolean) {
    const news = notices.slice(this.#before?.notices.length ?? 0);
    const expected =
      isUnreadable === this.#isUnreadable ? [] : [isUnreadable ? "source.unreadable" : "source.readable"];
    assert.deepEqual(
      news.flatMap(({ type, url }) => (url ? [] : type)),
      expected,
    );
    assert.equal(monitor.sourceError !== null, isUnreadable);
    this.#isUnreadable = isUnreadable;

    for (const { type, url } of news) {
      if (!url) continue;
      assert(!this.dismissed.has(url), `${url} is dismissed, and made a notice`);
      // What happens to a dismissed link is told to nobody.
      if (!this.#everDismissed.has(url)) {
        assert.notEqual(this.#alarms.get(url) ?? "link.recovered", type, `${type} was told twice of ${url}`);
      }
      if (type === "link.recovered") this.#alarms.delete(url);
      else this.#alarms.set(url, type);
    }
    for (const { url, list } of links.filter(({ url }) => !this.#everDismissed.has(url))) {
      const alarm = this.#alarms.get(url);
      if (list === "dead" || list === "unreachable") assert.equal(alarm, `link.${list}`, url);
      if (list === "broken") assert(alarm, `nobody was told that ${url} broke`);
      if (list === "working") assert.equal(alarm, undefined, `nobody was told that ${url} works again`);
    }
  }

  #checkFixed({ fixed, links }: Surfaces) {
    assert.equal(new Set(fixed).size, fixed.length, "a link is fixed twice");
    for (const url of fixed) {
      const link = links.find((one) => one.url === url);
      if (link) assert.equal(link.list, "working", `${url} is called fixed`);
      else assert(this.#takenOut.has(url), `${url} is called fixed, but only its page went missing`);
    }
    for (const { url } of links) if (this.#certain.values().some((urls) => urls.has(url))) this.#takenOut.delete(url);
  }
}
