/** Nothing is posted to an address until it has shown, in answer to a GET, that it wants to hear from us. */

import { invalidField, Problem } from "../../contract/problem.ts";
import { type ErrandContext, sendErrands } from "../../jobs.ts";
import type { Env } from "../../platform/env.ts";
import { randomId } from "../../platform/ids.ts";
import { pollUntil } from "../../platform/poll.ts";
import type { Errand } from "../../probe/gate.ts";
import type { Readings } from "../../probe/readers.ts";
import { provenScopes } from "../../proofs/proven.ts";
import { hasQuery } from "../../rules/address/address.ts";
import { findAddressFault } from "../../rules/address/guard.ts";
import { HOUR_MS, SECOND_MS } from "../../rules/limits.ts";
import { type Outcome, refusal } from "../../rules/verdict/answer.ts";
import { describeFailure } from "./failure.ts";

/** A name of our own, so that an endpoint which answers another service's challenge does not pass ours. */
export const CHALLENGE_PARAMETER = "doorknock_challenge";
const WAIT_MS = 30 * SECOND_MS;

export async function requireChallengeAnswered(env: Env, accountId: string, url: string): Promise<void> {
  const fault = findAddressFault(url, env.OWN_HOSTS ?? []);
  if (fault) throw invalidField("url", describeFailure(refusal(fault)) ?? fault.reason);

  const { DB: db } = env;
  const token = randomId("challenge");
  const now = Date.now();
  await db.prepare("INSERT INTO challenges (token, created_at) VALUES (?, ?)").bind(token, now).run();
  await sendErrands(env, [
    {
      kind: "webhook-challenge",
      key: token,
      url: `${url}${hasQuery(url) ? "&" : "?"}${CHALLENGE_PARAMETER}=${token}`,
      caller: { lane: accountId, account: accountId, since: now, proven: await provenScopes(db, accountId, now) },
    },
  ]);
  const ended = db.prepare("SELECT failure FROM challenges WHERE token = ? AND is_over").bind(token);
  const outcome = await pollUntil(() => ended.first<{ failure: string | null }>(), WAIT_MS);
  await db.prepare("DELETE FROM challenges WHERE token = ?").bind(token).run();

  if (outcome === null) throw new Problem("unavailable", "The challenge did not get its turn in time. Try again.");
  if (outcome.failure === null) return;
  const rule = `A GET with ?${CHALLENGE_PARAMETER}=<token> must be answered with 200 and the token alone as the body.`;
  throw invalidField("url", `The challenge failed. ${outcome.failure} ${rule}`);
}

export async function sendChallenge({ key: token, url }: Errand, { env, ask }: ErrandContext): Promise<void> {
  const { DB: db } = env;
  if (!(await db.prepare("SELECT 1 FROM challenges WHERE token = ? AND NOT is_over").bind(token).first())) return;
  const outcome = await ask({ url, method: "GET", read: "bytes" });
  await db
    .prepare("UPDATE challenges SET is_over = 1, failure = ? WHERE token = ?")
    .bind(describeFailure(outcome) ?? describeWrongBody(outcome, token), token)
    .run();
}

/** For those whose request broke off while it waited. */
export async function expireChallenges(db: D1Database, now: number): Promise<void> {
  await db
    .prepare("DELETE FROM challenges WHERE created_at < ?")
    .bind(now - HOUR_MS)
    .run();
}

/** Many pages repeat their own address somewhere, so a body that only contains the token proves nothing. */
function describeWrongBody(outcome: Outcome<Readings["bytes"]>, token: string): string | null {
  const body = new TextDecoder().decode(outcome.kind === "reply" ? outcome.reading?.bytes : undefined).trim();
  if (body === token || body === JSON.stringify(token)) return null;
  return body.includes(token) ? "The body held more than the token." : "The body did not hold the token.";
}
