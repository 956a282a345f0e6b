import type { Jobs } from "../jobs.ts";
import { mentionMonitors } from "../monitors/mentions.ts";
import { announceNotices } from "./announce.ts";
import { sendDigest, sendDueDigests } from "./digests/digests.ts";
import { expireInvitations } from "./digests/subscribers.ts";
import { tellOfFinishedCheck } from "./finished-checks.ts";
import { expireNotices } from "./notices.ts";
import { expireChallenges, sendChallenge } from "./webhooks/challenge.ts";
import { deliver, sendDueWebhooks } from "./webhooks/deliver.ts";

export const noticeJobs: Jobs = {
  errands: {
    webhook: (errand, context) => deliver(errand, context, mentionMonitors),
    "webhook-challenge": sendChallenge,
  },
  work: { digest: (work, env) => sendDigest(work, env, mentionMonitors) },
  cron: {
    "announce-notices": (env) => announceNotices(env.DB),
    "send-webhooks": (env) => sendDueWebhooks(env),
    "send-digests": sendDueDigests,
    "expire-notices": (env, now) => expireNotices(env.DB, now),
    "expire-challenges": (env, now) => expireChallenges(env.DB, now),
    "expire-invitations": (env, now) => expireInvitations(env.DB, now),
  },
  afterCheck: tellOfFinishedCheck,
};
