import type { Counts, LinkView } from "../contract/checks.ts";
import { Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import type { Verdict } from "../rules/verdict/reasons.ts";
import type { Check } from "./check.ts";
import { type ArrivalQuery, type Arrivals, type LinkQuery, ownerOf, type PagePart } from "./owner.ts";
import { findSummary } from "./summaries.ts";

export const MOST_LINKS_A_PAGE = 500;

/** Only the owner has a running check's latest counts. */
export async function findCheck(env: Env, id: string): Promise<Check | null> {
  const { check = null } = (await findSummary(env.DB, id)) ?? {};
  return check?.state === "running" ? ((await ownerOf(env, id).read()) ?? check) : check;
}

/** The check as it is when it has ended, or when the time is up. */
export async function waitForEnd(env: Env, check: Check, waitMs = 0): Promise<Check> {
  if (check.state !== "running" || waitMs === 0) return check;
  // A deploy restarts the object, which only ends the wait early.
  const waiting = ownerOf(env, check.id).waitForEnd(waitMs);
  return (await waiting.catch(() => ownerOf(env, check.id).read())) ?? check;
}

/** Results in the order in which they came. Here too a restart only ends the wait. */
export async function listArrivals(env: Env, check: Check, query: ArrivalQuery): Promise<Arrivals> {
  const arrivals = await ownerOf(env, check.id)
    .listArrivals(query)
    .catch(() => ownerOf(env, check.id).listArrivals({ ...query, waitMs: 0 }));
  if (arrivals) return arrivals;
  // A running check is on its way to its object.
  return check.state === "running" ? { items: [], next: 0 } : { items: whenNothingIsHeld(check), next: null };
}

/** A page of a check's links that have a result, in the order of their URLs. */
export async function listLinks(env: Env, check: Check, query: LinkQuery): Promise<LinkView[]> {
  return (await ownerOf(env, check.id).listLinks(query)) ?? whenNothingIsHeld(check);
}

/** The counts of the links that a search for `text` finds, or without one, the check's own. */
export async function countMatches(env: Env, check: Check, text?: string): Promise<Counts> {
  return (text ? await ownerOf(env, check.id).countMatches(text) : null) ?? check.counts;
}

/** Every link with one of the verdicts, read a page at a time. */
export async function* eachLink(
  env: Env,
  check: Check,
  verdicts?: readonly Verdict[],
  text?: string,
): AsyncGenerator<LinkView> {
  let page: LinkView[] = [];
  do {
    page = await listLinks(env, check, { verdicts, text, limit: MOST_LINKS_A_PAGE, after: page.at(-1)?.url });
    yield* page;
  } while (page.length === MOST_LINKS_A_PAGE);
}

/** The pages that a check has read, from just after a `position`. Large pages make it fewer; none is left when empty. */
export async function listPages(env: Env, check: Check, range: { after?: number; limit: number }): Promise<PagePart[]> {
  return (await ownerOf(env, check.id).listPages(range)) ?? whenNothingIsHeld(check);
}

/** A summary can outlive its check when D1 is restored from a backup. That must not pass for a check without links. */
function whenNothingIsHeld({ counts }: Check): [] {
  if (counts.total === counts.pending) return [];
  throw new Problem("not-found", "This check's results have been deleted.");
}
