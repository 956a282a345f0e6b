import { expect } from "vitest";
import { LINKS_A_MINUTE, MONITORS_A_MINUTE } from "../../src/monitors/waking.ts";
import { scenario } from "../support/calendar.ts";
import { until } from "../support/client.ts";
import { countRows, countWoken, DAY, fillMonitors, settle, watch } from "../support/monitors.ts";
import { sleep } from "../support/service.ts";
import { html, linksTo, status } from "../support/web.ts";

scenario(
  "nothing in a monitor's life reads other monitors' links, and an idle cron run writes nothing",
  async (service, calendar) => {
    await fillMonitors(service, { monitors: 5000, linksEach: 4 });
    await service.sql(`UPDATE monitors SET wake_at = wake_at + ${30 * DAY}`);
    // The first runs after an upgrade have work of their own.
    for (let run = 0; run < 10; run++) await service.cron();
    const idle = await countRows(service, service.cron);
    expect(idle.written).toBe(0);
    expect(idle.read).toBeLessThan(100);

    const refusing = calendar.site(() => status(403));
    const [fine, gone] = [calendar.site(() => html()), calendar.site(() => status(404))];
    const page = calendar.site((day) =>
      linksTo(...["/", "/a", "/b"].map(refusing.url), gone.url(), ...(day < 7 ? [fine.url()] : [])),
    );
    const customer = await service.customer();
    const life = await countRows(service, async () => {
      const monitor = await watch(customer, { page: page.url(), depth: "content" });
      for (const day of [3, 7]) await calendar.goTo(day);
      expect(await service.sql("SELECT host FROM set_aside_hosts")).toEqual([{ host: refusing.host }]);
      const { counts, reportUrl } = await monitor.read();
      expect(counts).toMatchObject({ total: 4, dead: 1 });
      for (const url of [reportUrl, (await customer.must("POST", "/v1/overview")).url]) {
        await service.anyone.must("GET", new URL(url).pathname);
      }
      await customer.must("POST", "/v1/link-health", { urls: [gone.url()] });
      await customer.must("DELETE", monitor.path);
    });
    // One scan of the smallest of the filled tables would go over this.
    expect(life.read).toBeLessThan(5000);
  },
);

for (const [monitors, linksEach, woken] of [
  [40, 500, LINKS_A_MINUTE / 500],
  [300, 2, MONITORS_A_MINUTE],
] as const) {
  scenario(
    `after a missed week, each run wakes ${woken} of ${monitors} monitors of ${linksEach} links`,
    async (service) => {
      await fillMonitors(service, { monitors, linksEach });
      await service.control({ unreliability: 1 });
      await service.skip(8 * DAY);
      await service.cron();
      expect(await countWoken(service)).toBe(woken);
      await Promise.all([service.cron(), service.cron()]);
      expect(await countWoken(service)).toBe(3 * woken);
    },
  );
}

scenario("when queues lose, repeat and delay messages, each of many deaths is told once", async (service) => {
  // Invalid addresses fail without a request, so the clock can move at any time.
  const urls = Array.from({ length: 600 }, (_, index) => `http://no such name ${index}/`);
  const page = service.web.site({ "/": linksTo(...urls) });
  const watchers = [await watch(await service.customer(), { page: page.url(), schedule: "monthly" })];
  await settle(service);
  await service.control({ unreliability: 0.15 });
  watchers.push(await watch(await service.customer(), { urls }));

  const notices = new Map<number, string>();
  await until(async () => {
    if ((await countRows(service, () => sleep(300))).read > 0) return false;
    const [{ dead }] = await service.sql("SELECT sum(published ->> '$.counts.dead') AS dead FROM monitor_summaries");
    const sql = "SELECT id, monitor_id || ' ' || (data ->> 'url') AS text FROM notices WHERE type GLOB 'link.*'";
    for (const { id, text } of await service.sql(sql)) notices.set(id, text);
    if (dead === 2 * urls.length) return true;
    await service.skip(DAY);
    await service.cron();
  }, 500);
  expect([...notices.values()].sort()).toEqual(watchers.flatMap(({ id }) => urls.map((url) => `${id} ${url}`)).sort());
});
