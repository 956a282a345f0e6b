// Monitors with a past, written straight to D1 as release 0.1.0 stored them. A monitor takes its past over when it is
// first looked at, so seed all of it before that.
import { randomUUID } from "node:crypto";
import { emptyTally } from "../../src/monitors/summary.ts";
import { type NewNotice, addNotices as prepareNotices } from "../../src/notices/notices.ts";
import { DAY_MS } from "../../src/rules/limits.ts";
import { REASONS, type Reason } from "../../src/rules/verdict/reasons.ts";
import type { Client } from "./client.ts";
import type { Service } from "./service.ts";

const NEVER = Date.parse("2100-01-01");

export type Seeded = Awaited<ReturnType<typeof seedMonitor>>;

/** Cron leaves it be, so it makes no request. */
export async function seedMonitor(
  service: Service,
  customer: Client,
  { name = "Harbour", kind = "site", target = "https://harbour.test/" as string | null, schedule = "weekly" } = {},
) {
  const id = `mon_${randomUUID()}`;
  await service.sql(
    `INSERT INTO monitors (id, account_id, name, kind, target, terms, schedule, report_token, badge_token,
       created_at, last_run_at, next_run_at, wake_at)
     VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, 'rep_' || ?1, 'bdg_' || ?1, ?8, ?8, ${NEVER}, ${NEVER})`,
    ...[
      id,
      customer.id,
      name,
      kind,
      target,
      '{"depth":"status","exclude":[],"suggest":[]}',
      schedule,
      Date.now() - DAY_MS,
    ],
  );
  const [reportUrl, badgeUrl] = [`${service.url}/m/rep_${id}`, `${service.url}/badge/bdg_${id}.svg`];
  return { id, accountId: customer.id as string, reportUrl, badgeUrl };
}

export interface SeededLink {
  url: string;
  health?: string | null;
  reason?: Reason;
  status?: number | null;
  /** The event that gave it its health, `daysAgo`. */
  event?: string;
  daysAgo?: number;
  dismissed?: boolean;
  sources?: { page: string; line: number; label: string }[];
  sourceCount?: number;
  suggestions?: { kind: string; url: string }[];
}

export async function seedLinks(service: Service, monitor: Seeded, links: SeededLink[]) {
  const rows = links.map(
    ({ health = "dead", reason = "not-found", status = 404, daysAgo = 1, sources = [], ...link }) => {
      const at = Date.now() - daysAgo * DAY_MS;
      const failures = health === "dead" || health === "unreachable" ? 3 : 1;
      const history = [0, 1, 2, 3, 4, 5].map((age) => [
        at - age * 3 * DAY_MS,
        age < failures ? reason : "ok",
        null,
        null,
      ]);
      const seen = { reason, status, evidence: null, checkedAt: at, suggestions: link.suggestions ?? [], history };
      return { sourceCount: sources.length, ...link, health, at, seen, sources, verdict: REASONS[reason].verdict };
    },
  );
  const values = [monitor.id, JSON.stringify(rows)];
  await service.sql(
    "INSERT OR IGNORE INTO watches (monitor_id, url, watched_at) SELECT ?1, value ->> 'url', 0 FROM json_each(?2)",
    ...values,
  );
  await service.sql(
    `UPDATE watches SET health = value ->> 'health', since = value ->> 'at', verdict = value ->> 'verdict',
       reported = nullif(value ->> 'event', 'link.recovered'), seen = value -> 'seen', sources = value -> 'sources',
       source_count = value ->> 'sourceCount', is_dismissed = coalesce(value ->> 'dismissed', 0)
     FROM (SELECT value FROM json_each(?2) LIMIT -1) WHERE monitor_id = ?1 AND url = value ->> 'url'`,
    ...values,
  );
  await service.sql(
    `INSERT INTO monitor_events (monitor_id, at, url, type, reason)
     SELECT ?1, value ->> 'at', value ->> 'url', value ->> 'event', value ->> '$.seen.reason' FROM json_each(?2)
     WHERE value ->> 'event' IS NOT NULL`,
    ...values,
  );
}

export const ALIVE = { health: "alive", reason: "ok", status: 200 } as const;

/** The sizes of its lists, by how many days ago they were noted. */
export async function seedTrend(service: Service, monitor: Seeded, days: Record<number, object>) {
  const { counts, lists } = emptyTally();
  const tallies = Object.entries(days).map(([daysAgo, sizes]) => {
    const total = Object.values(sizes).reduce((sum, size) => sum + size);
    return [daysAgo, { counts: { ...counts, total }, lists: { ...lists, ...sizes } }];
  });
  await service.sql(
    "INSERT INTO monitor_trends SELECT ?1, ?3 - key, value FROM json_each(?2)",
    ...[monitor.id, JSON.stringify(Object.fromEntries(tallies)), Math.floor(Date.now() / DAY_MS)],
  );
}

export function notice({ id, accountId }: Seeded, type: string, data: object) {
  const monitorId = type.startsWith("proof.") ? undefined : id;
  return { key: randomUUID(), accountId, monitorId, type, data } as NewNotice;
}

export function linkNotice(monitor: Seeded, type: string, url: string) {
  const isBack = type === "link.recovered";
  return notice(monitor, type, { url, reason: isBack ? "ok" : "not-found", status: isBack ? 200 : 404 });
}

/** Runs the product's own statement, by way of the test Worker's door to D1 and on its clock. Each link is watched. */
export async function addNotices(service: Service, notices: NewNotice[]) {
  const now = await service.now();
  await service.sql(
    `INSERT OR IGNORE INTO watches (monitor_id, url, watched_at)
     SELECT value ->> 'monitorId', value ->> '$.data.url', 0 FROM json_each(?) WHERE value ->> 'type' GLOB 'link.*'`,
    JSON.stringify(notices),
  );
  const { sql, params } = prepareNotices({} as D1Database, notices).toSQL();
  // The time is the statement's only number.
  await service.sql(sql, ...params.map((value) => (typeof value === "number" ? now : value)));
}
