import type { ErrandContext } from "../jobs.ts";
import type { Ask, Errand } from "../probe/gate.ts";
import type { PageReading } from "../probe/readers.ts";
import { visit, visitStatus } from "../probe/visit.ts";
import { fragmentOf } from "../rules/address/address.ts";
import { isExcluded } from "../rules/address/excludes.ts";
import { isOwnMachine } from "../rules/address/guard.ts";
import { type Answer, type Refusal, readingOf, refusal } from "../rules/verdict/answer.ts";
import { addressesOf, type Depth, toResult } from "../rules/verdict/result.ts";
import { keepFor } from "./answers.ts";
import { type Check, callerOf } from "./check.ts";
import { settled } from "./record.ts";

/** Checks the links to one address. */
export interface LinkErrand extends Errand {
  kind: "link";
  /** They differ in their fragments at most. */
  links: string[];
  depth: Depth;
  exclude: string[];
}

export function linkErrand(check: Check, proven: string[], url: string, links: string[]): LinkErrand {
  const { depth, exclude } = check.terms;
  return { kind: "link", key: links.join(" "), url, caller: callerOf(check, proven), links, depth, exclude };
}

export async function checkLinks(errand: LinkErrand, { env, ask, report }: ErrandContext): Promise<void> {
  const { caller, depth, links } = errand;
  const answer = await visitAtDepth(ask, errand);
  for (const url of links) {
    const result = toResult(url, answer, readingOf(answer), Date.now());
    const isLocal = addressesOf(url, result).some((one) => URL.canParse(one) && isOwnMachine(one, env.OWN_HOSTS ?? []));
    report(settled(caller.lane, url, result, isLocal ? undefined : keepFor(url, result, depth, caller.account)));
  }
}

/** An excluded address is not requested, also when a redirect leads there. */
export function refuseExcluded(exclude: string[]): (url: string) => Refusal | null {
  return (url) => (isExcluded(url, exclude) ? refusal({ reason: "excluded" }) : null);
}

function visitAtDepth(ask: Ask, { url, links, depth, exclude }: LinkErrand): Promise<Answer<PageReading>> {
  const atHop = refuseExcluded(exclude);
  if (depth === "status") return visitStatus(ask, url, { read: "nothing", atHop });
  const fragments = links.map(fragmentOf).filter((fragment) => fragment.length > 1);
  return visit(ask, url, { read: fragments.length > 0 ? "anchors" : "signs", fragments, atHop });
}
