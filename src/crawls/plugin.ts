import { failCheck, listRunningChecks } from "../checks/end.ts";
import { CheckFailure, type CheckPlugin } from "../checks/owner/plugin.ts";
import { requireReadable } from "../checks/owner/read-page.ts";
import type { CheckRun } from "../checks/owner/run.ts";
import type { Env } from "../platform/env.ts";
import { mayCrawl, provenScopes } from "../proofs/proven.ts";
import { hostOf, parseAddress } from "../rules/address/address.ts";
import { isSameSite } from "../rules/address/site.ts";
import { isSuccess, readingOf } from "../rules/verdict/answer.ts";
import { type Result, toResult } from "../rules/verdict/result.ts";
import { Crawler } from "./crawler.ts";
import { PageOrder } from "./page-order.ts";
import { readSitemaps } from "./sitemaps.ts";

export function crawlPlugin(run: CheckRun): CheckPlugin | null {
  const { kind, target } = run.check;
  if (kind !== "site" || target === null) return null;
  const crawler = new Crawler(run, parseAddress(target)?.href ?? target);
  const order = new PageOrder();
  return {
    readTarget: () => readStart(crawler),
    afterVerdicts: async () => crawler.budget.notePagesLeft(),
    visitor: {
      // Without its proof, the site's links must fail the crawl, and not be asked like anybody's.
      takes: (url) => (isProven(crawler) ? crawler.isWithin(url) : isSameSite(url, crawler.start)),
      turnOf: (address) => order.turnOf(address),
      visit: (address, links) => visitOwnLinks(crawler, address, links),
    },
  };
}

/** Fails the accounts' running crawls that no proof covers any more. */
export async function stopUnprovenCrawls(env: Env, accountIds: string[], now: number): Promise<void> {
  for (const { id, accountId, kind, target } of await listRunningChecks(env.DB, accountIds)) {
    if (kind !== "site" || target === null) continue;
    if (!mayCrawl(env, await provenScopes(env.DB, accountId, now), target)) await failCheck(env, id, lapsed(target));
  }
}

/** Reads robots.txt, the start page and the sitemaps. */
async function readStart(crawler: Crawler): Promise<void> {
  const { run, start } = crawler;
  requireProof(crawler);
  await requireRobots(crawler, start);

  const answer = await crawler.visit(start);
  const { finalUrl, outcome } = answer;
  if (outcome.kind === "reply" && isSuccess(outcome.status) && !crawler.isWithin(finalUrl)) {
    throw new CheckFailure(
      `The start page redirects to ${finalUrl}, outside this site. Prove that host, and start there.`,
    );
  }
  await requireReadable(run, answer);
  run.change({ finalUrl });
  await readSitemaps(crawler, finalUrl);
}

async function visitOwnLinks(crawler: Crawler, address: string, links: string[]): Promise<Map<string, Result>> {
  requireProof(crawler);
  // It is read again after a restart. Skipping all that is left would let the crawl pass for a whole one.
  await requireRobots(crawler, crawler.run.check.finalUrl ?? crawler.start);
  const answer = await crawler.visit(address);
  const facts = readingOf(answer);
  // Fragments come free with a crawl. Judging a page by its wording has to be asked for.
  const page = facts && { ...facts, deadSign: crawler.run.check.terms.depth === "content" ? facts.deadSign : null };
  return new Map(links.map((url) => [url, toResult(url, answer, page, Date.now())]));
}

function isProven(crawler: Crawler): boolean {
  return mayCrawl(crawler.run.env, crawler.run.proven, crawler.start);
}

function requireProof(crawler: Crawler): void {
  if (!isProven(crawler)) throw new CheckFailure(lapsed(crawler.start));
}

async function requireRobots(crawler: Crawler, url: string): Promise<void> {
  const { fault } = await crawler.robots.of(url);
  if (fault !== null) throw new CheckFailure(fault.message, fault.reason);
}

function lapsed(target: string): string {
  return `The crawl was stopped, because the proof for ${hostOf(target)} has lapsed.`;
}
