import type { Check } from "../checks/check.ts";
import { listLinks } from "../checks/read.ts";
import { toStatusRecord } from "../checks/status-records.ts";
import type { LinkView } from "../contract/checks.ts";
import type { Env } from "../platform/env.ts";
import { type HealthRow, recordTest, storeHealthRecords, toHealthRecord } from "./health-records.ts";
import { resultOf } from "./take-results.ts";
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
    const links: LinkView[] = await listLinks(env, check, { verdicts: ["ok"], limit: LINKS_A_QUERY, after });
    const answers = new Map(links.filter((link) => !link.cached).map((link) => [link.url, resultOf(link)]));
    // A page that was read also vouches for its status, but not the other way round.
    const { results } = await db
      .prepare(
        `SELECT * FROM health WHERE url IN (SELECT value FROM json_each(?1))
           AND depth IN ('status', ?2) AND owner IN ('', ?3) AND health ->> 'state' <> 'alive'`,
      )
      .bind(JSON.stringify([...answers.keys()]), check.terms.depth, accountId)
      .all<HealthRow>();
    const revived = results.flatMap((row) => {
      const [answer, before] = [answers.get(row.url), toHealthRecord(row)];
      if (!answer || answer.checkedAt <= before.result.checkedAt) return [];
      const mayKeep = toStatusRecord(row.url, answer, row.depth, check.accountId);
      return mayKeep ? recordTest({ ...row, accountId }, before, answer, "success") : [];
    });
    after = links[LINKS_A_QUERY - 1]?.url;
    if (revived.length === 0) continue;
    const urls = revived.map((record) => record.url);
    const done = await db.batch<{ id: string }>([...storeHealthRecords(db, revived), ...wakeWatchers(db, urls, null)]);
    const watchers = done.at(-1)?.results.map((row) => row.id) ?? [];
    await tendSoon(env, watchers.slice(0, MONITORS_A_MINUTE));
  }
}
