import { monitorReportUrl } from "../contract/monitor-addresses.ts";
import type { MonitorMention } from "../notices/monitor-mentions.ts";
import type { Env } from "../platform/env.ts";

/** For webhooks and digests: those of the monitors that still exist, in the order of their names. */
export async function mentionMonitors(env: Env, ids: string[]): Promise<MonitorMention[]> {
  const { results } = await env.DB.prepare(
    `SELECT id, name, target, report_token AS token FROM monitors
     WHERE id IN (SELECT value FROM json_each(?)) AND NOT is_deleted ORDER BY name COLLATE NOCASE`,
  )
    .bind(JSON.stringify(ids))
    .all<Omit<MonitorMention, "reportUrl"> & { token: string }>();
  return results.map(({ token, ...monitor }) => ({ ...monitor, reportUrl: monitorReportUrl(env.PUBLIC_URL, token) }));
}
