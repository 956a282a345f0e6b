import { expireDailyCounts } from "../src/accounts/daily-counts.ts";
import { expireIdempotentRequests } from "../src/api/idempotency.ts";
import { cancelSuspendedChecks, resumeStalledChecks } from "../src/checks/end.ts";
import { expireChecks } from "../src/checks/expire.ts";
import { importOldChecks } from "../src/checks/importer.ts";
import { scrubOldPasswords } from "../src/checks/old-passwords.ts";
import { rotateStatusRecords } from "../src/checks/status-records.ts";
import { stopUnprovenCrawls } from "../src/crawls/plugin.ts";
import { queueDigest } from "../src/do-not-crawl/digest.ts";
import { catchUpGates } from "../src/do-not-crawl/push.ts";
import { eraseReporters } from "../src/do-not-crawl/reports.ts";
import { expireFreeChecks } from "../src/free-checks/allowance.ts";
import { expireMail, sendDueMail } from "../src/mail/delivery.ts";
import { startTrials } from "../src/monitors/set-aside.ts";
import { wakeDueMonitors } from "../src/monitors/waking.ts";
import { announceNotices } from "../src/notices/announce.ts";
import { sendDueDigests } from "../src/notices/digests/digests.ts";
import { expireInvitations } from "../src/notices/digests/subscribers.ts";
import { expireNotices } from "../src/notices/notices.ts";
import { expireChallenges } from "../src/notices/webhooks/challenge.ts";
import { sendDueWebhooks } from "../src/notices/webhooks/deliver.ts";
import type { Env } from "../src/platform/env.ts";
import { logError } from "../src/platform/log.ts";
import { expireSpending } from "../src/probe/daily-limit.ts";
import { lookForDueProofs } from "../src/proofs/guides.ts";
import { renewProofs } from "../src/proofs/proofs.ts";
import { expireRepairs } from "../src/repairs/expire.ts";
import { purgeClosedAccounts } from "../src/teams/deletion.ts";
import { expireTeamInvitations } from "../src/teams/invitations.ts";
import { expireSessions } from "../src/teams/sessions.ts";
import { expireSignIns } from "../src/teams/sign-in.ts";
import { expireReplies } from "../src/web/posts/once.ts";

/** Each runs every minute, in this order: whoever writes a notice or a mail comes before whoever sends it. */
const JOBS: Record<string, (env: Env, now: number) => Promise<void>> = {
  "resume-stalled-checks": resumeStalledChecks,
  "cancel-suspended": cancelSuspendedChecks,
  "catch-up-gates": catchUpGates,
  "digest-reports": queueDigest,
  "renew-proofs": (env, now) => renewProofs(env, now, stopUnprovenCrawls),
  "look-for-proofs": lookForDueProofs,
  "wake-monitors": wakeDueMonitors,
  "try-set-aside-hosts": startTrials,
  "announce-notices": (env) => announceNotices(env.DB),
  "send-webhooks": (env) => sendDueWebhooks(env),
  "send-digests": sendDueDigests,
  "send-mail": sendDueMail,

  "expire-checks": expireChecks,
  "import-old-checks": importOldChecks,
  "scrub-old-passwords": (env) => scrubOldPasswords(env.DB),
  "rotate-status-records": (env, now) => rotateStatusRecords(env.DB, now),
  "expire-spending": (env, now) => expireSpending(env.DB, now),
  "expire-free-checks": (env, now) => expireFreeChecks(env.DB, now),
  "erase-reporters": (env, now) => eraseReporters(env.DB, now),
  "expire-repairs": (env, now) => expireRepairs(env.DB, now),
  "expire-notices": (env, now) => expireNotices(env.DB, now),
  "expire-challenges": (env, now) => expireChallenges(env.DB, now),
  "expire-invitations": (env, now) => expireInvitations(env.DB, now),
  "expire-sign-ins": (env, now) => expireSignIns(env.DB, now),
  "expire-sessions": (env, now) => expireSessions(env.DB, now),
  "expire-team-invitations": (env, now) => expireTeamInvitations(env.DB, now),
  "expire-form-replies": (env, now) => expireReplies(env.DB, now),
  "purge-closed-accounts": purgeClosedAccounts,
  "expire-mail": (env, now) => expireMail(env.DB, now),
  "expire-idempotent-requests": (env, now) => expireIdempotentRequests(env.DB, now),
  "expire-daily-counts": (env, now) => expireDailyCounts(env.DB, now),
};

/** `now` is the minute that was due. One job's failure does not keep the others from running. */
export async function runCron(env: Env, now: number): Promise<void> {
  for (const [job, run] of Object.entries(JOBS)) {
    await run(env, now).catch((error: unknown) => logError("cron-job-failed", error, { job }));
  }
}
