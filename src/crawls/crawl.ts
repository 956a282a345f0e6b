import { type Check, callerOf, type Terms } from "../checks/check.ts";
import type { Env } from "../platform/env.ts";
import type { Errand } from "../probe/gate.ts";
import { mayCrawl } from "../proofs/proven.ts";
import { isSameSite } from "../rules/address/site.ts";
import { CRAWL } from "../rules/limits.ts";

/** What each of a crawl's errands needs to know of it. Its lane is the check's id. */
export interface CrawlErrand extends Errand {
  start: string;
  terms: Pick<Required<Terms>, "depth" | "exclude" | "maxPages">;
}

export function crawlErrand(check: Check, proven: string[], own: Pick<Errand, "kind" | "key" | "url">): CrawlErrand {
  const { depth, exclude, maxPages = CRAWL.defaultPages } = check.terms;
  return { ...own, caller: callerOf(check, proven), start: check.target ?? "", terms: { depth, exclude, maxPages } };
}

/** A proof may cover many hosts, and a crawl still keeps to the one that it started on. */
export function isWithinCrawl(env: Env, start: string, proven: string[], url: string): boolean {
  return isSameSite(url, start) && mayCrawl(env, proven, url);
}
