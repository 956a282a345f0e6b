// A monitor's first run ends with a summary by mail, for those who were on its list by then or just after.

import { and, eq, inArray } from "drizzle-orm";
import type { WatchedLinkView } from "../../contract/monitors.ts";
import type { Env } from "../../platform/env.ts";
import { listOf, orm, type Statement } from "../../platform/sql.ts";
import { HOUR_MS } from "../../rules/limits.ts";
import type { DescribedMonitor, DigestHooks } from "../monitor-mentions.ts";
import { recipientStarts, recipients, subscribers } from "../tables.ts";

/** A small site's first run is over before anybody can add an address. */
const ADDED_SOON_AFTER_MS = HOUR_MS;
const PROBLEMS_SHOWN = 10;
/** More would not fit in a mail. The others' summaries give the counts alone. */
const MONITORS_WITH_LINKS = 20;

/** Makes due those who have confirmed and may be owed a summary. The digest finds out whether they are. */
export function announceSummaries(db: D1Database, of: { monitorId: string } | { token: string }): Statement {
  const awaiting = orm(db)
    .select({ id: recipients.subscriberId })
    .from(recipients)
    .crossJoin(recipientStarts)
    .where(
      and(
        "token" in of ? eq(recipients.subscriberId, subscribers.id) : eq(recipients.monitorId, of.monitorId),
        and(
          eq(recipientStarts.subscriberId, recipients.subscriberId),
          eq(recipientStarts.monitorId, recipients.monitorId),
        ),
        eq(recipientStarts.awaitsSummary, true),
      ),
    );
  const isChosen = "token" in of ? eq(subscribers.token, of.token) : undefined;
  return orm(db)
    .update(subscribers)
    .set({ dueAt: Date.now() })
    .where(and(isChosen, eq(subscribers.state, "confirmed"), inArray(subscribers.id, awaiting)));
}

/** By monitor: the first problems of each summary that is owed now. `settle` notes that they are owed no longer. */
export async function gatherSummaries(
  env: Env,
  subscriberId: string,
  monitors: DescribedMonitor[],
  hooks: DigestHooks,
): Promise<{ summaries: Map<string, WatchedLinkView[]>; settle: Statement }> {
  const isAwaiting = and(eq(recipientStarts.subscriberId, subscriberId), eq(recipientStarts.awaitsSummary, true));
  const summaries = new Map<string, WatchedLinkView[]>();
  const settled: string[] = [];
  for (const { monitorId, addedAt } of await orm(env.DB).select().from(recipientStarts).where(isAwaiting)) {
    const endedAt = monitors.find(({ id }) => id === monitorId)?.firstRunEndedAt ?? null;
    if (endedAt === null) continue;
    settled.push(monitorId);
    if (addedAt > endedAt + ADDED_SOON_AFTER_MS) continue;
    const hasRoom = summaries.size < MONITORS_WITH_LINKS;
    summaries.set(monitorId, hasRoom ? await hooks.listProblems(env, monitorId, PROBLEMS_SHOWN) : []);
  }
  const settle = orm(env.DB)
    .update(recipientStarts)
    .set({ awaitsSummary: false })
    .where(and(isAwaiting, inArray(recipientStarts.monitorId, listOf(settled))));
  return { summaries, settle };
}
