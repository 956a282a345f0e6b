import type { Jobs } from "../jobs.ts";
import type { Env } from "../platform/env.ts";
import { repairLinks } from "./repair-errand.ts";

export const repairJobs: Jobs = {
  errands: { repair: repairLinks },
  cron: { "expire-repairs": forgetExpired },
};

async function forgetExpired({ DB: db }: Env, now: number): Promise<void> {
  await db.batch(
    ["hosts_without_https", "archive_copies"].map((table) =>
      db.prepare(`DELETE FROM ${table} WHERE expires_at <= ?`).bind(now),
    ),
  );
}
