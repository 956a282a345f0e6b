import { settle, watch } from "../test/support/monitors.ts";
import { startService } from "../test/support/service.ts";
import { ownSite } from "../test/support/sites.ts";
import { html, status } from "../test/support/web.ts";

const PAGES = 500;
const MENU_LINKS = 40;
const PAGE_BYTES = 40_000;

/** What a monitor's second crawl of an unchanged site costs the site and us, beside its first. */
export async function measureRecrawl(): Promise<Record<string, Record<string, number>>> {
  const pathOf = (index: number): string =>
    index % PAGES === 0 ? "/" : `/guide/topic-${(index % PAGES).toString(36)}x`;
  const link = (index: number): string => `<a href="${pathOf(index)}">Topic ${index % PAGES}</a>\n`;
  const menu = Array.from({ length: MENU_LINKS }, (_, index) => link(index)).join("");
  const sent = { bodyBytes: 0, whole: 0, unchanged: 0 };
  const routes = Array.from({ length: PAGES }, (_, index) => {
    const own = [1, 2, 3, 4, 5].map((step) => link(5 * index + step)).join("");
    const page = html(`<nav>${menu}</nav><p>${"Tide tables. ".repeat(PAGE_BYTES / 13)}</p>${own}`);
    const etag = `"${index}"`;
    const route = ({ headers }) => {
      const isUnchanged = headers["if-none-match"] === etag;
      sent[isUnchanged ? "unchanged" : "whole"]++;
      sent.bodyBytes += isUnchanged ? 0 : (page.body?.length ?? 0);
      return isUnchanged ? status(304) : { ...page, headers: { ...page.headers, etag } };
    };
    return [pathOf(index), route];
  });
  using site = await ownSite(Object.fromEntries(routes));
  const service = await startService({ ownHosts: ["127.0.0.1"] });
  try {
    const customer = await service.customer();
    const measure = async (start: () => Promise<unknown>): Promise<Record<string, number>> => {
      Object.assign(sent, { bodyBytes: 0, whole: 0, unchanged: 0 });
      const before = await service.meter();
      await start();
      await settle(service);
      const after = await service.meter();
      const rows = ["objectRowsWritten", "objectRowsRead", "d1RowsWritten"].map((name) => [
        name,
        after[name] - before[name],
      ]);
      return { ...sent, ...Object.fromEntries(rows) };
    };
    let path = "";
    const first = await measure(async () => {
      ({ path } = await watch(customer, { site: site.url() }));
    });
    return { first, second: await measure(() => customer.must("POST", `${path}/run`)) };
  } finally {
    await service.stop();
  }
}
