import type { Env } from "../platform/env.ts";
import { type Answer, readingOf } from "../rules/verdict/answer.ts";
import { describeResult, toResult, verdictOf } from "../rules/verdict/result.ts";
import { insertLinks, linkChunks } from "./add-links.ts";
import type { Check } from "./check.ts";
import { failCheck } from "./end.ts";
import { recordReports, settled } from "./record.ts";

/**
 * Fails a check whose start page cannot be read, and says whether it did. The page becomes the check's one link,
 * so that its verdict and advice show where any other's would.
 */
export async function failUnreadable(env: Env, check: Check, answer: Answer): Promise<boolean> {
  const url = check.target ?? answer.finalUrl;
  const now = Date.now();
  const result = toResult(url, answer, null, now);
  const hasAnswered = verdictOf(result) === "ok";
  if (hasAnswered && readingOf(answer) !== null) return false;

  for (const chunk of linkChunks([{ url }])) await env.DB.batch(insertLinks(env.DB, check.id, chunk, now));
  await recordReports(env, [settled(check.id, url, result)]);
  const cause = hasAnswered ? "It is not an HTML page, so it has no links to check." : describeResult(result);
  await failCheck(env, check.id, `The page could not be read. ${cause}`);
  return true;
}
