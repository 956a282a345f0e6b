import { dueTime, insertLinks, linkChunks, type NewLink, SOURCES_LIMIT } from "../checks/add-links.ts";
import { sendLinks } from "../checks/link-batches.ts";
import type { Env } from "../platform/env.ts";
import type { CrawlErrand } from "./crawl.ts";

/**
 * Adds what a page or sitemap links to, in one transaction with `alongside`, and sets the new links going.
 * A link that the crawl already has only gains the new places where it stands.
 */
export async function addFoundLinks(
  env: Env,
  { caller: { lane: checkId }, terms }: CrawlErrand,
  links: NewLink[],
  alongside: D1PreparedStatement[],
): Promise<void> {
  const { DB: db } = env;
  const now = Date.now();
  const additions = [...linkChunks(links)].flatMap((chunk) => [
    addSources(db, checkId, chunk),
    ...insertLinks(db, checkId, chunk, now),
  ]);
  const results = await db.batch<{ url?: string }>([...alongside, ...additions]);
  const added = results.flatMap(({ results: rows }) => rows.flatMap((row) => row.url ?? []));
  if (added.length === 0) return;
  await sendLinks(env, checkId, added);
  await db
    .prepare("UPDATE checks SET due_at = ?1 WHERE id = ?2 AND due_at < ?1")
    .bind(dueTime(env, added, terms.exclude, now), checkId)
    .run();
}

function addSources(db: D1Database, checkId: string, chunk: string): D1PreparedStatement {
  return db
    .prepare(
      `UPDATE links SET source_count = source_count + found.count,
         sources = iif(source_count >= ?3 OR length(links.sources) + length(found.sources) > ?4, links.sources,
           (SELECT json_group_array(json(value)) FROM (
              SELECT value FROM json_each(links.sources) UNION ALL SELECT value FROM json_each(found.sources) LIMIT ?3)))
       FROM (SELECT url, value ->> 'sourceCount' AS count, value -> 'sources' AS sources
             FROM json_each(?2) CROSS JOIN links ON check_id = ?1 AND url = value ->> 'url' LIMIT -1) AS found
       WHERE check_id = ?1 AND links.url = found.url`,
    )
    .bind(checkId, chunk, SOURCES_LIMIT.count, SOURCES_LIMIT.size);
}
