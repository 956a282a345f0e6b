import { Client } from "../test/support/client.ts";
import { seedTrend } from "../test/support/notices.ts";
import { Person } from "../test/support/person.ts";
import { type Service, startService } from "../test/support/service.ts";
import { percentile, round, secondsOf } from "./stopwatch.ts";

/** One large site, and 99 small ones. */
const PAGES_OF_SITES = [505, ...Array<number>(99).fill(5)];
const [LINKS_A_PAGE, PAGES_A_REQUEST, VISITS] = [100, 100, 40];

/** Opens the app's pages for a team with 100 sites and 100,000 links, and a month of trend. */
export async function measureApp(): Promise<object> {
  const service = await startService();
  const { id } = await service.customer({ dailyLinks: 1_000_000 });
  await service.admin.must("POST", `/admin/accounts/${id}/owners`, { email: "owner@agency.test" });
  const owner = await Person.signedIn(service, "owner@agency.test");
  const api = new Client(service.url, await owner.makeKey());
  const ids: string[] = [];
  for (const [index, pages] of PAGES_OF_SITES.entries())
    ids.push(await addSite(service, api, `site${index}.test`, pages));

  const site = `/app/sites/${ids[0]}`;
  const [{ url }] = (await api.must("GET", `/v1/monitors/${ids[0]}/links?limit=1`)).items;
  const paths = {
    Sites: "/app",
    "Links to fix": site,
    "A search that finds nothing": `${site}?show=all&text=nothing`,
    "One link": `${site}/link?${new URLSearchParams({ url })}`,
    Pages: `${site}/pages`,
    History: `${site}/history`,
    "Client report": `${site}/report`,
    Settings: `${site}/settings`,
    Team: "/app/team",
    Usage: "/app/usage",
  };
  const rows: Record<string, object> = {};
  for (const [name, path] of Object.entries(paths)) {
    const before = await service.meter();
    const timesMs: number[] = [];
    while (timesMs.length < VISITS) timesMs.push(1000 * (await secondsOf(() => visit(owner, path))));
    const after = await service.meter();
    const perVisit = (counter: string): number => Math.round((after[counter] - before[counter]) / VISITS);
    const [medianMs, p95Ms] = [0.5, 0.95].map((share) => round(percentile(timesMs, share)));
    rows[name] = { medianMs, p95Ms, d1Rows: perVisit("d1RowsRead"), objectRows: perVisit("objectRowsRead") };
  }
  await service.stop();
  return rows;
}

async function visit(owner: Person, path: string): Promise<void> {
  const response = await owner.send(path);
  if (response.status !== 200) throw new Error(`${path} answered ${response.status}.`);
  await response.arrayBuffer();
}

/** It is paused, and its results are written straight to its object. One link in ten is dead. */
async function addSite(service: Service, api: Client, host: string, pages: number): Promise<string> {
  const monitor = await api.must("POST", "/v1/monitors", { name: host, urls: [] });
  await api.must("PATCH", `/v1/monitors/${monitor.id}`, { paused: true });
  const put = Array.from({ length: pages }, (_, page) => {
    const links = Array.from({ length: LINKS_A_PAGE }, (_, link) => {
      return `<a href="https://source${link}.test/${host}/notes/${page}/on-the-tide-${link}">On the tide</a>`;
    });
    return { id: String(page), url: `https://${host}/notes/${page}`, html: links.join("\n") };
  });
  for (let start = 0; start < pages; start += PAGES_A_REQUEST) {
    await api.must("POST", `/v1/monitors/${monitor.id}/documents`, { put: put.slice(start, start + PAGES_A_REQUEST) });
  }
  const [reason, status] = ["iif(id % 10, 'ok', 'not-found')", "iif(id % 10, 200, 404)"];
  await service.object("MONITORS", monitor.id).sql(
    `UPDATE links SET condition = iif(id % 10, 'working', 'dead'), history = json_array(json_array(?1, ${reason}, ${status}, NULL)),
       result = json_object('reason', ${reason}, 'status', ${status}, 'checkedAt', ?1)`,
    Date.now(),
  );
  const { summary } = await api.must("PATCH", `/v1/monitors/${monitor.id}`, { exclude: [] });
  if (summary.toFix !== (pages * LINKS_A_PAGE) / 10) throw new Error(`${host} has ${summary.toFix} links to fix.`);
  const days = Array.from({ length: 30 }, (_, day) => [day + 1, { dead: day, working: 500 }]);
  await seedTrend(service, monitor, Object.fromEntries(days));
  return monitor.id;
}
