import { enqueue, type Work } from "../../jobs.ts";
import { queueMail, sendMailSoon } from "../../mail/outbox.ts";
import type { Env } from "../../platform/env.ts";
import { isAtOrUnder, parseAddress, withoutWww } from "../../rules/address/address.ts";
import { DIGESTS } from "../announce.ts";
import { listFollowedMonitors, type MonitorMention } from "../monitor-mentions.ts";
import { LAST_NOTICE_ID, type NoticeRow, toNotice } from "../notices.ts";
import { type Example, writeDigest } from "./digest-text.ts";
import { findSubscriber, type Subscriber, subscriptionUrl } from "./subscribers.ts";

const DIGESTS_A_RUN = 500;
/** Of each kind of change, for each monitor. */
const EXAMPLES = 10;

export interface DigestWork extends Work {
  kind: "digest";
  subscriberId: string;
}

/** A subscriber stays due until its digest is in the outbox, so a lost message is sent again by the next run. */
export async function sendDueDigests(env: Env): Promise<void> {
  const { results } = await env.DB.prepare(
    `SELECT subscribers.id FROM subscribers CROSS JOIN accounts ON accounts.id = account_id
     WHERE due_at <= ? AND NOT is_suspended ORDER BY due_at LIMIT ?`,
  )
    .bind(Date.now(), DIGESTS_A_RUN)
    .all<{ id: string }>();
  await enqueue(
    env.WORK,
    results.map(({ id }): DigestWork => ({ kind: "digest", subscriberId: id })),
  );
}

export async function sendDigest({ subscriberId }: DigestWork, env: Env): Promise<void> {
  const { DB: db } = env;
  const now = Date.now();
  const subscriber = await findSubscriber(db, "id", subscriberId);
  if (!subscriber?.dueAt || subscriber.dueAt > now) return;

  const through = (await db.prepare(`SELECT ${LAST_NOTICE_ID} AS id`).first<number>("id")) ?? 0;
  const monitors = await listFollowedMonitors(env, subscriberId);
  const examples = (await findExamples(db, subscriber, through)).filter((example) => concerns(example, monitors));
  const unsubscribeUrl = subscriptionUrl(env, subscriber.token);
  const digest = writeDigest({ examples, monitors, subscriptionUrl: unsubscribeUrl });
  // Of two overlapping runs, the first to write decides both the mail and the new place.
  const key = `digest ${subscriberId} ${subscriber.toldThrough}`;
  await db.batch([
    ...(digest ? [queueMail(db, { ...digest, to: subscriber.email, unsubscribeUrl, key })] : []),
    db
      .prepare(
        `UPDATE subscribers SET told_through = ?3, told_at = coalesce(?4, told_at), 
           -- A notice that arrived while this was written may already have been announced, to no effect.
           due_at = (SELECT ?5 FROM notices WHERE account_id = subscribers.account_id AND id > ?3)
         WHERE id = ?1 AND told_through = ?2`,
      )
      .bind(subscriberId, subscriber.toldThrough, through, digest && now, now + DIGESTS.urgentGapMs),
  ]);
  if (digest) await sendMailSoon(env);
}

/** Only the last change of each link, source and proof counts: what died and came back is told as recovered. */
async function findExamples(db: D1Database, subscriber: Subscriber, through: number): Promise<Example[]> {
  const { results } = await db
    .prepare(
      `WITH latest AS (
         SELECT max(id) AS id, monitor_id, type FROM notices
         WHERE account_id = ?1 AND id > ?2 AND id <= ?3
           AND (type GLOB 'proof.*' OR monitor_id IN (SELECT monitor_id FROM recipients WHERE subscriber_id = ?4))
         GROUP BY monitor_id, coalesce(data ->> 'url', data ->> 'siteId')),
       ranked AS (
         SELECT id, count(*) OVER kind AS total, row_number() OVER (kind ORDER BY id) AS rank
         FROM latest WINDOW kind AS (PARTITION BY monitor_id, type))
       SELECT notices.*, total FROM ranked JOIN notices USING (id) WHERE rank <= ?5 OR type GLOB 'proof.*' ORDER BY id`,
    )
    .bind(subscriber.accountId, subscriber.toldThrough, through, subscriber.id, EXAMPLES)
    .all<NoticeRow & { total: number }>();
  return results.map((row) => ({ ...toNotice(row), total: row.total }));
}

/** A proof concerns those who follow a monitor on its host, which takes in subdomains and the www twin. */
function concerns({ data }: Example, monitors: MonitorMention[]): boolean {
  if (!("host" in data)) return true;
  return monitors.some(({ target }) => {
    const host = parseAddress(target ?? "")?.host ?? "";
    return isAtOrUnder(host, data.host) || host === withoutWww(data.host);
  });
}
