import { and, eq, exists, gt, inArray, like, lte, max, not, or, sql } from "drizzle-orm";
import { accounts } from "../../accounts/tables.ts";
import { queueMail, sendMailSoon } from "../../mail/outbox.ts";
import type { Env } from "../../platform/env.ts";
import { enqueue, type Messages } from "../../platform/queue.ts";
import { listOf, orm, transact } from "../../platform/sql.ts";
import { isAtOrUnder, parseAddress, withoutWww } from "../../rules/address/address.ts";
import { DIGESTS, URGENT } from "../announce.ts";
import type { DigestHooks, MonitorMention } from "../monitor-mentions.ts";
import { NOTICE_FIELDS } from "../notices.ts";
import { notices, recipientStarts, subscribers } from "../tables.ts";
import { type Example, writeDigest } from "./digest-text.ts";
import { listFollowedMonitorIds } from "./recipients.ts";
import { digestKeyOf, findSubscriber, type Subscriber, subscriptionUrl } from "./subscribers.ts";
import { gatherSummaries } from "./summaries.ts";

const DIGESTS_A_RUN = 500;
/** Of each kind of change, for each monitor. */
const EXAMPLES = 10;

declare module "../../platform/queue.ts" {
  interface Messages {
    digest: { subscriberId: string };
  }
}

/** A subscriber stays due until its digest is in the outbox, so a lost message is sent again by the next run. */
export async function sendDueDigests(env: Env): Promise<void> {
  const due = await orm(env.DB)
    .select({ id: subscribers.id })
    .from(subscribers)
    .crossJoin(accounts)
    .where(and(lte(subscribers.dueAt, Date.now()), eq(accounts.id, subscribers.accountId), not(accounts.isSuspended)))
    .orderBy(subscribers.dueAt)
    .limit(DIGESTS_A_RUN);
  await enqueue(
    env,
    "digest",
    due.map(({ id }) => ({ subscriberId: id })),
  );
}

export async function sendDigest({ subscriberId }: Messages["digest"], env: Env, hooks: DigestHooks): Promise<void> {
  const { DB: db } = env;
  const now = Date.now();
  const subscriber = await findSubscriber(db, "id", subscriberId);
  if (!subscriber?.dueAt || subscriber.dueAt > now) return;

  const [last] = await orm(db)
    .select({ id: max(notices.id) })
    .from(notices);
  const through = last?.id ?? 0;
  const monitorIds = await listFollowedMonitorIds(db, subscriberId);
  const monitors = await hooks.describe(env, monitorIds);
  const { summaries, settle } = await gatherSummaries(env, subscriberId, monitors, hooks);
  // A summary says how things stand, which covers its monitor's news.
  const withNews = monitors.map(({ id }) => id).filter((id) => !summaries.has(id));
  const found = await findExamples(db, subscriber, { monitorIds: withNews, through, hooks });
  const examples = found.filter((example) => concerns(example, monitors));
  // It may have been made due for a summary that turns out not to be owed.
  const earliest =
    subscriber.toldAt + (examples.some(({ type }) => URGENT.includes(type)) ? DIGESTS.urgentGapMs : DIGESTS.gapMs);
  if (summaries.size === 0 && examples.length > 0 && earliest > now) {
    return transact(db, [
      settle,
      orm(db).update(subscribers).set({ dueAt: earliest }).where(eq(subscribers.id, subscriberId)),
    ]);
  }
  const unsubscribeUrl = subscriptionUrl(env, subscriber.token);
  const digest = writeDigest({ examples, monitors, summaries, subscriptionUrl: unsubscribeUrl });
  // Of two overlapping runs, the first to write decides both the mail and the new place.
  const key = `${digestKeyOf(subscriberId)}${subscriber.toldThrough} ${subscriber.toldAt}`;
  // A notice that arrived while this was written may already have been announced, to no effect.
  const hasNews = exists(
    orm(db)
      .select({ id: notices.id })
      .from(notices)
      .where(and(eq(notices.accountId, subscriber.accountId), gt(notices.id, through))),
  );
  await transact(db, [
    ...(digest ? [queueMail(db, { ...digest, to: subscriber.email, unsubscribeUrl, key })] : []),
    settle,
    orm(db)
      .update(subscribers)
      .set({
        toldThrough: through,
        toldAt: digest ? now : undefined,
        dueAt: sql`iif(${hasNews}, ${now + DIGESTS.urgentGapMs}, NULL)`,
      })
      .where(and(eq(subscribers.id, subscriberId), eq(subscribers.toldThrough, subscriber.toldThrough))),
  ]);
  if (digest) await sendMailSoon(env);
}

/**
 * Only the last change of each link, source and proof counts: what died and came back is told as recovered. Left out
 * are links that have since been removed or dismissed, and whatever came before the address was on a monitor's list.
 */
async function findExamples(
  db: D1Database,
  { id, accountId, toldThrough }: Subscriber,
  { monitorIds, through, hooks }: { monitorIds: string[]; through: number; hooks: DigestHooks },
): Promise<Example[]> {
  const isAboutProof = like(notices.type, "proof.%");
  const start = orm(db)
    .select({ afterNotice: recipientStarts.afterNotice })
    .from(recipientStarts)
    .where(and(eq(recipientStarts.subscriberId, id), eq(recipientStarts.monitorId, notices.monitorId)));
  const isFollowed = and(
    inArray(notices.monitorId, listOf(monitorIds)),
    gt(notices.id, sql`coalesce(${start}, 0)`),
    or(not(like(notices.type, "link.%")), hooks.isWatched(db, notices.monitorId, sql`${notices.data} ->> 'url'`)),
  );
  // Beside max(), SQLite takes the other columns from the row that has the maximum.
  const latest = orm(db)
    .select({ id: max(notices.id).as("latest_id"), monitorId: notices.monitorId, type: notices.type })
    .from(notices)
    .where(
      and(
        eq(notices.accountId, accountId),
        gt(notices.id, toldThrough),
        lte(notices.id, through),
        or(isAboutProof, isFollowed),
      ),
    )
    .groupBy(notices.monitorId, sql`coalesce(${notices.data} ->> 'url', ${notices.data} ->> 'siteId')`)
    .as("latest");
  const kind = sql`PARTITION BY ${latest.monitorId}, ${latest.type}`;
  const ranked = orm(db)
    .select({
      id: latest.id,
      total: sql<number>`count(*) OVER (${kind})`.as("total"),
      rank: sql<number>`row_number() OVER (${kind} ORDER BY ${latest.id})`.as("rank"),
    })
    .from(latest)
    .as("ranked");
  const examples = await orm(db)
    .select({ ...NOTICE_FIELDS, total: ranked.total })
    .from(ranked)
    .innerJoin(notices, eq(notices.id, ranked.id))
    .where(or(lte(ranked.rank, EXAMPLES), isAboutProof))
    .orderBy(notices.id);
  return examples as Example[];
}

/** A proof concerns those who follow a monitor on its host, which takes in subdomains and the host without www. */
function concerns({ data }: Example, monitors: MonitorMention[]): boolean {
  if (!("host" in data)) return true;
  return monitors.some(({ target }) => {
    const host = parseAddress(target ?? "")?.host ?? "";
    return isAtOrUnder(host, data.host) || host === withoutWww(data.host);
  });
}
