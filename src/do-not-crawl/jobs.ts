import type { Jobs } from "../jobs.ts";

export const doNotCrawlJobs: Jobs = {};
