import type { Env } from "../platform/env.ts";

/** What a message says of a monitor. */
export interface MonitorMention {
  id: string;
  name: string;
  /** Null for a list of links. */
  target: string | null;
  reportUrl: string;
}

/** The hook by which notices learn of monitors: those of `ids` that still exist, in the order of their names. */
export type MentionMonitors = (env: Env, ids: string[]) => Promise<MonitorMention[]>;
