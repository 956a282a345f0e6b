import type { Check } from "../checks/check.ts";
import type { Cut } from "../contract/checks.ts";
import type { Env } from "../platform/env.ts";
import { hostOf, withoutWww } from "../rules/address/address.ts";
import { HEALTH } from "../rules/verdict/health.ts";
import { REASONS, type Reason } from "../rules/verdict/reasons.ts";
import { expireEvents, noteSource } from "./events.ts";
import type { Monitor } from "./monitor.ts";
import { expireTrend, noteTrend } from "./trend.ts";
import { AT_ONCE_BELOW, sleepUntilDue, tendSoon } from "./waking.ts";
import { isWatchQuotaFull, removeWatches, WATCHES_A_DELETE } from "./watch-list.ts";

/** Links of a source that are never tested, and so have no place on the watch list. */
export const NOT_WATCHED: readonly Reason[] = ["excluded", "unsupported"];

/** Cuts that leave whole pages out. Any other leaves out part of a page, and so says nothing of what has vanished. */
const WHOLE_PAGE_CUTS: readonly Cut[] = ["max-pages", "endless-paths", "sitemap-size"];

/** The last step for a check whose results have all been taken. */
export async function finishWork(env: Env, monitor: Monitor, check: Check): Promise<void> {
  const { DB: db } = env;
  const at = check.endedAt ?? Date.now();
  if (check.kind === "urls" || check.state === "cancelled") {
    const isKept = check.id === monitor.lastCheckId;
    return closeCheck(env, monitor, check.id, isKept ? [] : [expireCheck(db, check.id)]);
  }
  if (check.error?.includes(REASONS["checker-error"].message)) {
    // Our own fault is no news of the source, and does not use up the week's reading.
    const tryAgain = db.prepare("UPDATE monitors SET read_at = NULL, next_run_at = min(next_run_at, ?) WHERE id = ?");
    return closeCheck(env, monitor, check.id, [tryAgain.bind(at + HEALTH.retestAfterFaultMs, monitor.id)]);
  }
  const cutShort = check.cutShort ?? ((await isWatchQuotaFull(db, monitor.id)) ? "quota" : null);
  const hasWholePages = check.cutShort === null || WHOLE_PAGE_CUTS.includes(check.cutShort);
  if (check.state === "done" && hasWholePages) await dropVanished(db, monitor.id, check, at);
  return closeCheck(env, monitor, check.id, [
    db
      .prepare("UPDATE monitors SET cut_short = ?, read_url = coalesce(?, read_url) WHERE id = ?")
      .bind(cutShort, check.finalUrl, monitor.id),
    // A moment earlier, so that a link to the source itself can have an event of its own.
    ...noteSource(db, monitor, check.error, at - 1),
  ]);
}

/** Makes the monitor idle. New links do not wait for cron, but a backlog does: that is what spreads it out. */
export async function closeCheck(
  env: Env,
  { id }: Monitor,
  checkId: string,
  statements: D1PreparedStatement[],
): Promise<void> {
  const { DB: db } = env;
  const now = Date.now();
  const results = await db.batch<{ wake_at: number }>([
    ...statements,
    noteTrend(db, id, now),
    expireTrend(db, id, now),
    expireEvents(db, id, now),
    db.prepare("UPDATE monitors SET check_id = NULL WHERE id = ? AND check_id = ?").bind(id, checkId),
    sleepUntilDue(db, id),
  ]);
  const wakeAt = results.at(-1)?.results[0]?.wake_at;
  if (wakeAt !== undefined && wakeAt < AT_ONCE_BELOW) await tendSoon(env, [id]);
}

/** Hides a check of which the monitor has no further need. Cron deletes it. */
export function expireCheck(db: D1Database, checkId: string | null): D1PreparedStatement {
  return db.prepare("UPDATE checks SET expires_at = 0 WHERE id = ?").bind(checkId);
}

/**
 * Stops watching the links that a run did not find. When some of a site's pages failed or were left out, a link
 * is dropped only if each page that held it was read or is gone.
 */
async function dropVanished(db: D1Database, monitorId: string, check: Check, at: number): Promise<void> {
  const hasGaps = check.kind === "site" && (check.cutShort !== null || (await hasUnreadPages(db, check)));
  for (let after: string | undefined = ""; after !== undefined; ) {
    const { results }: D1Result<{ url: string }> = await db
      .prepare(
        `SELECT url FROM watches WHERE monitor_id = ?1 AND url > ?3
           AND NOT EXISTS (SELECT 1 FROM links WHERE check_id = ?2 AND url = watches.url
                           AND result ->> 'reason' NOT IN (SELECT value FROM json_each(?4)))
           AND NOT (?5 AND EXISTS (
             SELECT 1 FROM json_each(watches.sources) WHERE value ->> 'page' IS NOT ?6 AND NOT EXISTS (
               SELECT 1 FROM links WHERE check_id = ?2 AND url = value ->> 'page'
               AND (verdict = 'ok' OR result ->> 'reason' IN ('not-found', 'gone')))))
         ORDER BY url LIMIT ${WATCHES_A_DELETE}`,
      )
      .bind(monitorId, check.id, after, JSON.stringify(NOT_WATCHED), Number(hasGaps), check.finalUrl ?? check.target)
      .all();
    const urls = results.map((row) => row.url);
    if (urls.length > 0) await db.batch(removeWatches(db, monitorId, urls, at));
    after = urls[WATCHES_A_DELETE - 1];
  }
}

async function hasUnreadPages(db: D1Database, { id, target }: Check): Promise<boolean> {
  const unread = await db
    .prepare(
      `SELECT 1 FROM links INDEXED BY links_with_problems WHERE check_id = ?1 AND verdict <> 'ok'
       AND (instr(url, '//' || ?2) OR instr(url, '//www.' || ?2))
       AND (verdict IN ('unknown', 'blocked') OR result ->> 'reason' = 'server-error')`,
    )
    .bind(id, withoutWww(hostOf(target ?? "")))
    .first();
  return unread !== null;
}
