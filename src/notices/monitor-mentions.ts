import { monitorReportUrl } from "../contract/monitor-addresses.ts";
import type { Env } from "../platform/env.ts";
import type { Notice } from "./notices.ts";

/** What a message says of a monitor. */
export interface MonitorMention {
  id: string;
  name: string;
  /** Null for a list of links. */
  target: string | null;
  reportUrl: string;
}

/** By id: those of the notices' monitors that still exist. */
export async function mentionMonitors(env: Env, notices: Notice[]): Promise<Map<string, MonitorMention>> {
  const ids = JSON.stringify([...new Set(notices.map((notice) => notice.monitorId))]);
  const monitors = await listMentions(env, "SELECT value FROM json_each(?)", ids);
  return new Map(monitors.map((monitor) => [monitor.id, monitor]));
}

export function listFollowedMonitors(env: Env, subscriberId: string): Promise<MonitorMention[]> {
  return listMentions(env, "SELECT monitor_id FROM recipients WHERE subscriber_id = ?", subscriberId);
}

async function listMentions(env: Env, selectIds: string, value: string): Promise<MonitorMention[]> {
  const { results } = await env.DB.prepare(
    `SELECT id, name, target, report_token AS token FROM monitors
     WHERE id IN (${selectIds}) AND NOT is_deleted ORDER BY name COLLATE NOCASE`,
  )
    .bind(value)
    .all<Omit<MonitorMention, "reportUrl"> & { token: string }>();
  return results.map(({ token, ...monitor }) => ({
    ...monitor,
    reportUrl: monitorReportUrl(env.PUBLIC_URL, token),
  }));
}
