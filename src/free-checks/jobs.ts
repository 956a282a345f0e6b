import type { Jobs } from "../jobs.ts";
import { expirePlaces } from "./allowance.ts";

export const freeCheckJobs: Jobs = { cron: { "expire-free-checks": (env, now) => expirePlaces(env.DB, now) } };
