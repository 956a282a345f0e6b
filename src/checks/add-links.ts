import type { Cut } from "../contract/checks.ts";
import { chunks } from "../platform/chunks.ts";
import type { Env } from "../platform/env.ts";
import { parseAddress } from "../rules/address/address.ts";
import { isExcluded } from "../rules/address/excludes.ts";
import { isOwnMachine } from "../rules/address/guard.ts";
import { dayOf } from "../rules/days.ts";
import type { Source } from "../rules/extraction/found-link.ts";
import { groupBy } from "../rules/groups.ts";
import { LIMITS } from "../rules/limits.ts";
import { USUAL_TURN_MS } from "./time-left.ts";

/** D1 allows 2 MB a value. */
export const QUERY_LIMIT = { count: 5000, size: 1_000_000 };
/** A hundred sources fit unless their pages have very long addresses. */
export const SOURCES_LIMIT = { count: LIMITS.sourcesPerLink, size: 48_000 };

export interface NewLink {
  url: string;
  sources?: Source[];
  sourceCount?: number;
  /** When the link was cited, to choose among archive copies. */
  citedAt?: number;
}

/** Links as JSON arrays, each small enough for one query. Made one at a time, since all of them can be tens of MB. */
export function* linkChunks(links: readonly NewLink[]): Generator<string> {
  const rows = links.map(({ url, sources = [], sourceCount = 0, citedAt }) => {
    const [kept = []] = chunks(sources, SOURCES_LIMIT);
    return { url, sources: kept, sourceCount, citedAt };
  });
  for (const chunk of chunks(rows, QUERY_LIMIT)) yield JSON.stringify(chunk);
}

/**
 * Stores the links of a chunk that the check does not have yet, as pending, as far as the account's quotas allow.
 * Run the statements in one batch: the first returns the `url` of each link that it added.
 */
export function insertLinks(db: D1Database, checkId: string, chunk: string, now: number): D1PreparedStatement[] {
  const isNew = "NOT EXISTS (SELECT 1 FROM links WHERE check_id = ?1 AND url = value ->> 'url')";
  return [
    db
      .prepare(
        `INSERT INTO links (check_id, url, cited_at, source_count, sources)
         SELECT ?1, value ->> 'url', value ->> 'citedAt', value ->> 'sourceCount', value -> 'sources'
         FROM json_each(?2) WHERE ${isNew}
         LIMIT coalesce((
           SELECT iif(accounts.id IS NULL, -1,
             max(0, min(daily_quota - iif(day = ?3, links_today, 0), storage_quota - links_stored)))
           FROM checks LEFT JOIN accounts ON accounts.id = account_id WHERE checks.id = ?1 AND state = 'running'
         ), 0)
         RETURNING url`,
      )
      .bind(checkId, chunk, dayOf(now)),
    db
      .prepare(
        `UPDATE checks SET total = total + changes(), moved_at = ?3,
           cut_short = coalesce(cut_short, (SELECT 'quota' FROM json_each(?2) WHERE ${isNew}))
         WHERE id = ?1 AND state = 'running'`,
      )
      .bind(checkId, chunk, now),
  ];
}

/** The first cut is the one that is reported. */
export function noteCut(db: D1Database, checkId: string, cut: Cut | null): D1PreparedStatement {
  return db.prepare("UPDATE checks SET cut_short = ? WHERE id = ? AND cut_short IS NULL").bind(cut, checkId);
}

/** When the busiest host among `urls` can be through with them. */
export function dueTime(env: Env, urls: string[], exclude: string[], now: number): number {
  const asked = urls.filter((url) => !isExcluded(url, exclude));
  const addresses = new Map(asked.flatMap((url) => parseAddress(url) ?? []).map(({ href, host }) => [href, host]));
  const paced = [...addresses].filter(([href]) => !isOwnMachine(href, env.OWN_HOSTS ?? []));
  const byHost = [...groupBy(paced, ([, host]) => host).values()];
  return now + byHost.reduce((most, own) => Math.max(most, own.length), 0) * USUAL_TURN_MS;
}
