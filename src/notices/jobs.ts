import type { Jobs } from "../jobs.ts";

export const noticeJobs: Jobs = {};
