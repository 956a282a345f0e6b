import type { Jobs } from "../jobs.ts";

export const repairJobs: Jobs = {};
