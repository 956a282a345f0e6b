import { QUERY_LIMIT } from "../checks/add-links.ts";
import { type Check, callerOf, findRunningCheck } from "../checks/check.ts";
import { addTasks } from "../checks/tasks.ts";
import type { RepairKind } from "../contract/checks.ts";
import { sendErrands } from "../jobs.ts";
import { chunks } from "../platform/chunks.ts";
import type { Env } from "../platform/env.ts";
import { log } from "../platform/log.ts";
import type { Errand } from "../probe/gate.ts";
import { READ_BYTES } from "../probe/readers.ts";
import { provenScopes } from "../proofs/proven.ts";
import { WAYBACK_HOST } from "./wayback.ts";

/**
 * An errand compares one link at a time and holds three pages. This bounds the largest page of each, summed over a
 * check's errands, so the worst case stays within an isolate's 128 MB.
 */
export const ROOM_BYTES = 32 * 1024 * 1024;
/** Hosts are handed out in bulk, since a message for each would take longer than their comparisons. */
const LEAST_ROOM_BYTES = ROOM_BYTES / 4;
/** Fewer than the sweep allows before it fails a check: verdicts are worth having without their repairs. */
const MOST_RESENDS = 3;

/** Makes one kind of repair for those links of a check that begin with `prefix`. */
export interface RepairErrand extends Errand {
  kind: "repair";
  repair: RepairKind;
  prefix: string;
  /** For https. A host starts with the small reader, which does for most pages. */
  reader?: keyof typeof READ_BYTES;
  /** Stored as a task, but not begun until there is room for its pages. */
  isWaiting?: boolean;
}

type Stretch = Pick<RepairErrand, "repair" | "prefix" | "url" | "reader">;

/** Carries on where an errand met a page that its reader cannot hold. */
export function withLargePages(errand: RepairErrand): RepairErrand {
  return { ...errand, key: `large ${errand.key}`, reader: "bytes", isWaiting: true };
}

interface Progress {
  id: string;
  after: string | null;
  resends: number;
  openTasks: number;
  roomBytes: number;
}

/** Sorts after any text that can follow a prefix. */
export const LAST_CHARACTER = "\u{10FFFF}";
/** Sorts just after every http link. */
const PAST_HTTP = "http:0";
/** SQL for a link's scheme and host, up to and with the first slash of its path. */
const ORIGIN = "substr(url, 1, 8 + instr(substr(url, 9), '/'))";

/** SQL for the room that the errands under way leave, in a query on `checks`. */
const ROOM_LEFT = `(SELECT ${ROOM_BYTES} - coalesce(sum('${JSON.stringify(READ_BYTES)}' ->> (errand ->> 'reader')), 0)
  FROM tasks WHERE check_id = checks.id AND errand ->> 'isWaiting' IS NULL)`;

/**
 * Hands out the next repairs of those checks whose links all have their verdicts. Returns the checks that have none
 * left to hand out or to wait for. Safe to run twice at once: an errand passes over what is repaired.
 */
export async function advanceRepairs(env: Env, checkIds: string[]): Promise<string[]> {
  const { results } = await env.DB.prepare(
    `SELECT id, repairs_after AS after, resends, (SELECT count(*) FROM tasks WHERE check_id = id) AS openTasks,
       ${ROOM_LEFT} AS roomBytes
     FROM checks WHERE id IN (SELECT value FROM json_each(?)) AND state = 'running' AND pending = 0
       AND json_array_length(terms, '$.suggest') > 0
       AND NOT EXISTS (SELECT 1 FROM tasks WHERE check_id = id AND errand ->> 'kind' <> 'repair')`,
  )
    .bind(JSON.stringify(checkIds))
    .all<Progress>();
  const through: string[] = [];
  for (const progress of results) {
    if (progress.resends > MOST_RESENDS) await giveUp(env.DB, progress.id);
    else if ((await handOut(env, progress)) + progress.openTasks > 0) {
      await startWaiting(env, progress.id);
      continue;
    }
    through.push(progress.id);
  }
  return through;
}

async function giveUp(db: D1Database, checkId: string): Promise<void> {
  log("repairs-given-up", { check: checkId });
  await db.prepare("DELETE FROM tasks WHERE check_id = ?").bind(checkId).run();
}

/** Returns how many errands there were to hand out. */
async function handOut(env: Env, { id, after, openTasks, roomBytes }: Progress): Promise<number> {
  const { DB: db } = env;
  const check = await findRunningCheck(db, id);
  if (!check) return 0;
  const hasRoom = check.terms.suggest.includes("https") && roomBytes >= LEAST_ROOM_BYTES;
  const room = hasRoom ? Math.floor(roomBytes / READ_BYTES["few-bytes"]) : 0;
  const origins = room > 0 ? await listHttpOrigins(db, id, after, room) : [];
  // Noting the end spares each errand that finishes a search through all the links that need nothing.
  const reached = origins.length < room ? PAST_HTTP : (origins.at(-1) ?? "");
  const stretches = [
    ...(after === null ? await planForBroken(db, check) : []),
    ...origins.map((origin): Stretch => ({ repair: "https", prefix: origin, url: origin, reader: "few-bytes" })),
  ];
  if (stretches.length === 0 && (openTasks === 0 || reached <= (after ?? ""))) return 0;

  const caller = callerOf(check, await provenScopes(db, check.accountId, Date.now()));
  const errands = stretches.map(
    (stretch): RepairErrand => ({ kind: "repair", key: `${stretch.repair} ${stretch.prefix}`, caller, ...stretch }),
  );
  const written = await db.batch([
    ...[...chunks(errands, QUERY_LIMIT)].map((chunk) => addTasks(db, id, chunk)),
    db
      .prepare("UPDATE checks SET repairs_after = max(coalesce(repairs_after, ''), ?), moved_at = ? WHERE id = ?")
      .bind(reached, Date.now(), id),
  ]);
  // Errands that end together all find the same ones to hand out, and the first to store them sends them.
  if (written.slice(0, -1).some(({ meta }) => meta.changes > 0)) await sendErrands(env, errands);
  return errands.length;
}

/** The update is the claim on the room. */
async function startWaiting(env: Env, checkId: string): Promise<void> {
  const { results } = await env.DB.prepare(
    `UPDATE tasks SET errand = json_remove(errand, '$.isWaiting') WHERE check_id = ?1 AND key IN (
       SELECT key FROM tasks WHERE check_id = ?1 AND errand ->> 'isWaiting'
       LIMIT coalesce((SELECT max(0, ${ROOM_LEFT} / ${READ_BYTES.bytes}) FROM checks WHERE id = ?1), 0))
     RETURNING errand`,
  )
    .bind(checkId)
    .all<{ errand: string }>();
  await sendErrands(
    env,
    results.map((row): RepairErrand => JSON.parse(row.errand)),
  );
}

/** One errand for the Archive, whose pace is the same for any number, and one for each host that has patterns. */
async function planForBroken(db: D1Database, check: Check): Promise<Stretch[]> {
  if (check.counts.broken === 0) return [];
  const { results } = await db
    .prepare(
      `SELECT DISTINCT ${ORIGIN} AS origin FROM links INDEXED BY links_with_problems
       WHERE verdict <> 'ok' AND check_id = ? AND verdict = 'broken' AND (url GLOB 'http://*' OR url GLOB 'https://*')
         AND rtrim(substr(origin, instr(origin, '//') + 2), './') IN (SELECT host FROM rewrites)`,
    )
    .bind(check.id)
    .all<{ origin: string }>();
  const rewritten = results.map(({ origin }): Stretch => ({ repair: "rewritten", prefix: origin, url: origin }));
  const archive: Stretch = { repair: "archive", prefix: "", url: `https://${WAYBACK_HOST}/` };
  return check.terms.suggest.includes("archive") ? [archive, ...rewritten] : rewritten;
}

/**
 * The next origins with a working http link that does not simply redirect to its twin. Each step leaps to the end
 * of an origin, so the cost follows the number of hosts and not of links.
 */
async function listHttpOrigins(db: D1Database, checkId: string, after: string | null, most: number): Promise<string[]> {
  const firstFrom = (start: string): string =>
    `(SELECT ${ORIGIN} FROM links WHERE check_id = ?1 AND url > ${start} AND url < '${PAST_HTTP}' AND verdict = 'ok'
        AND NOT (json_array_length(result, '$.redirects') = 1 AND result ->> 'finalUrl' = 'https' || substr(url, 5))
      ORDER BY url LIMIT 1)`;
  const { results } = await db
    .prepare(
      `WITH RECURSIVE origins (origin) AS (
         SELECT ${firstFrom("?2")}
         UNION ALL SELECT ${firstFrom("origin || ?3")} FROM origins WHERE origin IS NOT NULL LIMIT ?4)
       SELECT origin FROM origins WHERE origin IS NOT NULL`,
    )
    .bind(checkId, after ? after + LAST_CHARACTER : "http://", LAST_CHARACTER, most)
    .all<{ origin: string }>();
  return results.map((row) => row.origin);
}
