import { and, count, desc, gt, sql } from "drizzle-orm";
import type { BacklogView } from "../contract/admin.ts";
import { timestamp } from "../contract/checks.ts";
import type { Env } from "../platform/env.ts";
import { orm } from "../platform/sql.ts";
import { ownerOf } from "./owner.ts";
import { IS_RUNNING } from "./summaries.ts";
import { checks } from "./tables.ts";

const CHECKS_ASKED = 50;
const HOSTS_SHOWN = 10;

type CheckBacklog = Pick<
  BacklogView,
  "runningChecks" | "pendingLinks" | "oldestPending" | "busiestHosts" | "linksSampled"
>;

/** Asks the oldest check and the fullest ones, and goes by the summaries for the rest. */
export async function readCheckBacklog(env: Env): Promise<CheckBacklog> {
  const db = orm(env.DB);
  const { id, pending, createdAt } = checks;
  const waiting = and(IS_RUNNING, gt(pending, 0));
  const [[totals], [oldest], fullest] = await db.batch([
    db
      .select({ checks: count(), links: sql<number>`coalesce(sum(${pending}), 0)` })
      .from(checks)
      .where(IS_RUNNING),
    db.select({ id, createdAt }).from(checks).where(waiting).orderBy(createdAt).limit(1),
    db.select({ id, pending }).from(checks).where(waiting).orderBy(desc(pending)).limit(CHECKS_ASKED),
  ]);
  const [first, ...backlogs] = await Promise.all(
    [oldest, ...fullest].map((check) => check && ownerOf(env, check.id).readBacklog()),
  );

  const byHost = Map.groupBy(
    backlogs.flatMap((backlog) => backlog?.hosts ?? []),
    ([host]) => host,
  );
  const hosts = [...byHost].map(([host, rows]) => ({ host, pendingLinks: sum(rows.map(([, links]) => links)) }));
  const linksSampled = sum(backlogs.map((backlog) => backlog?.pendingLinks ?? 0));
  return {
    runningChecks: totals?.checks ?? 0,
    pendingLinks: (totals?.links ?? 0) - sum(fullest.map((check) => check.pending)) + linksSampled,
    oldestPending: oldest
      ? { checkId: oldest.id, url: first?.oldestUrl ?? null, since: timestamp(oldest.createdAt) }
      : null,
    busiestHosts: hosts.sort((a, b) => b.pendingLinks - a.pendingLinks).slice(0, HOSTS_SHOWN),
    linksSampled,
  };
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, one) => total + one, 0);
}
