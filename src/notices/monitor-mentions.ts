import type { Column, SQL } from "drizzle-orm";
import type { MonitorSummary, WatchedLinkView } from "../contract/monitors.ts";
import type { Env } from "../platform/env.ts";

/** What a message says of a monitor. */
export interface MonitorMention {
  id: string;
  name: string;
  /** Null for a list of links. */
  target: string | null;
  metadata: Record<string, string>;
  reportUrl: string;
}

/** The hook by which notices learn of monitors: those of `ids` that still exist, in the order of their names. */
export type MentionMonitors = (env: Env, ids: string[]) => Promise<MonitorMention[]>;

/** What a digest says of how a monitor stands now. */
export interface DescribedMonitor extends MonitorMention {
  summary: MonitorSummary;
  total: number;
  sourceError: string | null;
  firstRunEndedAt: number | null;
}

/** The further hooks that digests need. */
export interface DigestHooks {
  /** As `MentionMonitors`. */
  describe(env: Env, ids: string[]): Promise<DescribedMonitor[]>;
  /** Worst first. */
  listProblems(env: Env, monitorId: string, limit: number): Promise<WatchedLinkView[]>;
  /** The condition that a monitor still watches a link, and that it is not dismissed. */
  isWatched(db: D1Database, monitorId: Column, url: SQL): SQL;
}
