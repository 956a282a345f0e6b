import type { Jobs } from "../jobs.ts";
import { queueDigest } from "./digest.ts";
import { catchUpGates, pushListings } from "./push.ts";
import { eraseReporters } from "./reports.ts";

export const doNotCrawlJobs: Jobs = {
  work: { "push-listings": pushListings },
  cron: {
    "catch-up-gates": catchUpGates,
    "digest-reports": queueDigest,
    "erase-reporters": (env, now) => eraseReporters(env.DB, now),
  },
};
