import type { Check } from "../checks/check.ts";
import type { Env } from "../env.ts";
import type { Errand } from "../probe/gate.ts";
import { parseAddress } from "../rules/address.ts";
import { groupBy } from "../rules/groups.ts";
import type { Result } from "../rules/result.ts";
import { crawlErrand, isWithinCrawl } from "./crawl/crawl.ts";
import type { OwnLinksErrand } from "./crawl/errands.ts";
import { failUnproven } from "./crawl/lifecycle.ts";
import { mayCrawl } from "./proven.ts";

/** Picks out the links that a crawl follows itself, and makes their errands. */
export async function planCrawling(
  env: Env,
  check: Check,
  proven: string[],
  urls: string[],
): Promise<{ urls: Set<string>; results: Map<string, Result>; errands: Errand[] }> {
  const start = check.kind === "site" ? check.target : null;
  if (start === null) return { urls: new Set(), results: new Map(), errands: [] };
  if (!mayCrawl(env, proven, start)) {
    await failUnproven(env, check.id, start);
    return { urls: new Set(urls), results: new Map(), errands: [] };
  }
  const own = urls.filter((url) => isWithinCrawl(env, start, proven, url));
  const errands = [...groupBy(own, (url) => parseAddress(url)?.href ?? url)].map(
    ([url, links]): OwnLinksErrand => ({
      ...crawlErrand(check, proven, { kind: "own-links", key: links.join(" "), url }),
      links,
    }),
  );
  return { urls: new Set(own), results: new Map(), errands };
}
