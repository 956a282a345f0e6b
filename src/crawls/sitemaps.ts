import { type NewLink, noteCut } from "../checks/add-links.ts";
import { concludeChecks } from "../checks/conclude.ts";
import { addTasks, finishTask, isTaskOpen } from "../checks/tasks.ts";
import { type ErrandContext, sendErrands } from "../jobs.ts";
import type { Env } from "../platform/env.ts";
import { visit } from "../probe/visit.ts";
import { parseAddress } from "../rules/address/address.ts";
import { findAddressFault } from "../rules/address/guard.ts";
import { isSameSite } from "../rules/address/site.ts";
import { readingOf } from "../rules/verdict/answer.ts";
import type { CrawlErrand } from "./crawl.ts";
import { Crawler } from "./crawler.ts";
import { addFoundLinks } from "./found-links.ts";
import { isCrawlFull } from "./pages.ts";

/** In one robots.txt or index. */
const MOST_SITEMAPS = 200;
/** The protocol has no index within an index, but sites do. This also ends an index that lists itself. */
const DEEPEST_NESTING = 2;

interface Listing {
  /** Null for /sitemap.xml when nothing lists it, so that its absence is no fault. */
  listedIn: string | null;
  nesting: number;
}

interface SitemapErrand extends CrawlErrand, Listing {}

export async function addSitemaps(env: Env, crawl: CrawlErrand, urls: string[], listing: Listing): Promise<void> {
  const usable = [...new Set(urls)].filter((url) => !findAddressFault(url, env.OWN_HOSTS ?? []));
  if (usable.length === 0) return;
  const errands = usable
    .slice(0, MOST_SITEMAPS)
    .map((url): SitemapErrand => ({ ...crawl, ...listing, kind: "sitemap", key: `sitemap ${url}`, url }));
  const { lane } = crawl.caller;
  await env.DB.batch([
    addTasks(env.DB, lane, errands),
    noteCut(env.DB, lane, usable.length > MOST_SITEMAPS ? "sitemap-size" : null),
  ]);
  await sendErrands(env, errands);
}

export async function readListedSitemap(errand: SitemapErrand, context: ErrandContext): Promise<void> {
  const { env, ask } = context;
  const { url, listedIn, nesting, caller, terms } = errand;
  if (!(await isTaskOpen(env.DB, errand))) return;
  const crawler = new Crawler(errand, context);
  const answer = await visit(ask, url, { read: "sitemap", atHop: (hop) => crawler.termsFor(hop) });
  const sitemap = readingOf(answer);

  if (sitemap && nesting < DEEPEST_NESTING) {
    const children = sitemap.sitemaps.filter(
      (child) => child !== url && (crawler.isWithin(child) || isSameSite(child, url)),
    );
    await addSitemaps(env, errand, children, { listedIn: url, nesting: nesting + 1 });
  }
  const pages = [...new Set(sitemap?.pages.flatMap((page) => parseAddress(page)?.href ?? []))].filter((page) =>
    crawler.isWithin(page),
  );
  // Pages that the crawl has no place for are left out, not listed one by one as skipped. A place can serve twice.
  const room = (await isCrawlFull(env.DB, caller.lane)) ? 0 : 2 * terms.maxPages;
  const links = pages.slice(0, room).map((page) => listed(page, url));
  // One that is listed and cannot be read is checked like any link, so that the report shows it.
  if (!sitemap && listedIn !== null) links.push(listed(url, listedIn));
  const sizeCut = sitemap?.cutShort ? "sitemap-size" : null;
  const cut = pages.length > room ? "max-pages" : sizeCut;
  await addFoundLinks(env, errand, links, [noteCut(env.DB, caller.lane, cut), finishTask(env.DB, errand)]);
  await concludeChecks(env, [caller.lane]);
}

function listed(url: string, page: string): NewLink {
  return { url, sources: [{ page, line: 0, element: "sitemap", label: "" }], sourceCount: 1 };
}
