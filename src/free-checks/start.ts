import { type Check, DEFAULT_TERMS } from "../checks/check.ts";
import { cancelCheck } from "../checks/end.ts";
import { findCheck } from "../checks/read.ts";
import { newCheckId, startCheck } from "../checks/start.ts";
import { invalidField, Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { pollUntil } from "../platform/poll.ts";
import { parseAddress } from "../rules/address/address.ts";
import { findAddressFault } from "../rules/address/guard.ts";
import { startOfNextDay } from "../rules/days.ts";
import { MINUTE_MS, SECOND_MS } from "../rules/limits.ts";
import { type Depth, describeResult, unasked } from "../rules/verdict/result.ts";
import {
  type Claim,
  claimFreeCheck,
  countedHost,
  describeLimit,
  FREE,
  isUnspent,
  listTodaysChecks,
  releaseFreeCheck,
} from "./allowance.ts";

/** The same page again within this time is a double click, or a reply that was lost, and gets the same check. */
const REPEAT_MS = 2 * MINUTE_MS;
/** A page that has not answered after this long was probably mistyped, and gives way to a corrected address. */
const HANGING_MS = 2 * SECOND_MS;

export interface FreeRequest {
  page: { target: string; isSchemeGuessed: boolean };
  depth: Depth;
  visitor: string;
  /** The time that the visitor's hash was made for. */
  now: number;
}

/** Returns the check's id, or throws the problem that names the limit. */
export async function startFreeCheck(env: Env, { page: typed, depth, visitor, now }: FreeRequest): Promise<string> {
  const page = typed.target;
  const fault = findAddressFault(page, env.OWN_HOSTS ?? []);
  if (fault) throw invalidField("page", describeResult(unasked(fault, now)));
  const dailyChecks = Number(env.FREE_CHECKS_PER_DAY);
  if (dailyChecks === 0) throw new Problem("over-limit", "Free checks are switched off.", { limit: "service" });

  const claim: Claim = { checkId: newCheckId(), visitor, page, dailyChecks, now };
  // The report is made to be passed on, so a login that was pasted with the address is dropped.
  const target = parseAddress(page)?.href ?? page;
  let limit = await claimFreeCheck(env.DB, claim);
  const earlier = limit === "visitor" ? await findSpentCheck(env, claim) : null;
  if (earlier?.target === target && now - earlier.createdAt < REPEAT_MS) return earlier.id;
  if (earlier?.state === "running" && earlier.counts.total === 0 && now - earlier.createdAt > HANGING_MS) {
    await cancelCheck(env, earlier.id);
    limit = await claimFreeCheck(env.DB, claim);
  }
  if (limit) {
    throw new Problem("over-limit", describeLimit(limit, countedHost(page)), { limit, liftsAt: startOfNextDay(now) });
  }
  try {
    return await startCheck(env, {
      id: claim.checkId,
      accountId: null,
      subject: { kind: "page", ...typed, target },
      terms: { ...DEFAULT_TERMS, depth, maxLinks: FREE.links },
    });
  } catch (error) {
    await releaseFreeCheck(env.DB, claim);
    throw error;
  }
}

/** The check that has used the visitor's day. One that was claimed a moment ago may not be stored yet. */
function findSpentCheck(env: Env, claim: Claim): Promise<Check | null> {
  return pollUntil(async () => {
    const checks = await Promise.all((await listTodaysChecks(env.DB, claim)).map((id) => findCheck(env, id)));
    return checks.find((check) => check && !isUnspent(check)) ?? null;
  }, SECOND_MS);
}
