import type { Ask } from "../probe/gate.ts";
import type { PageReading } from "../probe/readers.ts";
import { visit, visitStatus } from "../probe/visit.ts";
import { fragmentOf } from "../rules/address/address.ts";
import { isExcluded } from "../rules/address/excludes.ts";
import { type Answer, type Refusal, readingOf, refusal } from "../rules/verdict/answer.ts";
import { type Result, toResult } from "../rules/verdict/result.ts";
import type { Terms } from "./check.ts";

/** The results of the links to one address, which differ in their fragments at most. */
export async function visitLinks(
  ask: Ask,
  address: string,
  links: string[],
  terms: Terms,
): Promise<Map<string, Result>> {
  const answer = await visitAtDepth(ask, address, links, terms);
  return new Map(links.map((url) => [url, toResult(url, answer, readingOf(answer), Date.now())]));
}

/** An excluded address is not requested, also when a redirect leads there. */
export function refuseExcluded(exclude: string[]): (url: string) => Refusal | null {
  return (url) => (isExcluded(url, exclude) ? refusal({ reason: "excluded" }) : null);
}

function visitAtDepth(ask: Ask, url: string, links: string[], { depth, exclude }: Terms): Promise<Answer<PageReading>> {
  const atHop = refuseExcluded(exclude);
  if (depth === "status") return visitStatus(ask, url, { read: "nothing", atHop });
  const fragments = links.map(fragmentOf).filter((fragment) => fragment.length > 1);
  return visit(ask, url, { read: fragments.length > 0 ? "anchors" : "signs", fragments, atHop });
}
