import type { BacklogView } from "../contract/admin.ts";
import { timestamp } from "../contract/checks.ts";
import { parseAddress } from "../rules/address/address.ts";
import { groupBy } from "../rules/groups.ts";

/** Pending links have no index, which would cost two written rows for every link. So a search stops after this many. */
const LINKS_READ = 100_000;
const HOSTS_SHOWN = 10;
/** More than are shown, since one host can be written with several ports. */
const AUTHORITIES_READ = 100;

const RUNNING = "checks WHERE is_followed_up = 0 AND state = 'running'";

type Totals = Pick<BacklogView, "runningChecks" | "pendingLinks">;
type Busiest = Pick<BacklogView, "busiestHosts" | "linksSampled">;

/** Reads the running checks and a bounded number of their links, however much else is stored. */
export async function readCheckBacklog(db: D1Database): Promise<Totals & Busiest & Pick<BacklogView, "oldestPending">> {
  const [totals, oldestPending, busiest] = await Promise.all([
    db.prepare(`SELECT count(*) AS runningChecks, coalesce(sum(pending), 0) AS pendingLinks FROM ${RUNNING}`).first(),
    findOldestPending(db),
    findBusiestHosts(db),
  ]);
  return { ...(totals as Totals), oldestPending, ...busiest };
}

async function findOldestPending(db: D1Database): Promise<BacklogView["oldestPending"]> {
  const check = await db
    .prepare(`SELECT id, created_at FROM ${RUNNING} AND pending > 0 ORDER BY created_at LIMIT 1`)
    .first<{ id: string; created_at: number }>();
  if (!check) return null;
  const url = await db
    .prepare(
      "SELECT url FROM (SELECT url, verdict FROM links WHERE check_id = ? LIMIT ?) WHERE verdict IS NULL LIMIT 1",
    )
    .bind(check.id, LINKS_READ)
    .first<string>("url");
  return { checkId: check.id, url, since: timestamp(check.created_at) };
}

/** Looks at the checks with most pending links first. */
async function findBusiestHosts(db: D1Database): Promise<Busiest> {
  const { results } = await db
    .prepare(
      `WITH fullest AS MATERIALIZED (SELECT id FROM ${RUNNING} AND pending > 0 ORDER BY pending DESC LIMIT ?1),
         sample AS (SELECT substr(url, instr(url, '://') + 3) AS rest, verdict
                    FROM fullest CROSS JOIN links ON check_id = id LIMIT ?1)
       SELECT substr(rest, 1, instr(rest, '/')) AS authority, count(*) AS links, sum(count(*)) OVER () AS sampled
       FROM sample WHERE verdict IS NULL GROUP BY authority ORDER BY links DESC LIMIT ?2`,
    )
    .bind(LINKS_READ, AUTHORITIES_READ)
    .all<{ authority: string; links: number; sampled: number }>();
  const byHost = groupBy(results, ({ authority }) => parseAddress(`http://${authority}`)?.host);
  const busiestHosts = [...byHost]
    .flatMap(([host, rows]) => (host ? { host, pendingLinks: rows.reduce((sum, row) => sum + row.links, 0) } : []))
    .sort((a, b) => b.pendingLinks - a.pendingLinks)
    .slice(0, HOSTS_SHOWN);
  return { busiestHosts, linksSampled: results[0]?.sampled ?? 0 };
}
