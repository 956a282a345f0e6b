// The same stories against the whole service on workerd, with real crawls, and with the pages that people see.
import { expect } from "vitest";
import { scenario } from "../support/calendar.ts";
import { openPage, settle, watch } from "../support/monitors.ts";
import { ownSite } from "../support/sites.ts";
import { file, html, redirect, status } from "../support/web.ts";
import { Story } from "./story.ts";
import { World } from "./world.ts";

const [first, last = first] = (process.env.SERVICE_SEEDS ?? "1-3").split("-").map(Number);
const DAYS = [1, 4, 7, 8, 15, 18, 21, 29, 36, 39];

scenario("every surface tells the same true story of sites that change at random", async (service, calendar) => {
  await using stack = new AsyncDisposableStack();
  const start = async (seed: number) => {
    const outside = Array.from({ length: 5 }, () =>
      service.web.site({
        "*": ({ url }) => ({ ok: html(), gone: status(404), silent: status(503) })[world.outside.get(url)],
      }),
    );
    const site = stack.use(
      await ownSite({
        "*": ({ path }) => {
          const { status: code, location, links } = world.respond(path);
          if (location) return redirect(location);
          if (links)
            return html(`<h2 id="here">Tides</h2>${links.map((url) => `\n<a href="${url}">link</a>`).join("")}`);
          return code === 200 ? file("image/png") : status(code);
        },
      }),
    );
    const world = new World(
      seed,
      site.url(""),
      outside.map((one) => one.url("/page")),
    );
    const customer = await service.customer();
    const monitor = await watch(customer, {
      site: site.url(),
      schedule: "daily",
      depth: seed % 2 === 0 ? "status" : "content",
    });
    const overview = (await customer.must("POST", "/v1/overview")).url;
    const story = new Story(world, seed);
    const notices = new Map();

    async function check() {
      const view = await monitor.read();
      const { summary } = view;
      const get = async (path: string) => (await customer.must("GET", monitor.path + path)).items;
      const [report, badge, all] = await Promise.all(
        [view.reportUrl, view.badgeUrl, overview].map((url) => openPage(service, url)),
      );
      expect(report.texts(".headline h2")).toEqual([summary.headline]);
      expect(report.texts(".lists strong").map(Number)).toEqual([
        view.counts.total,
        ...Object.values(summary.lists).filter(Boolean),
      ]);
      expect([report.texts(".share svg title"), badge.texts("title")]).toEqual(
        Array(2).fill([`links: ${summary.label}`]),
      );
      expect(all.texts(".totals dd").slice(0, 2).map(Number)).toEqual([summary.toFix, summary.inDoubt]);
      expect(all.texts(".headline h2")[0].startsWith("1 of 1")).toBe(summary.needsAttention);

      const sql = "SELECT id, type, data ->> 'url' AS url FROM notices WHERE monitor_id = ? ORDER BY id";
      for (const notice of await service.sql(sql, monitor.id)) notices.set(notice.id, notice);
      story.check({
        now: await service.now(),
        monitor: view,
        links: await monitor.links(),
        pages: await get("/pages?withProblems=true"),
        today: (await get("/trend?days=1"))[0],
        fixed: (await openPage(service, `${view.reportUrl}?show=fixed`)).listed("fixed"),
        notices: [...notices.values()],
      });
    }
    const change = () =>
      story.change((url, dismissed) => customer.must("POST", `${monitor.path}/dismissals`, { url, dismissed }));
    return { change, check };
  };

  const stories = await Promise.all(Array.from({ length: last - first + 1 }, (_, index) => start(first + index)));
  await settle(service);
  for (const day of [0, ...DAYS]) {
    if (day > 0) {
      for (const story of stories) await story.change();
      await calendar.goTo(day);
    }
    for (const story of stories) await story.check();
  }
});
