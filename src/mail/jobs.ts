import { expireDailyCounts } from "../accounts/daily-counts.ts";
import type { Jobs } from "../jobs.ts";
import { expireMail, sendDueMail } from "./delivery.ts";

export const mailJobs: Jobs = {
  work: { mail: (_, env) => sendDueMail(env) },
  cron: {
    "send-mail": sendDueMail,
    "expire-mail": (env, now) => expireMail(env.DB, now),
    "expire-daily-counts": (env, now) => expireDailyCounts(env.DB, now),
  },
};
