import { findListedHosts } from "../do-not-crawl/listings.ts";
import type { Keep } from "../probe/gate.ts";
import { fragmentOf, hasQuery, hostOf, parseAddress, withoutWww } from "../rules/address/address.ts";
import { isExcluded } from "../rules/address/excludes.ts";
import { isInScope } from "../rules/address/scopes.ts";
import { DAY_MS, SECOND_MS } from "../rules/limits.ts";
import { addressesOf, type Depth, type Result, verdictOf } from "../rules/verdict/result.ts";
import type { Check } from "./check.ts";

/** No `maxAge` reaches further back than this. */
export const KEEP_ANSWERS_MS = 7 * DAY_MS;
const ROWS_A_RUN = 10_000;

/** Only a page that was read says anything about a fragment. */
function keyOf(url: string, depth: Depth): string {
  return (parseAddress(url)?.href ?? url) + (depth === "content" ? fragmentOf(url) : "");
}

/** For whom a link's result may be kept. A visitor's private answer is kept for nobody. */
export function keepFor(url: string, result: Result, depth: Depth, accountId: string | null): Keep | undefined {
  const owner = addressesOf(url, result).some(hasQuery) ? accountId : "";
  return owner === null ? undefined : { key: keyOf(url, depth), depth, owner };
}

/** Keeps what was ok, and forgets earlier answers for what is now known to be broken. */
export function storeAnswers(db: D1Database, answers: { keep: Keep; result: Result }[]): D1PreparedStatement[] {
  const ok = answers.filter(({ result }) => verdictOf(result) === "ok");
  const broken = answers.filter(({ result }) => verdictOf(result) === "broken");
  return [
    db
      .prepare(
        `INSERT INTO answers (url, depth, owner, checked_at, result)
         SELECT value ->> '$.keep.key', value ->> '$.keep.depth', value ->> '$.keep.owner',
                value ->> '$.result.checkedAt', value -> 'result'
         FROM json_each(?) WHERE true
         ON CONFLICT DO UPDATE SET checked_at = excluded.checked_at, result = excluded.result
         WHERE excluded.checked_at > checked_at`,
      )
      .bind(JSON.stringify(ok.map(({ keep, result }) => ({ keep, result })))),
    // '$' follows '#', so the range holds the address with every fragment.
    db
      .prepare(
        `DELETE FROM answers WHERE (url, depth, owner) IN (
           SELECT url, depth, owner FROM json_each(?) CROSS JOIN answers ON url >= value AND url < value || '$'
           WHERE url = value OR url >= value || '#')`,
      )
      .bind(JSON.stringify(broken.map(({ keep }) => keep.key))),
  ];
}

/** By link: an earlier ok answer that this check may use instead of asking. */
export async function findReusable(
  db: D1Database,
  check: Check,
  proven: string[],
  urls: string[],
): Promise<Map<string, Result>> {
  const { depth, maxAge, exclude } = check.terms;
  if (maxAge === 0 || urls.length === 0) return new Map();
  const { results: rows } = await db
    .prepare(
      `SELECT url, result FROM answers
       WHERE url IN (SELECT value FROM json_each(?)) AND depth = ? AND owner IN ('', ?) AND checked_at >= ?`,
    )
    .bind(
      JSON.stringify(urls.map((url) => keyOf(url, depth))),
      depth,
      check.accountId ?? "",
      Date.now() - Math.min(maxAge * SECOND_MS, KEEP_ANSWERS_MS),
    )
    .all<{ url: string; result: string }>();
  if (rows.length === 0) return new Map();

  const stored = new Map(rows.map((row) => [row.url, JSON.parse(row.result) as Result]));
  const found = urls.flatMap((url) => {
    const result = stored.get(keyOf(url, depth));
    return result ? [{ url, result, addresses: addressesOf(url, result) }] : [];
  });
  const hostsOf = (addresses: string[]): string[] => addresses.flatMap((url) => parseAddress(url)?.host ?? []);
  const listed = await findListedHosts(db, [...new Set(found.flatMap(({ addresses }) => hostsOf(addresses)))]);
  // Whoever fixes a link on their own site must see it fixed, and a break there must show at once.
  const pageHosts = [check.target, check.finalUrl].flatMap((url) => (url === null ? [] : withoutWww(hostOf(url))));
  const mustAsk = (host: string): boolean =>
    listed.has(host) || pageHosts.includes(withoutWww(host)) || isInScope(host, proven);
  const usable = found.filter(
    ({ addresses }) => !hostsOf(addresses).some(mustAsk) && !addresses.some((url) => isExcluded(url, exclude)),
  );
  return new Map(usable.map(({ url, result }) => [url, { ...result, cached: true }]));
}

/** Walks the table a stretch at a time. An index by age would cost a written row for each answer; reading is nearly free. */
export async function expireAnswers(db: D1Database, now: number): Promise<void> {
  const from = "coalesce((SELECT position FROM bookmarks WHERE job = 'answers'), '')";
  const to = await db
    .prepare(`SELECT url FROM answers WHERE url > ${from} ORDER BY url LIMIT 1 OFFSET ?`)
    .bind(ROWS_A_RUN)
    .first<string>("url");
  await db.batch([
    db
      .prepare(`DELETE FROM answers WHERE url > ${from} AND url <= ? AND checked_at < ?`)
      .bind(to ?? "\u{10FFFF}", now - KEEP_ANSWERS_MS),
    to === null
      ? db.prepare("DELETE FROM bookmarks WHERE job = 'answers'")
      : db.prepare("INSERT OR REPLACE INTO bookmarks (job, position) VALUES ('answers', ?)").bind(to),
  ]);
}
