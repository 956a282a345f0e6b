import type { Check } from "../checks/check.ts";
import { eachLink, listLinks, MOST_LINKS_A_PAGE } from "../checks/read.ts";
import type { Cut, LinkView } from "../contract/checks.ts";
import type { Env } from "../platform/env.ts";
import { isSameSite } from "../rules/address/site.ts";
import type { Source } from "../rules/extraction/found-link.ts";
import { HEALTH } from "../rules/verdict/health.ts";
import type { Reason } from "../rules/verdict/reasons.ts";
import { expireEvents, noteSource } from "./events.ts";
import type { Monitor } from "./monitor.ts";
import { expireTrend, noteTrend } from "./trend.ts";
import { AT_ONCE_BELOW, sleepUntilDue, tendSoon } from "./waking.ts";
import { isWatchQuotaFull, removeWatches } from "./watch-list.ts";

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
  if (check.failure === "checker-error") {
    // Our own fault is no news of the source, and does not use up the week's reading.
    const tryAgain = db.prepare("UPDATE monitors SET read_at = NULL, next_run_at = min(next_run_at, ?) WHERE id = ?");
    return closeCheck(env, monitor, check.id, [tryAgain.bind(at + HEALTH.retestAfterFaultMs, monitor.id)]);
  }
  const cutShort = check.cutShort ?? ((await isWatchQuotaFull(db, monitor.id)) ? "quota" : null);
  const hasWholePages = check.cutShort === null || WHOLE_PAGE_CUTS.includes(check.cutShort);
  if (check.state === "done" && hasWholePages) await dropVanished(env, monitor.id, check, at);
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
async function dropVanished(env: Env, monitorId: string, check: Check, at: number): Promise<void> {
  const { DB: db } = env;
  const hasGaps = check.kind === "site" && (check.cutShort !== null || (await hasUnreadPages(env, check)));
  const findAll = async (urls: string[]): Promise<LinkView[]> => listLinks(env, check, { urls, limit: urls.length });
  for (let after: string | undefined = ""; after !== undefined; ) {
    const { results }: D1Result<{ url: string; sources: string }> = await db
      .prepare(
        `SELECT url, sources FROM watches WHERE monitor_id = ? AND url > ? ORDER BY url LIMIT ${MOST_LINKS_A_PAGE}`,
      )
      .bind(monitorId, after)
      .all();
    const found = (await findAll(results.map((row) => row.url))).filter((link) => !NOT_WATCHED.includes(link.reason));
    const urls: string[] = [];
    for (const { url, sources } of results.filter((row) => !found.some((link) => link.url === row.url))) {
      const pages = new Set((JSON.parse(sources) as Source[]).map((source) => source.page));
      pages.delete(check.finalUrl ?? check.target ?? "");
      const isKnown = (page: LinkView): boolean => page.verdict === "ok" || ["not-found", "gone"].includes(page.reason);
      if (!hasGaps || (await findAll([...pages])).filter(isKnown).length === pages.size) urls.push(url);
    }
    if (urls.length > 0) await db.batch(removeWatches(db, monitorId, urls, at));
    after = results[MOST_LINKS_A_PAGE - 1]?.url;
  }
}

async function hasUnreadPages(env: Env, check: Check): Promise<boolean> {
  for await (const { url, verdict, reason } of eachLink(env, check, ["unknown", "blocked", "broken"])) {
    if (isSameSite(url, check.target ?? "") && (verdict !== "broken" || reason === "server-error")) return true;
  }
  return false;
}
