/** The kinds of change that a notice tells of. */

import type { CheckView } from "../contract/checks.ts";
import type { Reason } from "../rules/verdict/reasons.ts";

/** `link.broken` is the first confirmed failure on the customer's own host. */
export const LINK_NOTICES = ["link.broken", "link.dead", "link.unreachable", "link.recovered"] as const;

export const NOTICE_TYPES = [
  ...LINK_NOTICES,
  "source.unreadable",
  "source.readable",
  "proof.lapsing",
  "proof.lapsed",
  "check.finished",
] as const satisfies Change["type"][];
export type NoticeType = (typeof NOTICE_TYPES)[number];

/** Of the message that a customer sends to try a webhook. */
export const TEST_TYPE = "webhook.test";

export interface LinkChange {
  url: string;
  reason: Reason;
  status: number | null;
}

export type Change =
  | { type: (typeof LINK_NOTICES)[number]; data: LinkChange }
  | { type: "source.unreadable"; data: { target: string; error: string } }
  | { type: "source.readable"; data: { target: string } }
  | { type: "proof.lapsing"; data: { siteId: string; host: string; provenUntil: string; failure: string | null } }
  | { type: "proof.lapsed"; data: { siteId: string; host: string } }
  | { type: "check.finished"; data: { check: CheckView } };
