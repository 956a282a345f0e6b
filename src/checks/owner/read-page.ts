import { lookUp } from "../../probe/dns.ts";
import type { PageReading } from "../../probe/readers.ts";
import { type PagePlan, visitPage } from "../../probe/visit-page.ts";
import { domainOf, hostOf, isSecure, withoutFragment } from "../../rules/address/address.ts";
import { isExcluded } from "../../rules/address/excludes.ts";
import type { FoundLink } from "../../rules/extraction/found-link.ts";
import { type Answer, readingOf } from "../../rules/verdict/answer.ts";
import { describeResult, type Result, toResult, verdictOf } from "../../rules/verdict/result.ts";
import { lacksHttps } from "../../rules/verdict/verdict.ts";
import { CheckFailure, type CheckPlugin } from "./plugin.ts";
import type { CheckRun } from "./run.ts";

export function pagePlugin(run: CheckRun): CheckPlugin | null {
  const { kind, target } = run.check;
  if (kind !== "page" || target === null) return null;
  return { readTarget: async () => addCheckedPage(run, await visitTarget(run, target)) };
}

/** Reads a page check's page. One that was typed with no scheme is tried over http where https is not there. */
export async function visitTarget(run: CheckRun, target: string, plan?: PagePlan): Promise<Answer<PageReading>> {
  const secure = await visitPage(run.ask, target, plan);
  if (!run.check.terms.mayTryHttp || !isSecure(target) || !lacksHttps(secure)) return secure;
  const plain = await visitPage(run.ask, target.replace(/^https:/, "http:"), plan);
  return lacksHttps(plain) ? secure : plain;
}

/** Adds the links of a page check's page, or those of them that `choose` picks. */
export async function addCheckedPage(
  run: CheckRun,
  answer: Answer<PageReading>,
  choose: (links: FoundLink[], known: Map<string, Result>) => FoundLink[] = (links) => links,
): Promise<void> {
  const reading = await requireReadable(run, answer);
  const url = withoutFragment(answer.finalUrl);
  // The page has just been read, so links into it need no request.
  const direct = { ...answer, redirects: [], finalUrl: url };
  const own = reading.links.filter(
    (link) => withoutFragment(link.url) === url && !isExcluded(link.url, run.check.terms.exclude),
  );
  const known = new Map<string, Result>(
    own.map((link) => [link.url, toResult(link.url, direct, { ...reading, deadSign: null }, Date.now())]),
  );

  const links = choose(reading.links, known);
  const leftOut = reading.links.length - links.length;
  run.change({ finalUrl: answer.finalUrl, leftOut });
  run.noteCut(reading.cutShort);
  await run.addPage({ url, isWhole: reading.cutShort === null && leftOut === 0, links }, { known });
}

/**
 * Fails a check whose target cannot be read. The target becomes the check's one link, so that its verdict and advice
 * show where any other's would.
 */
export async function requireReadable<Reading>(run: CheckRun, answer: Answer<Reading>): Promise<Reading> {
  const url = run.check.target ?? answer.finalUrl;
  const result = toResult(url, answer, null, Date.now());
  const hasAnswered = verdictOf(result) === "ok";
  const reading = readingOf(answer);
  if (hasAnswered && reading !== null) return reading;
  await run.addLinks([{ url }], new Map([[url, result]]));
  const cause = hasAnswered ? "It is not an HTML page, so it has no links to check." : describeResult(result);
  const hint = result.reason === "no-such-host" && answer.redirects.length === 0 ? await suggestWww(run, url) : "";
  throw new CheckFailure(`The page could not be read. ${cause}${hint}`, hasAnswered ? null : result.reason);
}

/** Some domains have an address only under `www`. DNS tells, with no request to the site. */
async function suggestWww({ env }: CheckRun, url: string): Promise<string> {
  const host = hostOf(url);
  const lookup = host === domainOf(host) ? await lookUp(env, `www.${host}`, "A") : null;
  return lookup?.state === "answered" && lookup.records.length > 0 ? ` Did you mean www.${host}?` : "";
}
