import { fragmentOf, parseAddress, withoutFragment } from "../rules/address/address.ts";
import { withoutPasswords } from "../rules/address/passwords.ts";
import { LIMITS, POLITENESS } from "../rules/limits.ts";
import { findLookUp, findUnasked } from "../rules/site-rules/site-rules.ts";
import { type Answer, type Hop, isRedirect, type Outcome, type Refusal, refusal } from "../rules/verdict/answer.ts";
import { hasFragments } from "../rules/verdict/fragments.ts";
import { verdictOf } from "../rules/verdict/result.ts";
import { isTemporary, judge } from "../rules/verdict/verdict.ts";
import type { Ask, SiteRequest } from "./gate.ts";
import type { ReaderName, Readings } from "./readers.ts";

/** The readers that ask only whether a reader of the link gets to a page. To the others, a refresh is a link. */
const JUDGES: ReaderName[] = ["nothing", "signs", "anchors"];
/** How often a page is asked for again, when what was read of it for another check stopped too soon. */
const MOST_REREADS = 2;

export type Manner<Reader extends ReaderName> = Partial<Omit<SiteRequest<Reader>, "url" | "method">>;

export interface VisitPlan<Reader extends ReaderName> extends Manner<Reader> {
  read: Reader;
  /** Consulted for every address on the way. It can refuse the hop, or change how it is asked. */
  atHop?: (url: string) => Refusal | Manner<Reader> | null | Promise<Refusal | Manner<Reader> | null>;
}

/** Whether a link answers: HEAD, and GET only when HEAD fails in any way. */
export async function visitStatus(ask: Ask, url: string, plan: VisitPlan<"nothing">): Promise<Answer<never>> {
  const head = await follow(ask, "HEAD", plan, { url: addressOf(url), redirects: [] });
  const wasNotAsked = head.outcome.kind === "refusal" && head.redirects.length === 0;
  const isEndless = head.redirects.length >= LIMITS.redirects && isRedirect(head.outcome);
  if (wasNotAsked || isEndless || ["ok", "skipped"].includes(verdictOf(judge(head)))) return head;
  // From the start, since some sites redirect HEAD alone to an error.
  const get = await visit(ask, url, { ...plan, isFollowUp: true });
  // When HEAD's answer is why GET was not made, HEAD's tells more.
  return get.outcome.kind === "refusal" && get.outcome.reason === judge(head).reason ? head : get;
}

/** GETs an address and follows it to its end, with one retry after a temporary failure. */
export async function visit<Reader extends ReaderName>(
  ask: Ask,
  url: string,
  plan: VisitPlan<Reader>,
): Promise<Answer<Readings[Reader]>> {
  const first = await follow(ask, "GET", plan, { url: addressOf(url), redirects: [] });
  if (!isTemporary(first.outcome)) return first;
  await scheduler.wait(POLITENESS.retryDelayMs);
  const since = Date.now();
  const askAfresh: Ask = (request) => ask({ ...request, isFollowUp: true, isLastTry: true }, since);
  return follow(askAfresh, "GET", plan, { url: first.finalUrl, redirects: first.redirects });
}

/** Follows redirects and refreshes hop by hop, each through its own host's gate. */
async function follow<Reader extends ReaderName>(
  ask: Ask,
  method: "HEAD" | "GET",
  { atHop, ...manner }: VisitPlan<Reader>,
  from: { url: string; redirects: Hop[] },
): Promise<Answer<Readings[Reader]>> {
  const redirects = [...from.redirects];
  let finalUrl = from.url;
  let setsCookie = false;
  for (;;) {
    const url = addressOf(finalUrl);
    const unasked = findUnasked(url);
    const change = unasked ? refusal(unasked) : await atHop?.(url);
    if (change && "kind" in change) return { redirects, finalUrl, outcome: change };
    const request = { isFollowUp: redirects.length > 0, ...manner, ...change, url, method };
    const isJudge = JUDGES.includes(request.read);
    const outcome = isJudge ? await askAsJudge(ask, request) : await ask(request);
    if (outcome.kind !== "reply") return { redirects, finalUrl, outcome };
    const next = isRedirect(outcome) ? outcome.location : isJudge && outcome.refresh;
    if (!next) return { redirects, finalUrl, outcome };

    setsCookie ||= outcome.setsCookie;
    const target = withoutPasswords(URL.parse(next, url)?.href ?? next);
    const hasBeenThere = [url, ...redirects.map((hop) => hop.url)].includes(addressOf(target));
    if (hasBeenThere || redirects.length >= LIMITS.redirects) {
      return { redirects, finalUrl, outcome: { ...outcome, setsCookie } };
    }
    // A fragment that a redirect named is carried along until another names one.
    const carried = fragmentOf(target) === "" ? fragmentOf(finalUrl) : "";
    redirects.push({ url, status: outcome.status });
    finalUrl = (target + carried).slice(0, LIMITS.urlLength + 1);
  }
}

/** Asks a site's API where its pages tell nothing, and sees to it that a page is read as far as the link's fragments. */
async function askAsJudge<Reader extends ReaderName>(
  ask: Ask,
  request: SiteRequest<Reader>,
): Promise<Outcome<Readings[Reader]>> {
  const lookUp = findLookUp(request.url);
  if (lookUp) {
    const outcome = await ask({ ...request, url: lookUp.url, method: "GET", read: "nothing" });
    if (outcome.kind !== "reply" || outcome.wall) return outcome;
    if (!isRedirect(outcome)) return { ...outcome, finding: lookUp.byStatus[outcome.status] };
  }
  let outcome = await ask(request);
  for (let count = 0; count < MOST_REREADS && stoppedTooSoon(outcome, request.fragments); count++) {
    outcome = await ask({ ...request, isFollowUp: true }, Date.now());
  }
  return outcome;
}

function stoppedTooSoon(outcome: Outcome<Readings[ReaderName]>, fragments: string[] | undefined): boolean {
  const reading = outcome.kind === "reply" ? outcome.reading : null;
  const anchors = reading && "anchors" in reading ? reading.anchors : null;
  return anchors?.isPartial === true && !(fragments && hasFragments(anchors, fragments));
}

function addressOf(url: string): string {
  return parseAddress(url)?.href ?? withoutFragment(url);
}
