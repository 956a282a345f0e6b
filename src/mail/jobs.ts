import type { Jobs } from "../jobs.ts";

export const mailJobs: Jobs = {};
