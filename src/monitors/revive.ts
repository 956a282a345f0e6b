import { keepFor } from "../checks/answers.ts";
import type { Check } from "../checks/check.ts";
import type { Env } from "../platform/env.ts";
import type { Result } from "../rules/verdict/result.ts";
import { type HealthRow, recordTest, storeHealthRecords, toHealthRecord } from "./health-records.ts";
import { MONITORS_A_MINUTE, tendSoon, wakeWatchers } from "./waking.ts";

const LINKS_A_QUERY = 500;

/**
 * An ok from a check on demand makes a watched link alive again. Its failures count for nothing, so that nobody can
 * hurry a death. With nothing to revive, this is one query and writes no row.
 */
export async function reviveLinks(env: Env, check: Check): Promise<void> {
  const { DB: db } = env;
  const accountId = check.accountId ?? "";
  for (let after: string | undefined = ""; after !== undefined; ) {
    // A page that was read also vouches for its status, but not the other way round.
    const { results }: D1Result<HealthRow & { answer: string }> = await db
      .prepare(
        `SELECT health.*, links.result AS answer FROM links CROSS JOIN health ON health.url = links.url
         WHERE check_id = ?1 AND links.url > ?2 AND verdict = 'ok' AND links.result ->> 'cached' IS NULL
           AND depth IN ('status', ?3) AND owner IN ('', ?4) AND health.health ->> 'state' <> 'alive'
           AND links.result ->> 'checkedAt' > checked_at
         ORDER BY links.url LIMIT ${LINKS_A_QUERY}`,
      )
      .bind(check.id, after, check.terms.depth, accountId)
      .all();
    const revived = results.flatMap((row) => {
      const answer: Result = JSON.parse(row.answer);
      const keep = keepFor(row.url, answer, row.depth, check.accountId);
      return keep ? recordTest({ ...row, accountId }, toHealthRecord(row), answer, "success") : [];
    });
    after = results[LINKS_A_QUERY - 1]?.url;
    if (revived.length === 0) continue;
    const urls = revived.map((record) => record.url);
    const done = await db.batch<{ id: string }>([...storeHealthRecords(db, revived), ...wakeWatchers(db, urls, null)]);
    const watchers = done.at(-1)?.results.map((row) => row.id) ?? [];
    await tendSoon(env, watchers.slice(0, MONITORS_A_MINUTE));
  }
}
