import type { Jobs } from "../jobs.ts";

export const siteJobs: Jobs = {};
