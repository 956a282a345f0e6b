import { and, between, eq, exists, gt, inArray, isNull, like, lt, max, or, sql } from "drizzle-orm";
import { readBookmark, setBookmark } from "../platform/bookmarks.ts";
import { orm, transact } from "../platform/sql.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../rules/limits.ts";
import type { NoticeType } from "./changes.ts";
import { notices, recipients, subscribers, webhooks } from "./tables.ts";

const BOOKMARK = "notices";
const NOTICES_A_RUN = 20_000;

export const DIGESTS = {
  /** From a change to its digest, so that the changes of one run arrive in one mail. */
  gatherMs: 5 * MINUTE_MS,
  /** From one digest to the next. */
  gapMs: DAY_MS,
  urgentGapMs: HOUR_MS,
} as const;

/** What the customer can and should put right today. */
export const URGENT: NoticeType[] = ["link.broken", "source.unreadable", "proof.lapsing", "proof.lapsed"];

/** Makes due whoever may want to hear of the notices since the last run. Doing so twice changes nothing. */
export async function announceNotices(db: D1Database): Promise<void> {
  const after = Number(await readBookmark(db, BOOKMARK));
  const stretch = orm(db)
    .select({ id: notices.id })
    .from(notices)
    .where(gt(notices.id, after))
    .orderBy(notices.id)
    .limit(NOTICES_A_RUN)
    .as("stretch");
  const [found] = await orm(db)
    .select({ last: max(stretch.id) })
    .from(stretch);
  if (!found?.last) return;
  const { last } = found;
  const now = Date.now();
  const news = orm(db)
    .selectDistinct({ accountId: notices.accountId, monitorId: notices.monitorId, type: notices.type })
    .from(notices)
    .where(between(notices.id, after + 1, last))
    .as("news");

  const listening = orm(db)
    .select({ id: webhooks.id })
    .from(news)
    .crossJoin(webhooks)
    .where(
      and(
        eq(webhooks.accountId, news.accountId),
        isNull(webhooks.disabledReason),
        lt(webhooks.toldThrough, last),
        sql`${news.type} IN (SELECT value FROM json_each(${webhooks.events}))`,
      ),
    );

  const gapMs = sql`min(iif(${inArray(news.type, URGENT)}, ${DIGESTS.urgentGapMs}, ${DIGESTS.gapMs}))`;
  const follows = orm(db)
    .select()
    .from(recipients)
    .where(and(eq(recipients.monitorId, news.monitorId), eq(recipients.subscriberId, subscribers.id)));
  const concerned = orm(db)
    .select({
      id: subscribers.id,
      soonest: sql`max(${now + DIGESTS.gatherMs}, ${subscribers.toldAt} + ${gapMs})`.as("soonest"),
    })
    .from(news)
    .crossJoin(subscribers)
    .where(
      and(
        eq(subscribers.accountId, news.accountId),
        eq(subscribers.state, "confirmed"),
        or(like(news.type, "proof.%"), exists(follows)),
      ),
    )
    .groupBy(subscribers.id)
    .as("concerned");

  await transact(db, [
    orm(db)
      .update(webhooks)
      .set({ dueAt: sql`max(${webhooks.pausedUntil}, ${now})` })
      .where(inArray(webhooks.id, listening)),
    orm(db)
      .update(subscribers)
      .set({ dueAt: sql`${concerned.soonest}` })
      .from(concerned)
      .where(
        and(eq(subscribers.id, concerned.id), or(isNull(subscribers.dueAt), gt(subscribers.dueAt, concerned.soonest))),
      ),
    setBookmark(db, BOOKMARK, String(last)),
  ]);
}
