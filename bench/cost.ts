import { DAY_MS } from "../src/rules/limits.ts";
import { type Client, until } from "../test/support/client.ts";
import { type Service, startService } from "../test/support/service.ts";
import { linksTo, Web } from "../test/support/web.ts";
import { addLinkWeb, SHAPES } from "./link-web.ts";
import { round } from "./stopwatch.ts";

/** Cloudflare's list prices, in dollars for a million. An object is billed as 128 MB, at $12.50 a million GB-seconds. */
const PRICES = {
  d1RowsWritten: 1,
  d1RowsRead: 0.001,
  objectRowsWritten: 1,
  objectRowsRead: 0.001,
  objectRequests: 0.15,
  objectMs: (12.5 * 0.128) / 1000,
  queueOperations: 0.4,
};

type Meter = Record<keyof typeof PRICES, number>;
const ITEMS = Object.keys(PRICES) as (keyof Meter)[];

/** Starts what is to be measured, and says how many links it has. */
type Workload = (service: Service, customer: Client) => Promise<{ request: object; links: number }>;

/** What Cloudflare would bill for a million links of each workload, over their whole life. */
export async function measureCost(seed: number): Promise<object> {
  const references =
    (depth: string): Workload =>
    async ({ web }) => {
      const { pages, links } = addLinkWeb(web, SHAPES.references, seed);
      return { request: { page: pages[0]?.url, depth }, links };
    };
  const workloads: Record<string, Workload> = {
    "references, depth status": references("status"),
    "references, depth content": references("content"),
    "one link": async ({ web }) => ({ request: { urls: [web.site().url()] }, links: 1 }),
  };
  const rows: Record<string, object> = {};
  // One at a time, since an object that waits for the processor would be billed for the wait.
  for (const [name, workload] of Object.entries(workloads)) {
    const { used, links, bytes } = await meterLife(workload);
    const dollars = ITEMS.map((item) => [item, (used[item] / links) * PRICES[item]] as const);
    const total = dollars.reduce((sum, [, amount]) => sum + amount, 0);
    const figures = [...dollars, ["total", total] as const].map(([item, amount]) => [item, round(amount, 2)]);
    rows[name] = { ...Object.fromEntries(figures), bytesALink: Math.round(bytes / links) };
  }
  return rows;
}

/** The rows that a crawl of 500 pages writes, with and without a menu of 80 links on each. */
export async function measureCrawlRows(): Promise<object> {
  const rows: Record<string, object> = {};
  for (const menuLinks of [0, 80]) {
    const path = (n: number): string =>
      n === 0 ? "/" : `/${n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)] ?? "")}`;
    const menu = Array.from({ length: menuLinks }, (_, n) => path(n));
    const pages = Array.from({ length: 500 }, (_, n) => {
      const children = [2 * n + 1, 2 * n + 2].filter((child) => child < 500).map(path);
      return [path(n), linksTo(...menu, ...children)] as const;
    });
    // As the user's own server, so that it is not paced.
    const own = await Web.start();
    own.site(Object.fromEntries(pages), { host: "127.0.0.1" });
    const workload: Workload = async () => ({ request: { site: `http://${own.address}/` }, links: 500 });
    const { used } = await meterLife(workload, { ownHosts: [own.address] });
    own.stop();
    rows[`a menu of ${menuLinks}`] = { rowsWritten: used.d1RowsWritten + used.objectRowsWritten };
  }
  return rows;
}

/** Meters one check from its start to its deletion a month later. */
async function meterLife(
  workload: Workload,
  options?: Parameters<typeof startService>[0],
): Promise<{ used: Meter; links: number; bytes: number }> {
  const service = await startService(options);
  const customer = await service.customer();
  const { request, links } = await workload(service, customer);
  const [before, idle]: Meter[] = [await service.meter(), await service.cron().then(service.meter)];
  const { id } = await customer.ended(await customer.start(request));
  await until(async () => (await service.sql("SELECT 1 FROM checks WHERE is_followed_up")).length > 0);
  const bytes = await service.object("CHECKS", id).size();
  await service.skip(31 * DAY_MS);
  await service.cron();
  const after: Meter = await service.meter();
  await service.stop();
  // Cron runs whether or not there are checks.
  const used = ITEMS.map((item) => [item, after[item] - 2 * (idle?.[item] ?? 0) + (before?.[item] ?? 0)]);
  return { used: Object.fromEntries(used), links, bytes };
}
