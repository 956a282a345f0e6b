import { expect } from "vitest";
import { scenario } from "../support/calendar.ts";
import { until } from "../support/client.ts";
import { DAY, passDays, settle, watch } from "../support/monitors.ts";
import { html, linksTo, status } from "../support/web.ts";

scenario(
  "60 days of a flapping link, an outage, a death and a host that starts blocking",
  async (service, calendar) => {
    const steady = calendar.site(() => html());
    const flapping = calendar.site((day) => ([7, 10, 20, 30, 33].includes(day) ? status(404) : html()));
    const outage = calendar.site((day) => (day === 14 || day === 15 ? { fault: "drop" } : html()));
    const dying = calendar.site((day) => (day >= 5 ? status(410) : html()));
    const blocking = calendar.site((day) => (day >= 3 && day < 40 ? status(403) : html()));
    const urls = {
      steady: steady.url("/a"),
      flapping: flapping.url("/a"),
      outage: outage.url("/a"),
      dying: dying.url("/a"),
      blocking: blocking.url("/a"),
    };
    const page = calendar.site(() => linksTo(...Object.values(urls), blocking.url("/b"), blocking.url("/c")));
    const monitor = await watch(await service.customer(), { page: page.url() });
    await monitor.idle();
    // A second watcher must add no request, although its tests fall due in the same minute.
    const second = await watch(await service.customer(), { urls: [urls.steady, urls.flapping, urls.dying] });

    const changes: Record<string, string[]> = {};
    const last = {};
    for (let day = 1; day <= 60; day++) {
      await calendar.goTo(day);
      const links = await monitor.links();
      for (const [name, url] of Object.entries(urls)) {
        const { health, verdict, reason } = links.find((link) => link.url === url);
        const state = verdict === "blocked" ? `${health} (${reason})` : health;
        if (state !== (last[name] ?? "alive")) changes[name] = [...(changes[name] ?? []), `${day} ${state}`];
        last[name] = state;
      }
      if (day === 25) {
        const onDemand = await (await service.customer()).checkOne(blocking.url("/new"));
        expect(onDemand).toMatchObject({ verdict: "blocked", reason: "set-aside" });
      }
    }

    expect(changes).toEqual({
      flapping: ["7 failing", "13 alive", "20 failing", "23 alive", "30 failing", "36 alive"],
      outage: ["14 failing", "17 alive"],
      dying: ["7 failing", "13 dead"],
      blocking: ["7 alive (forbidden)", "21 alive (set-aside)", "49 alive"],
    });
    const weekly = [0, 7, 14, 21, 28, 35, 42, 49, 56];
    expect(page.log).toEqual(Object.fromEntries(weekly.map((day) => [day, ["GET /"]])));
    expect(steady.log).toEqual(Object.fromEntries(weekly.map((day) => [day, ["HEAD /a"]])));
    expect(flapping.days()).toEqual([0, 7, 10, 13, 20, 23, 30, 33, 36, 43, 50, 57]);
    expect(outage.days()).toEqual([0, 7, 14, 17, 24, 31, 38, 45, 52, 59]);
    const failure = ["GET /a", "HEAD /a"];
    expect(dying.log).toEqual({ 0: ["HEAD /a"], 7: failure, 10: failure, 13: failure });
    expect(blocking.days()).toEqual([0, 7, 14, 44, 49, 56]);
    expect(blocking.log[44]).toHaveLength(1);

    for (const watcher of [monitor, second]) {
      expect(await watcher.events()).toEqual([`link.dead ${urls.dying}`]);
      expect(await calendar.notices(watcher.id)).toEqual(["13 link.dead"]);
    }
    const { history } = await second.link(urls.dying);
    expect(history.map(({ health }) => health)).toEqual(["dead", "failing", "failing"]);
  },
);

scenario(
  "an outage of ours fails no link, but a site's own silence makes one unreachable",
  async (service, calendar) => {
    const isOurs = (day: number) => day >= 7 && day <= 14;
    const fine = calendar.site((day) => (isOurs(day) ? { fault: "drop" } : html()));
    const silent = calendar.site((day) => (day >= 7 ? { fault: "drop" } : html()));
    const monitor = await watch(await service.customer(), { urls: [fine.url(), silent.url()], depth: "content" });
    for (const day of [7, 14]) {
      await calendar.goTo(day);
      expect((await monitor.read()).counts).toMatchObject({ alive: 2 });
    }
    for (const day of [21, 24, 27, 56, 57]) await calendar.goTo(day);
    expect(await monitor.events()).toEqual([`link.unreachable ${silent.url()}`]);
    expect(silent.days()).toEqual([0, 7, 14, 21, 24, 27, 57]);
  },
);

scenario("checks on demand revive but never kill, and a dismissed link makes no notice", async (service, calendar) => {
  const [back, known] = [calendar.site((day) => (day >= 20 ? html() : status(404))), calendar.site(() => status(404))];
  const customer = await service.customer();
  const monitor = await watch(customer, { urls: [back.url(), known.url()], depth: "content" });
  await customer.must("POST", `${monitor.path}/dismissals`, { url: known.url(), dismissed: true });
  await calendar.goTo(3);
  await service.skip(3 * DAY);
  calendar.day = 6;
  await customer.checkOne(back.url(), { depth: "content" });
  await until(async () => (await service.sql("SELECT 1 FROM checks WHERE NOT is_followed_up")).length === 0);
  expect((await monitor.link(back.url())).health).toBe("failing");

  await calendar.goTo(20);
  expect((await monitor.read()).counts).toMatchObject({ dead: 1, dismissed: 1 });
  await customer.checkOne(back.url(), { depth: "content" });
  await until(async () => (await monitor.link(back.url())).health === "alive");
  expect(await calendar.notices(monitor.id)).toEqual(["6 link.dead", "20 link.recovered"]);
  await calendar.goTo(27);
  expect(back.days().slice(-2)).toEqual([20, 27]);

  const trend = (await customer.must("GET", `${monitor.path}/trend?days=30`)).items.map(({ dead }) => dead);
  expect([trend.length, trend[0], trend[15], trend.at(-1)]).toEqual([28, 0, 1, 0]);
});

scenario("an unreadable page keeps its watch list, and a link that left it is let be", async (service, calendar) => {
  const [kept, dropped] = [calendar.site(() => html()), calendar.site(() => status(404))];
  const page = calendar.site((day) => {
    if (day === 7 || day === 14) return status(404);
    return day < 7 ? linksTo(kept.url(), dropped.url()) : linksTo(kept.url());
  });
  const monitor = await watch(await service.customer(), { page: page.url(), depth: "content" });
  for (const day of [3, 6, 7, 14]) await calendar.goTo(day);
  expect(await monitor.read()).toMatchObject({ sourceError: expect.stringContaining("404"), counts: { total: 2 } });
  await calendar.goTo(21);
  expect(await monitor.read()).toMatchObject({ sourceError: null, counts: { total: 1, alive: 1 } });
  expect(await monitor.events()).toEqual([
    `link.dead ${dropped.url()}`,
    `source.unreadable ${page.url()}`,
    `source.readable ${page.url()}`,
    `link.removed ${dropped.url()}`,
  ]);
  expect([kept.days(), dropped.days()]).toEqual([
    [0, 7, 14, 21],
    [0, 3, 6],
  ]);
  await service.cron();
  expect(await service.sql("SELECT id FROM checks")).toEqual([{ id: (await monitor.read()).lastCheckId }]);
});

scenario(
  "a stop, a suspension, a lost check and overlapping crons cost one test at most",
  async (service, calendar) => {
    const site = calendar.site(() => html());
    const customer = await service.customer();
    const monitor = await watch(customer, { urls: [site.url()] });
    await settle(service);

    await service.sql("INSERT INTO halts (lane) VALUES ('*')");
    for (calendar.day = 7; calendar.day < 28; calendar.day += 7) {
      await service.skip(7 * DAY);
      await service.cron();
    }
    expect(await service.sql("SELECT 1 FROM checks WHERE state = 'running'")).toEqual([]);
    await service.sql("DELETE FROM halts");
    await service.skip(7 * DAY);
    await Promise.all([service.cron(), service.cron(), service.cron()]);
    await Promise.all([1, 2, 3].map(() => service.send("monitor", { monitorId: monitor.id })));

    await settle(service);
    await service.sql("UPDATE accounts SET is_suspended = 1");
    await calendar.goTo(35);
    await service.sql("UPDATE accounts SET is_suspended = 0");
    expect((await monitor.read()).pausedBecause).toContain("suspended");
    const lost = JSON.stringify({ id: "chk_never_stored", openedAt: 0, isStarted: true, isRecheck: false });
    await service
      .object("MONITORS", monitor.id)
      .sql("UPDATE progress SET value = json_set(value, '$.batch', json(?))", lost);
    calendar.day = 36;
    await passDays(service, 1);
    expect((await monitor.read()).pausedBecause).toBeNull();

    await customer.must("DELETE", monitor.path);
    await calendar.goTo(50);
    expect(site.log).toEqual({ 0: ["HEAD /"], 28: ["HEAD /"], 36: ["HEAD /"] });
  },
);

scenario("a login page, or forbidden corners of a host that answers, set nothing aside", async (service, calendar) => {
  const login = calendar.site(() => status(401));
  const open = calendar.site((_, path) => (path === "/news" ? html() : status(403)));
  const urls = [login.url("/login"), ...["/a", "/b", "/c"].map(open.url)];
  const monitor = await watch(await service.customer(), { urls, depth: "content" });
  const stranger = await service.customer();
  for (const day of [7, 28, 35]) {
    await calendar.goTo(day - 1);
    expect((await stranger.checkOne(open.url("/news"))).verdict).toBe("ok");
    await calendar.goTo(day);
  }
  expect((await monitor.links()).map((link) => link.reason)).toEqual(["login", "forbidden", "forbidden", "forbidden"]);
  expect(await service.sql("SELECT host FROM set_aside_hosts")).toEqual([]);
});

scenario(
  "while our resolver is down, no link fails, no source is unreadable, and both are tried again soon",
  async (service, calendar) => {
    const site = calendar.site(() => html());
    const page = calendar.site(() => linksTo(site.url()));
    const monitor = await watch(await service.customer(), { page: page.url() });
    await monitor.idle();
    for (const { host } of [site, page]) service.web.dns.set(host, "unreachable");
    // Each check waits a minute for a fault of ours to pass.
    const hurry = setInterval(() => void service.skip(60_000), 2000);
    await calendar.goTo(7).finally(() => clearInterval(hurry));
    expect(await monitor.read()).toMatchObject({ sourceError: null, counts: { alive: 1 } });
    service.web.dns.clear();
    await calendar.goTo(8);
    expect([page.days(), site.days()]).toEqual([
      [0, 8],
      [0, 8],
    ]);
    expect(await calendar.notices(monitor.id)).toEqual([]);
  },
);

scenario("whoever begins to watch a link that died long ago gets one test of their own", async (service, calendar) => {
  const [back, gone] = [calendar.site((day) => (day < 20 ? status(404) : html())), calendar.site(() => status(404))];
  const request = { urls: [back.url(), gone.url()], depth: "content" };
  const first = await watch(await service.customer(), request);
  for (const day of [3, 6, 30]) await calendar.goTo(day);
  const second = await watch(await service.customer(), request);
  expect(await calendar.notices(second.id)).toEqual(["30 link.dead"]);
  await calendar.goTo(60);
  expect(await second.events()).toEqual([`link.dead ${gone.url()}`]);
  expect(await calendar.notices(first.id)).toEqual(["6 link.dead", "6 link.dead", "30 link.recovered"]);
  expect(gone.days()).toEqual([0, 3, 6, 30]);
});
