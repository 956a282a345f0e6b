import { failCheck } from "../checks/end.ts";
import type { Env } from "../platform/env.ts";
import { mayCrawl, provenScopes } from "../proofs/proven.ts";
import { hostOf } from "../rules/address/address.ts";

const ROWS_A_QUERY = 5000;

/** Fails the accounts' running crawls that no proof covers any more. */
export async function stopUnprovenCrawls(env: Env, accountIds: string[], now: number): Promise<void> {
  const { results: crawls } = await env.DB.prepare(
    `SELECT id, account_id AS accountId, target FROM checks INDEXED BY checks_open
     WHERE is_followed_up = 0 AND state = 'running' AND kind = 'site' AND account_id IN (SELECT value FROM json_each(?))`,
  )
    .bind(JSON.stringify(accountIds))
    .all<{ id: string; accountId: string; target: string }>();
  for (const { id, accountId, target } of crawls) {
    if (!mayCrawl(env, await provenScopes(env.DB, accountId, now), target)) await failUnproven(env, id, target);
  }
}

export function failUnproven(env: Env, checkId: string, target: string): Promise<void> {
  return failCheck(env, checkId, `The crawl was stopped, because the proof for ${hostOf(target)} has lapsed.`);
}

/** Deletes what a crawl knew of the site's pages, once it has ended. */
export async function forgetCrawl({ DB: db }: Env, checkId: string): Promise<void> {
  if (!(await db.prepare("SELECT 1 FROM crawls WHERE check_id = ?").bind(checkId).first())) return;
  const deleteSome = (table: string, key: string): D1PreparedStatement =>
    db
      .prepare(
        `DELETE FROM ${table} WHERE check_id = ?1 AND ${key} IN (SELECT ${key} FROM ${table} WHERE check_id = ?1 LIMIT ?2)`,
      )
      .bind(checkId, ROWS_A_QUERY);
  for (let hasMore = true; hasMore; ) {
    const results = await db.batch([deleteSome("crawl_outcomes", "request"), deleteSome("crawl_pages", "url")]);
    hasMore = results.some(({ meta }) => meta.changes === ROWS_A_QUERY);
  }
  await db.prepare("DELETE FROM crawls WHERE check_id = ?").bind(checkId).run();
}
