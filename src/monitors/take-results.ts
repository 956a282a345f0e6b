import type { Check } from "../checks/check.ts";
import { listLinks, MOST_LINKS_A_PAGE } from "../checks/read.ts";
import type { LinkView } from "../contract/checks.ts";
import { MONITOR_LIMITS } from "../contract/monitors.ts";
import { chunks } from "../platform/chunks.ts";
import type { Env } from "../platform/env.ts";
import { QUERY_LIMIT } from "../platform/sql.ts";
import { mayCrawl, provenScopes } from "../proofs/proven.ts";
import { parseAddress, withoutFragment } from "../rules/address/address.ts";
import { isSameSite } from "../rules/address/site.ts";
import { DAY_MS, HOUR_MS } from "../rules/limits.ts";
import {
  type Alarm,
  findDoubtful,
  findNews,
  HEALTH,
  isCircumstantial,
  NO_HEALTH,
  signOf,
} from "../rules/verdict/health.ts";
import { REASONS, type Reason } from "../rules/verdict/reasons.ts";
import type { Result } from "../rules/verdict/result.ts";
import { addEvents, type MonitorChange } from "./events.ts";
import { NOT_WATCHED } from "./finish-work.ts";
import { findHealthRecords, type HealthRecord, recordTest, storeHealthRecords } from "./health-records.ts";
import type { Monitor } from "./monitor.ts";
import { judgeHosts } from "./set-aside.ts";
import { wakeWatchers } from "./waking.ts";
import { addWatches } from "./watch-list.ts";
import type { Seen } from "./watched-links.ts";

/** After a test that could not be made for a passing cause. */
const RETRY_MS: Partial<Record<Reason, number>> = { "checker-error": HEALTH.retestAfterFaultMs, "over-limit": DAY_MS };

interface Watch {
  url: string;
  watched_at: number;
  is_dismissed: number;
  reported: Alarm | null;
  seen: string | null;
}

/** A watched link, its result in the check, and its health with that result counted. */
interface Sighting {
  watch: Watch;
  link: LinkView;
  result: Result;
  record: HealthRecord | undefined;
}

/**
 * Takes one page of an ended check's results into the links' health and the monitor's watch list, in one batch that
 * is safe to repeat. Returns the page's last URL, or null when no page follows.
 */
export async function takeResults(env: Env, monitor: Monitor, check: Check, after: string): Promise<string | null> {
  const { DB: db } = env;
  const now = Date.now();
  const links = await listLinks(env, check, { limit: MOST_LINKS_A_PAGE, after });
  const isRun = check.kind !== "urls" && check.state !== "failed";
  const found = isRun ? links.filter((link) => !NOT_WATCHED.includes(link.reason)) : [];
  if (found.length > 0) await db.batch(addWatches(db, monitor.id, found, check.createdAt));

  const urls = links.map((link) => link.url);
  const [watches, records, proven] = await Promise.all([
    findWatches(db, monitor.id, urls),
    findHealthRecords(db, monitor.accountId, monitor.terms.depth, urls),
    provenScopes(db, monitor.accountId, now),
  ]);
  const results = links.flatMap((link) => {
    const watch = watches.get(link.url);
    return watch ? { watch, link, result: resultOf(link) } : [];
  });
  const tested = countTests(monitor, results, records);
  const changed = tested.filter(
    ({ url, health }) => records.has(url) && records.get(url)?.health.state !== health.state,
  );
  for (const record of tested) records.set(record.url, record);

  const updates = results.map((one) => {
    const isOwnHost = parseAddress(one.link.url) !== null && mayCrawl(env, proven, one.link.url);
    const isLeftToRuns = isPartOfSource(monitor, check, one.link.url);
    return updateWatch({ ...one, record: records.get(one.link.url) }, { isRun, isOwnHost, isLeftToRuns, now });
  });
  const changes = updates.flatMap(({ change }) => change ?? []);
  await db.batch([
    ...storeHealthRecords(db, tested),
    ...storeWatches(
      db,
      monitor,
      updates.map(({ row }) => row),
    ),
    ...addEvents(db, monitor, changes, check.endedAt ?? now),
    ...wakeWatchers(
      db,
      changed.map((record) => record.url),
      monitor.id,
    ),
  ]);
  await judgeHosts(env, tested, now);
  return links[MOST_LINKS_A_PAGE - 1]?.url ?? null;
}

export function resultOf({ reason, evidence, status, finalUrl, redirects, checkedAt, cached }: LinkView): Result {
  return {
    reason,
    evidence: evidence ?? undefined,
    status,
    finalUrl: redirects.length > 0 ? finalUrl : undefined,
    redirects,
    checkedAt: Date.parse(checkedAt),
    cached: cached || undefined,
  };
}

/** The new records of the links whose result is news. A resting link's result is its record's own. */
function countTests(
  { accountId, terms: { depth } }: Monitor,
  results: Omit<Sighting, "record">[],
  records: Map<string, HealthRecord>,
): HealthRecord[] {
  const tests = results
    .map(({ link: { url }, result }) => ({ url, result, before: records.get(url) }))
    .filter(({ result, before }) => !isCircumstantial(result) && result.checkedAt > (before?.result.checkedAt ?? 0));
  const doubtful = findDoubtful(tests);
  return tests.map((test) => {
    const { url, before, result } = test;
    return recordTest({ url, depth, accountId }, before, result, doubtful.has(test) ? "nothing" : signOf(result));
  });
}

function updateWatch(
  sighting: Sighting,
  { isRun, isOwnHost, isLeftToRuns, now }: { isRun: boolean; isOwnHost: boolean; isLeftToRuns: boolean; now: number },
): { row: object; change: MonitorChange | null } {
  const { watch, link, record } = sighting;
  const { url } = link;
  const health = record?.health ?? NO_HEALTH;
  const news = record ? findNews(watch.reported, health, { sign: signOf(record.result), isOwnHost }) : null;
  const seen = noteSighting(sighting);
  const row = {
    url,
    health: health.state,
    since: health.since && Math.max(health.since, watch.watched_at),
    verdict: REASONS[seen.reason].verdict,
    reported: news === "link.recovered" ? null : (news ?? watch.reported),
    seen,
    dueAt: isLeftToRuns ? null : nextLookAt(sighting, now),
    owner: record?.owner ?? "",
    recordedAt: record?.result.checkedAt ?? 0,
    ...(isRun && { sources: link.sources, sourceCount: link.sourceCount }),
  };
  if (news === null || watch.is_dismissed) return { row, change: null };
  return { row, change: { type: news, data: { url, reason: seen.reason, status: seen.status } } };
}

/** Shows the record's result, which another monitor's test may have brought, unless the link could not be tested. */
function noteSighting({ watch, link, result, record }: Sighting): Seen {
  const latest = record && !isCircumstantial(result) ? record.result : result;
  const { reason, evidence = null, status, finalUrl, checkedAt } = latest;
  const history = (JSON.parse(watch.seen ?? "null") as Seen | null)?.history ?? [];
  if (checkedAt >= watch.watched_at && checkedAt > (history[0]?.[0] ?? 0)) {
    history.unshift([checkedAt, reason, status, record?.health.state ?? null]);
  }
  const suggestions = reason === link.reason ? link.suggestions : [];
  return {
    reason,
    evidence,
    status,
    finalUrl,
    checkedAt,
    suggestions,
    history: history.slice(0, MONITOR_LIMITS.history),
  };
}

function nextLookAt({ result, record }: Sighting, now: number): number | null {
  if (!record || isCircumstantial(result)) return now + (RETRY_MS[result.reason] ?? HEALTH.retestAliveMs);
  // Another monitor's test came in meanwhile. A further look costs no request, and brings suggestions that fit.
  if (record.result.reason !== result.reason) return 0;
  // If it is still due, another monitor has claimed its test.
  return record.dueAt !== null && record.dueAt <= now ? now + HOUR_MS : record.dueAt;
}

/**
 * Links that only runs test. A site's own links are left to its crawls, which obey robots.txt and end when the proof
 * lapses. A page's links to itself are judged as it is read, and must not have it read again.
 */
function isPartOfSource({ kind, target, readUrl }: Monitor, check: Check, url: string): boolean {
  if (kind === "site") return isSameSite(url, target ?? "");
  return kind === "page" && withoutFragment(url) === withoutFragment(check.finalUrl ?? readUrl ?? "");
}

async function findWatches(db: D1Database, monitorId: string, urls: string[]): Promise<Map<string, Watch>> {
  const watches = new Map<string, Watch>();
  for (const chunk of chunks(urls, QUERY_LIMIT)) {
    const { results } = await db
      .prepare(
        `SELECT url, watched_at, is_dismissed, reported, seen FROM watches
         WHERE monitor_id = ? AND url IN (SELECT value FROM json_each(?))`,
      )
      .bind(monitorId, JSON.stringify(chunk))
      .all<Watch>();
    for (const watch of results) watches.set(watch.url, watch);
  }
  return watches;
}

/** Writes only the rows that differ. A link whose record has changed since it was read stays due. */
function storeWatches(db: D1Database, { id, terms }: Monitor, rows: object[]): D1PreparedStatement[] {
  const columns = "(health, since, verdict, reported, seen, sources, source_count, due_at)";
  const values = `(
    value ->> 'health', value ->> 'since', value ->> 'verdict', value ->> 'reported', value -> 'seen',
    coalesce(value -> 'sources', sources), coalesce(value ->> 'sourceCount', source_count),
    iif(EXISTS (SELECT 1 FROM health WHERE health.url = watches.url AND depth = ?3 AND owner = value ->> 'owner'
                AND checked_at > value ->> 'recordedAt'), 0, value ->> 'dueAt'))`;
  return [...chunks(rows, QUERY_LIMIT)].map((chunk) =>
    db
      .prepare(
        `WITH arrivals AS MATERIALIZED (SELECT value ->> 'url' AS link, value FROM json_each(?2))
         UPDATE watches SET ${columns} = ${values} FROM arrivals
         WHERE monitor_id = ?1 AND url IN (SELECT link FROM arrivals) AND url = link AND ${columns} IS NOT ${values}`,
      )
      .bind(id, JSON.stringify(chunk), terms.depth),
  );
}
