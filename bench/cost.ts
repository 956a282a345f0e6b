import { DAY_MS } from "../src/rules/limits.ts";
import { startService } from "../test/support/service.ts";
import { addLinkWeb, SHAPES } from "./link-web.ts";
import { round, runCheck } from "./stopwatch.ts";

/** Cloudflare's list prices, in dollars for a million. An object is billed as 128 MB, at $12.50 a million GB-seconds. */
const PRICES = {
  d1RowsWritten: 1,
  d1RowsRead: 0.001,
  objectRowsWritten: 1,
  objectRequests: 0.15,
  objectMs: (12.5 * 0.128) / 1000,
  queueOperations: 0.4,
};

type Meter = Record<keyof typeof PRICES, number>;

/** What Cloudflare would bill for `references`, and then for deleting it all a month later. */
export async function measureCost(seed: number): Promise<object> {
  const service = await startService();
  const { pages, links } = addLinkWeb(service.web, SHAPES.references, seed);
  const customer = await service.customer();
  const start: Meter = await service.meter();
  await runCheck(customer, { page: pages[0]?.url });
  const checked: Meter = await service.meter();
  await service.skip(31 * DAY_MS);
  await service.cron();
  const expired: Meter = await service.meter();
  await service.stop();

  const rows = (Object.keys(PRICES) as (keyof Meter)[]).map((item) => ({
    item,
    perLink: (checked[item] - start[item]) / links,
    dollarsPerMillion: ((checked[item] - start[item]) / links) * PRICES[item],
    withExpiry: ((expired[item] - start[item]) / links) * PRICES[item],
  }));
  const sum = (column: "dollarsPerMillion" | "withExpiry"): number =>
    round(
      rows.reduce((total, row) => total + row[column], 0),
      2,
    );
  return [
    ...rows.map(({ item, ...figures }) => ({
      item,
      ...Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, round(value, 2)])),
    })),
    { item: "total", dollarsPerMillion: sum("dollarsPerMillion"), withExpiry: sum("withExpiry") },
  ];
}
