import { findRunningCheck } from "../checks/check.ts";
import { concludeChecks } from "../checks/conclude.ts";
import { failCheck } from "../checks/end.ts";
import { settled } from "../checks/record.ts";
import { failUnreadable } from "../checks/start-page.ts";
import { finishTask, isTaskOpen } from "../checks/tasks.ts";
import type { ErrandContext } from "../jobs.ts";
import type { Errand } from "../probe/gate.ts";
import { parseAddress } from "../rules/address/address.ts";
import { isSuccess, readingOf } from "../rules/verdict/answer.ts";
import { toResult } from "../rules/verdict/result.ts";
import { type CrawlErrand, crawlErrand } from "./crawl.ts";
import { Crawler } from "./crawler.ts";
import { openCrawl } from "./pages.ts";
import { robotsFor } from "./robots.ts";
import { addSitemaps } from "./sitemaps.ts";

/** Checks the links to one of the site's own addresses. */
export interface OwnLinksErrand extends CrawlErrand {
  /** They differ in their fragments at most. */
  links: string[];
}

/** Reads robots.txt and the start page, and sets the sitemaps going. */
export async function startCrawl(task: Errand, context: ErrandContext): Promise<void> {
  const { env } = context;
  const [check, isOpen] = await Promise.all([findRunningCheck(env.DB, task.caller.lane), isTaskOpen(env.DB, task)]);
  if (!check || !isOpen) return;
  const errand = crawlErrand(check, task.caller.proven, task);
  const start = parseAddress(task.url)?.href ?? task.url;
  const { fault } = await robotsFor(context, check.id, start);
  if (fault !== null) return failCheck(env, check.id, fault);

  await openCrawl(env.DB, check.id).run();
  const crawler = new Crawler(errand, context);
  const answer = await crawler.visit(start);
  const { finalUrl, outcome } = answer;
  if (outcome.kind === "reply" && isSuccess(outcome.status) && !crawler.isWithin(finalUrl)) {
    const error = `The start page redirects to ${finalUrl}, outside this site. Prove that host, and start there.`;
    return failCheck(env, check.id, error);
  }
  if (await failUnreadable(env, check, answer)) return;

  const { sitemaps } = await robotsFor(context, check.id, finalUrl);
  const listedIn = new URL("/robots.txt", finalUrl).href;
  await (sitemaps.length > 0
    ? addSitemaps(env, errand, sitemaps, { listedIn, nesting: 0 })
    : addSitemaps(env, errand, [new URL("/sitemap.xml", finalUrl).href], { listedIn: null, nesting: 0 }));
  await env.DB.batch([
    env.DB.prepare("UPDATE checks SET final_url = ? WHERE id = ?").bind(finalUrl, check.id),
    finishTask(env.DB, task),
  ]);
  await concludeChecks(env, [check.id]);
}

export async function checkOwnLinks(errand: OwnLinksErrand, context: ErrandContext): Promise<void> {
  const answer = await new Crawler(errand, context).visit(errand.url);
  const facts = readingOf(answer);
  // Fragments come free with a crawl. Judging a page by its wording has to be asked for.
  const page = facts && { ...facts, deadSign: errand.terms.depth === "content" ? facts.deadSign : null };
  for (const url of errand.links)
    context.report(settled(errand.caller.lane, url, toResult(url, answer, page, Date.now())));
}
