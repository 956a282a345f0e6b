import type { Jobs } from "../jobs.ts";

export const freeCheckJobs: Jobs = {};
