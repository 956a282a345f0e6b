import { DEFAULT_TERMS } from "../checks/check.ts";
import { newCheckId, startCheck } from "../checks/start.ts";
import { invalidField, Problem } from "../contract/problem.ts";
import type { Env } from "../platform/env.ts";
import { parseAddress } from "../rules/address/address.ts";
import { findAddressFault } from "../rules/address/guard.ts";
import { startOfNextDay } from "../rules/days.ts";
import { type Depth, describeResult, unasked } from "../rules/verdict/result.ts";
import { type Claim, claimFreeCheck, countedHost, describeLimit, FREE, releaseFreeCheck } from "./allowance.ts";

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
  const limit = await claimFreeCheck(env.DB, claim);
  if (limit) {
    throw new Problem("over-limit", describeLimit(limit, countedHost(page)), { limit, liftsAt: startOfNextDay(now) });
  }
  try {
    return await startCheck(env, {
      id: claim.checkId,
      accountId: null,
      // The report is made to be passed on, so a login that was pasted with the address is dropped.
      subject: { kind: "page", ...typed, target: parseAddress(page)?.href ?? page },
      terms: { ...DEFAULT_TERMS, depth, maxLinks: FREE.links },
    });
  } catch (error) {
    await releaseFreeCheck(env.DB, claim);
    throw error;
  }
}
