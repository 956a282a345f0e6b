import type { Jobs } from "../jobs.ts";

export const monitorJobs: Jobs = {};
