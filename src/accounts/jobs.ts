import type { Jobs } from "../jobs.ts";
import { expireSpending } from "./host-spending.ts";
import { cancelSuspendedChecks } from "./suspension.ts";

export const accountJobs: Jobs = {
  work: { "cancel-suspended": (_, env) => cancelSuspendedChecks(env) },
  cron: {
    "cancel-suspended": cancelSuspendedChecks,
    "expire-spending": (env, now) => expireSpending(env.DB, now),
  },
};
