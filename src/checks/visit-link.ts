import type { Env } from "../platform/env.ts";
import type { Ask } from "../probe/gate.ts";
import { lookUp } from "../probe/look-up.ts";
import type { PageReading } from "../probe/readers.ts";
import { visit, visitStatus } from "../probe/visit.ts";
import { fragmentOf } from "../rules/address/address.ts";
import { isExcluded } from "../rules/address/excludes.ts";
import { kindOfFile } from "../rules/address/site.ts";
import { documentKind } from "../rules/extraction/read-document.ts";
import { needsPage } from "../rules/look-ups/apis.ts";
import { type Answer, type Refusal, readingOf, refusal } from "../rules/verdict/answer.ts";
import { addressesOf, type Result, toResult, verdictOf } from "../rules/verdict/result.ts";
import { judge } from "../rules/verdict/verdict.ts";
import type { NewLink, Terms } from "./check.ts";

const EMBEDDING = ["img", "source", "script", "video", "audio", "track", "style"];

/** The results of the links to one address, if its site's API confirms them all. Otherwise they have to be visited. */
export async function lookUpLinks(
  ask: Ask,
  env: Env,
  address: string,
  links: string[],
  { depth, exclude }: Pick<Terms, "depth" | "exclude">,
): Promise<Map<string, Result> | null> {
  if (isExcluded(address, exclude) || (depth === "content" && needsPage(address, links.map(fragmentOf)))) return null;
  const result = await lookUp(ask, env, address);
  if (!result || addressesOf(address, result).some((url) => isExcluded(url, exclude))) return null;
  return new Map(links.map((url) => [url, result]));
}

/** The results of the links to one address, which differ in their fragments at most. */
export async function visitLinks(
  ask: Ask,
  address: string,
  links: string[],
  { depth, exclude, isEmbedded = false }: Pick<Terms, "depth" | "exclude"> & { isEmbedded?: boolean },
): Promise<Map<string, Result>> {
  const atHop = refuseExcluded(exclude);
  const fragments = links.map(fragmentOf).filter((fragment) => fragment.length > 1);
  const isFile = isEmbedded || kindOfFile(address) !== "page";
  let answer: Answer<PageReading> | null =
    depth === "status" || isFile ? await visitStatus(ask, address, { read: "nothing", atHop }) : null;
  // What answers for a file with a page may be an error page in disguise.
  if (answer === null || (depth === "content" && isLivePage(answer))) {
    const read = fragments.length > 0 ? "anchors" : "signs";
    answer = await visit(ask, address, { read, fragments, atHop, isFollowUp: answer !== null });
  }
  const page = readingOf(answer);
  return new Map(links.map((url) => [url, toResult(url, answer, page, Date.now())]));
}

/** Whether every place of a link loads it into the page, as an image or a script, where no reader follows it. */
export function isEmbedded({ sources = [] }: NewLink): boolean {
  return sources.length > 0 && sources.every(({ element }) => EMBEDDING.includes(element));
}

export function isLivePage(answer: Answer): boolean {
  const { outcome } = answer;
  if (outcome.kind !== "reply" || verdictOf(judge(answer)) !== "ok") return false;
  return Boolean(outcome.contentType) && documentKind(outcome.contentType) === "html";
}

/** An excluded address is not requested, also when a redirect leads there. */
export function refuseExcluded(exclude: string[]): (url: string) => Refusal | null {
  return (url) => (isExcluded(url, exclude) ? refusal({ reason: "excluded" }) : null);
}
