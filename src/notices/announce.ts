import { DAY_MS, HOUR_MS, MINUTE_MS } from "../rules/limits.ts";
import type { NoticeType } from "./notices.ts";

const NOTICES_A_RUN = 20_000;

export const DIGESTS = {
  /** From a change to its digest, so that the changes of one run arrive in one mail. */
  gatherMs: 5 * MINUTE_MS,
  /** From one digest to the next. */
  gapMs: DAY_MS,
  urgentGapMs: HOUR_MS,
} as const;

/** What the customer can and should put right today. */
const URGENT: NoticeType[] = ["link.broken", "source.unreadable", "proof.lapsing", "proof.lapsed"];

/** Makes due whoever may want to hear of the notices since the last run. Doing so twice changes nothing. */
export async function announceNotices(db: D1Database): Promise<void> {
  const stretch = await db
    .prepare(
      `SELECT min(id) AS first, max(id) AS last FROM (
         SELECT id FROM notices WHERE id > coalesce((SELECT position + 0 FROM bookmarks WHERE job = 'notices'), 0)
         ORDER BY id LIMIT ?)`,
    )
    .bind(NOTICES_A_RUN)
    .first<{ first: number | null; last: number | null }>();
  if (!stretch?.last) return;
  const { first, last } = stretch;
  const now = Date.now();
  const news = "(SELECT DISTINCT account_id, monitor_id, type FROM notices WHERE id BETWEEN ?1 AND ?2) AS news";
  await db.batch([
    db
      .prepare(
        `UPDATE webhooks SET due_at = max(paused_until, ?3) WHERE id IN (
           SELECT id FROM ${news} CROSS JOIN webhooks USING (account_id)
           WHERE disabled_reason IS NULL AND told_through < ?2 AND type IN (SELECT value FROM json_each(events)))`,
      )
      .bind(first, last, now),
    db
      .prepare(
        `UPDATE subscribers SET due_at = soonest FROM (
           SELECT id, max(?3, told_at + min(iif(type IN (SELECT value FROM json_each(?4)), ?5, ?6))) AS soonest
           FROM ${news} CROSS JOIN subscribers USING (account_id)
           WHERE state = 'confirmed' AND (type GLOB 'proof.*'
             OR EXISTS (SELECT 1 FROM recipients WHERE monitor_id = news.monitor_id AND subscriber_id = id))
           GROUP BY id) AS woken
         WHERE subscribers.id = woken.id AND (due_at IS NULL OR due_at > soonest)`,
      )
      .bind(first, last, now + DIGESTS.gatherMs, JSON.stringify(URGENT), DIGESTS.urgentGapMs, DIGESTS.gapMs),
    db.prepare("INSERT OR REPLACE INTO bookmarks (job, position) VALUES ('notices', ?)").bind(String(last)),
  ]);
}
