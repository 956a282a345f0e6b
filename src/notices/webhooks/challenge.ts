/** Nothing is posted to an address until it has shown, in answer to a GET, that it wants to hear from us. */

import { and, eq, lt } from "drizzle-orm";
import { invalidField, Problem } from "../../contract/problem.ts";
import type { Env } from "../../platform/env.ts";
import { randomId } from "../../platform/ids.ts";
import { pollUntil } from "../../platform/poll.ts";
import { orm } from "../../platform/sql.ts";
import type { Readings } from "../../probe/readers.ts";
import { startTasks, type TaskContext, type Tasks } from "../../probe/tasks.ts";
import { hasQuery } from "../../rules/address/address.ts";
import { findAddressFault } from "../../rules/address/guard.ts";
import { HOUR_MS, SECOND_MS } from "../../rules/limits.ts";
import { type Outcome, refusal } from "../../rules/verdict/answer.ts";
import { challenges } from "../tables.ts";
import { describeFailure } from "./failure.ts";

/** A name of our own, so that an endpoint which answers another service's challenge does not pass ours. */
export const CHALLENGE_PARAMETER = "doorknock_challenge";
const WAIT_MS = 30 * SECOND_MS;

declare module "../../probe/tasks.ts" {
  interface Tasks {
    "webhook-challenge": { token: string; url: string };
  }
}

/** `proven` holds the scopes that the account has proven control of, where its requests have no daily limit. */
export async function requireChallengeAnswered(
  env: Env,
  accountId: string,
  url: string,
  proven: string[],
): Promise<void> {
  const fault = findAddressFault(url, env.OWN_HOSTS ?? []);
  if (fault) throw invalidField("url", describeFailure(refusal(fault)) ?? fault.reason);

  const { DB: db } = env;
  const token = randomId("challenge");
  const now = Date.now();
  await orm(db).insert(challenges).values({ token, createdAt: now });
  const input = { token, url: `${url}${hasQuery(url) ? "&" : "?"}${CHALLENGE_PARAMETER}=${token}` };
  await startTasks(env, [{ type: "webhook-challenge", key: token, account: accountId, proven, input }]);
  const isThis = eq(challenges.token, token);
  const ended = orm(db)
    .select()
    .from(challenges)
    .where(and(isThis, eq(challenges.isOver, true)));
  const outcome = await pollUntil(() => ended.get(), WAIT_MS);
  await orm(db).delete(challenges).where(isThis);

  if (outcome === null) throw new Problem("unavailable", "The challenge did not get its turn in time. Try again.");
  if (outcome.failure === null) return;
  const rule = `A GET with ?${CHALLENGE_PARAMETER}=<token> must be answered with 200 and the token alone as the body.`;
  throw invalidField("url", `The challenge failed. ${outcome.failure} ${rule}`);
}

export async function sendChallenge(
  { token, url }: Tasks["webhook-challenge"],
  { env, ask }: TaskContext,
): Promise<void> {
  const { DB: db } = env;
  const isThis = eq(challenges.token, token);
  if ((await orm(db).$count(challenges, and(isThis, eq(challenges.isOver, false)))) === 0) return;
  const outcome = await ask({ url, method: "GET", read: "bytes" });
  const failure = describeFailure(outcome) ?? describeWrongBody(outcome, token);
  await orm(db).update(challenges).set({ isOver: true, failure }).where(isThis);
}

/** For those whose request broke off while it waited. */
export async function expireChallenges(db: D1Database, now: number): Promise<void> {
  await orm(db)
    .delete(challenges)
    .where(lt(challenges.createdAt, now - HOUR_MS));
}

/** Many pages repeat their own address somewhere, so a body that only contains the token proves nothing. */
function describeWrongBody(outcome: Outcome<Readings["bytes"]>, token: string): string | null {
  const body = new TextDecoder().decode(outcome.kind === "reply" ? outcome.reading?.bytes : undefined).trim();
  if (body === token || body === JSON.stringify(token)) return null;
  return body.includes(token) ? "The body held more than the token." : "The body did not hold the token.";
}
