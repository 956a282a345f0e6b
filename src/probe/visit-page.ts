import { hostOf, withoutWww } from "../rules/address/address.ts";
import { LIMITS } from "../rules/limits.ts";
import { type Answer, readingOf } from "../rules/verdict/answer.ts";
import { verdictOf } from "../rules/verdict/result.ts";
import { judge } from "../rules/verdict/verdict.ts";
import type { Ask } from "./gate.ts";
import type { PageReading } from "./readers.ts";
import { type VisitPlan, visit } from "./visit.ts";

const MOST_REFRESHES = 5;
/** Each takes a second. */
const MOST_SITEMAPS = 50;

export type PagePlan = Omit<VisitPlan<"target">, "read">;

/**
 * Reads the page that a check is of, as its reader meets it. `finalUrl` is the address that was read. A login or a
 * consent form in its place makes the answer `blocked`, so that the form's links never pass for the page's.
 */
export async function visitPage(ask: Ask, url: string, pagePlan: PagePlan = {}): Promise<Answer<PageReading>> {
  const plan = { ...pagePlan, read: "target" } as const;
  const answer = await followRefreshes(await visit(ask, url, plan), (next) =>
    visit(ask, next, { ...plan, isFollowUp: true }),
  );
  const { outcome } = answer;
  if (outcome.kind !== "reply" || outcome.reading === null) return answer;
  const { deadSign, sitemaps = [] } = outcome.reading;
  if (deadSign && verdictOf(deadSign) === "blocked") return { ...answer, outcome: { ...outcome, finding: deadSign } };
  if (sitemaps.length === 0) return answer;
  const reading = await openSitemaps(outcome.reading, answer.finalUrl, (next) => visit(ask, next, plan));
  return { ...answer, outcome: { ...outcome, reading } };
}

type Visit = (url: string) => Promise<Answer<PageReading>>;

async function followRefreshes(first: Answer<PageReading>, visitNext: Visit): Promise<Answer<PageReading>> {
  let answer = first;
  for (let count = 0; count < MOST_REFRESHES; count++) {
    const { outcome, finalUrl } = answer;
    if (outcome.kind !== "reply" || !outcome.refresh) break;
    const { refresh, status, reading } = outcome;
    if (answer.redirects.some((hop) => hop.url === refresh)) break;
    const next = await visitNext(refresh);
    // A stub that leads nowhere is a page with a broken link, and is reported as that.
    const isListed = reading?.links.some((link) => link.url === refresh);
    if (isListed && verdictOf(judge(next)) === "broken") break;
    answer = { ...next, redirects: [...answer.redirects, { url: finalUrl, status }, ...next.redirects] };
  }
  return answer;
}

/** Puts the addresses of an index's sitemaps in their place. One that cannot be read stays, as a link to be checked. */
async function openSitemaps(index: PageReading, indexUrl: string, visitNext: Visit): Promise<PageReading> {
  const links = new Map(index.links.map((link) => [link.url, link]));
  const sitemaps = new Set(index.sitemaps);
  let { cutShort } = index;
  let opened = 0;
  for (const url of sitemaps) {
    if (withoutWww(hostOf(url)) !== withoutWww(hostOf(indexUrl))) continue;
    if (opened++ === MOST_SITEMAPS || links.size > LIMITS.links) {
      cutShort = "link-count";
      break;
    }
    const sitemap = readingOf(await visitNext(url));
    if (!sitemap?.sitemaps) continue;
    links.delete(url);
    for (const link of sitemap.links) if (!links.has(link.url) && !sitemaps.has(link.url)) links.set(link.url, link);
    for (const further of sitemap.sitemaps) sitemaps.add(further);
    cutShort ??= sitemap.cutShort;
  }
  if (links.size > LIMITS.links) cutShort = "link-count";
  return { ...index, links: [...links.values()].slice(0, LIMITS.links), sitemaps: [], cutShort };
}
