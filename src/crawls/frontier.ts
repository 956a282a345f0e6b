import type { Check } from "../checks/check.ts";
import type { Env } from "../platform/env.ts";
import { mayCrawl } from "../proofs/proven.ts";
import { parseAddress } from "../rules/address/address.ts";
import { groupBy } from "../rules/groups.ts";
import { crawlErrand, isWithinCrawl } from "./crawl.ts";
import type { OwnLinksErrand } from "./errands.ts";
import { failUnproven } from "./lifecycle.ts";

/** Makes errands of the links that a crawl follows itself. The `outside` ones are checked like any others. */
export async function planCrawling(
  env: Env,
  check: Check,
  proven: string[],
  urls: string[],
): Promise<{ errands: OwnLinksErrand[]; outside: string[] }> {
  const start = check.kind === "site" ? check.target : null;
  if (start === null) return { errands: [], outside: urls };
  if (!mayCrawl(env, proven, start)) {
    await failUnproven(env, check.id, start);
    return { errands: [], outside: [] };
  }
  const bySide = groupBy(urls, (url) => (isWithinCrawl(env, start, proven, url) ? "own" : "outside"));
  const errands = [...groupBy(bySide.get("own") ?? [], (url) => parseAddress(url)?.href ?? url)].map(
    ([url, links]) => ({ ...crawlErrand(check, proven, { kind: "own-links", key: links.join(" "), url }), links }),
  );
  return { errands, outside: bySide.get("outside") ?? [] };
}
