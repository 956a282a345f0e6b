// What webhooks and digests may know of monitors.

import { and, eq, exists } from "drizzle-orm";
import { monitorReportUrl } from "../contract/monitor-addresses.ts";
import { PROBLEM_LISTS } from "../contract/monitors.ts";
import type { DigestHooks, MonitorMention } from "../notices/monitor-mentions.ts";
import type { Env } from "../platform/env.ts";
import { orm } from "../platform/sql.ts";
import { findMonitors, type Monitor } from "./monitor.ts";
import { monitorOwner } from "./owner.ts";
import { watches } from "./tables.ts";

/** Those of the monitors that still exist, in the order of their names. */
export async function mentionMonitors(env: Env, ids: string[]): Promise<MonitorMention[]> {
  return (await findByName(env, ids)).map((monitor) => mention(env, monitor));
}

export const digestHooks: DigestHooks = {
  async describe(env, ids) {
    return (await findByName(env, ids)).map((monitor) => {
      const { summary, counts, sourceError, firstRunEndedAt } = monitor;
      return { ...mention(env, monitor), summary, total: counts.total, sourceError, firstRunEndedAt };
    });
  },

  async listProblems(env, monitorId, limit) {
    const owner = monitorOwner(env, monitorId);
    const slices = await Promise.all(PROBLEM_LISTS.map((list) => owner.listLinks({ lists: [list], limit, places: 1 })));
    return slices.flatMap(({ items }) => items).slice(0, limit);
  },

  isWatched(db, monitorId, url) {
    const isWatch = and(eq(watches.monitorId, monitorId), eq(watches.url, url), eq(watches.isDismissed, false));
    return exists(orm(db).select({ url: watches.url }).from(watches).where(isWatch));
  },
};

async function findByName(env: Env, ids: string[]): Promise<Monitor[]> {
  return (await findMonitors(env, ids)).sort((a, b) => a.name.localeCompare(b.name, "en"));
}

function mention(env: Env, { id, name, target, metadata, reportToken }: Monitor): MonitorMention {
  return { id, name, target, metadata, reportUrl: monitorReportUrl(env.PUBLIC_URL, reportToken) };
}
