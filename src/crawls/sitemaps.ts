import { eq } from "drizzle-orm";
import type { NewLink } from "../checks/check.ts";
import { visit } from "../probe/visit.ts";
import { parseAddress } from "../rules/address/address.ts";
import { findAddressFault } from "../rules/address/guard.ts";
import { isSameSite } from "../rules/address/site.ts";
import { readingOf } from "../rules/verdict/answer.ts";
import { verdictOf } from "../rules/verdict/result.ts";
import { judge } from "../rules/verdict/verdict.ts";
import type { Crawler } from "./crawler.ts";
import { sitemaps } from "./schema.ts";

/** In one robots.txt or index. */
const MOST_SITEMAPS = 200;
/** The protocol has no index within an index, but sites do. */
const DEEPEST_NESTING = 2;

type Sitemap = typeof sitemaps.$inferSelect;

/** Reads the sitemaps that robots.txt names, or else /sitemap.xml, one at a time, and adds the pages that they list. */
export async function readSitemaps(crawler: Crawler, siteUrl: string): Promise<void> {
  const robots = await crawler.robots.of(siteUrl);
  const named = robots.sitemaps.map((url) => crawler.run.published?.toLocal(url, siteUrl) ?? url);
  if (named.length > 0) addSitemaps(crawler, named, { listedIn: new URL("/robots.txt", siteUrl).href, nesting: 0 });
  else addSitemaps(crawler, [new URL("/sitemap.xml", siteUrl).href], { listedIn: null, nesting: 0 });

  const unread = crawler.db
    .select()
    .from(sitemaps)
    .where(eq(sitemaps.isRead, false))
    .orderBy(sitemaps.position)
    .limit(1);
  for (let sitemap = unread.get(); sitemap; sitemap = unread.get()) {
    await readSitemap(crawler, sitemap);
    crawler.db.update(sitemaps).set({ isRead: true }).where(eq(sitemaps.position, sitemap.position)).run();
  }
}

function addSitemaps({ run, db }: Crawler, urls: string[], listing: Pick<Sitemap, "listedIn" | "nesting">): void {
  const usable = [...new Set(urls)].filter((url) => !findAddressFault(url, run.env.OWN_HOSTS ?? []));
  if (usable.length > MOST_SITEMAPS) run.noteCut("sitemap-size");
  for (const url of usable.slice(0, MOST_SITEMAPS)) {
    db.insert(sitemaps)
      .values({ url, ...listing })
      .onConflictDoNothing()
      .run();
  }
}

async function readSitemap(crawler: Crawler, { url, listedIn, nesting }: Sitemap): Promise<void> {
  const { run, budget } = crawler;
  // Ahead of the waiting pages, or each of a site's sitemaps would wait behind hundreds of them.
  const plan = { read: "sitemap", isFollowUp: true, atHop: (hop: string) => crawler.termsFor(hop) } as const;
  const answer = await visit(run.ask, url, plan);
  const sitemap = readingOf(answer);
  if (!sitemap) {
    const { reason } = judge(answer);
    const mayComeBack = verdictOf({ reason }) === "unknown" || reason === "server-error" || reason === "rate-limited";
    // One that is listed is checked like any link, so that the report shows it.
    const links = listedIn === null ? [] : [listed(url, listedIn)];
    return mayComeBack || links.length > 0 ? run.addPage({ url, isWhole: !mayComeBack, links }) : undefined;
  }

  if (nesting < DEEPEST_NESTING) {
    const children = sitemap.sitemaps.filter((child) => crawler.isWithin(child) || isSameSite(child, url));
    addSitemaps(crawler, children, { listedIn: url, nesting: nesting + 1 });
  }
  const pages = [...new Set(sitemap.pages.flatMap((page) => parseAddress(page)?.href ?? []))].filter((page) =>
    crawler.isWithin(page),
  );
  // Pages beyond the crawl's limit are left out, not listed one by one as skipped. Dead ones do not count against it.
  const room = run.check.cutShort === "max-pages" ? 0 : 2 * budget.maxPages;
  const cut = pages.length > room ? "max-pages" : sitemap.cutShort ? "sitemap-size" : null;
  run.noteCut(cut);
  await run.addPage({ url, isWhole: cut === null, links: pages.slice(0, room).map((page) => listed(page, url)) });
}

function listed(url: string, page: string): NewLink {
  return { url, sources: [{ page, line: 0, element: "sitemap", label: "" }], sourceCount: 1 };
}
