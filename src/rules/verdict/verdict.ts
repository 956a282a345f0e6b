import { fragmentOf } from "../address/address.ts";
import { LIMITS } from "../limits.ts";
import { findLostPage } from "../site-rules/site-rules.ts";
import {
  type Answer,
  type Hop,
  isPermanent,
  isRedirect,
  isSilent,
  isSuccess,
  type Outcome,
  type PageFacts,
  type Reply,
} from "./answer.ts";
import { findDoorway, isTurnedAside } from "./doorways.ts";
import { judgeFragment } from "./fragments.ts";
import { type Finding, REASONS, type Reason } from "./reasons.ts";
import { findLostRedirect } from "./redirects.ts";

/** Statuses with a meaning of their own. Any other 4xx is a filter's way to turn a program away. */
const BY_STATUS: Record<number, Reason> = {
  400: "bad-request",
  401: "login",
  402: "login",
  404: "not-found",
  405: "bad-request",
  407: "login",
  408: "timeout",
  410: "gone",
  414: "bad-request",
  422: "bad-request",
  425: "unavailable",
  429: "rate-limited",
  502: "unavailable",
  503: "unavailable",
  504: "timeout",
  509: "unavailable",
  511: "login",
  520: "unavailable",
  521: "unavailable",
  522: "timeout",
  523: "unavailable",
  524: "timeout",
  525: "bad-certificate",
  526: "bad-certificate",
  529: "rate-limited",
  530: "unavailable",
};

/** The failures of a deployed `fetch` that its status alone does not tell apart. */
const BY_EDGE_CODE: Record<number, Finding> = {
  1003: { reason: "unsupported", evidence: "Cloudflare Workers cannot request a bare IP address." },
  1016: { reason: "no-such-host" },
};

const TEMPORARY: ReadonlySet<Reason> = new Set(["timeout", "unavailable", "rate-limited", "server-error"]);

/** What an answer means, before anything that the page itself says. */
export function judge({ redirects, finalUrl, outcome }: Answer): Finding {
  if (isRedirect(outcome)) return judgeEndlessRedirects(redirects, outcome);
  const finding = judgeOutcome(outcome);
  if (finding.reason !== "ok" || redirects.length === 0) return finding;
  const chain = redirects.map((hop) => hop.url);
  const hasTemporaryHop = !redirects.every(isPermanent);
  return (
    findLostPage(chain, finalUrl) ??
    findLostRedirect([...chain, finalUrl]) ??
    findDoorway(new URL(chain[0] ?? finalUrl), new URL(finalUrl), hasTemporaryHop) ?? { reason: "redirected" }
  );
}

/** What an answer means for one link to it, given what was read of the page. */
export function judgeLink(url: string, answer: Answer, page: PageFacts | null): Finding {
  const finding = judge(answer);
  if (REASONS[finding.reason].verdict !== "ok" || page === null) return finding;
  if (page.deadSign) return page.deadSign;
  const { anchors } = page;
  // A redirect that names a fragment replaces the link's own, and is the site's affair.
  if (anchors === null || fragmentOf(answer.finalUrl) !== "") return finding;
  // Nor do we know what a script does with the fragment at a refresh, or what stands behind a login.
  if (answer.redirects.some(isRefresh) || isTurnedAside(new URL(url), new URL(answer.finalUrl))) return finding;
  return judgeFragment(fragmentOf(url), anchors) ?? finding;
}

/** Whether asking again in a few seconds might go better. */
export function isTemporary(outcome: Outcome): boolean {
  if (outcome.kind === "refusal") return false;
  return TEMPORARY.has(judgeOutcome(outcome).reason) || (outcome.kind === "reply" && outcome.status === 525);
}

export function judgeOutcome(outcome: Outcome): Finding {
  if (outcome.kind !== "reply") return { reason: outcome.reason, evidence: outcome.evidence };
  const { status, wall, edgeCode } = outcome;
  if (wall !== null) return { reason: "bot-wall", evidence: `The answer came from a bot wall: ${wall}.` };
  const known = outcome.finding ?? BY_EDGE_CODE[edgeCode ?? 0];
  if (known) return known;
  if (status < 400) return { reason: "ok" };
  return { reason: BY_STATUS[status] ?? (status >= 500 && status < 600 ? "server-error" : "forbidden") };
}

function isRefresh(hop: Hop): boolean {
  return isSuccess(hop.status);
}

function judgeEndlessRedirects(redirects: Hop[], last: Reply): Finding {
  // A refresh that leads back is a page's way to run a script first, such as one that sets a cookie.
  if (last.setsCookie || redirects.some(isRefresh)) return { reason: "needs-cookies" };
  return redirects.length >= LIMITS.redirects
    ? { reason: "redirect-loop", evidence: `It redirects more than ${LIMITS.redirects} times, where browsers give up.` }
    : { reason: "redirect-loop" };
}

/** Whether an address's own host took no secure connection, which says more than that one page fails. */
export function lacksHttps({ redirects, outcome }: Answer): boolean {
  return redirects.length === 0 && (isSilent(outcome) || judgeOutcome(outcome).reason === "bad-certificate");
}
