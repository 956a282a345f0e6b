import { isEdgeFailure, isRedirect, isSuccess, type Outcome } from "../../rules/verdict/answer.ts";
import { REASONS } from "../../rules/verdict/reasons.ts";
import { judgeOutcome } from "../../rules/verdict/verdict.ts";

/** Why a request did not reach the endpoint's owner, in words for them. Null when it did. */
export function describeFailure(outcome: Outcome): string | null {
  if (outcome.kind === "reply" && !outcome.wall && !outcome.edgeCode && !isEdgeFailure(outcome.status)) {
    if (isSuccess(outcome.status)) return null;
    const remark = isRedirect(outcome) ? ", and redirects are not followed" : "";
    return `The address answered ${outcome.status}${remark}.`;
  }
  const { reason, evidence } = judgeOutcome(outcome);
  return [REASONS[reason].message, evidence].filter(Boolean).join(" ");
}
