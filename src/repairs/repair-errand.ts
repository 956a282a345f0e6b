import { findRunningCheck } from "../checks/check.ts";
import { concludeChecks } from "../checks/conclude.ts";
import { takesRequests } from "../checks/suggestions.ts";
import { addTasks, finishTask, isTaskOpen } from "../checks/tasks.ts";
import type { RepairKind } from "../contract/checks.ts";
import type { Repair } from "../contract/repairs.ts";
import type { ErrandContext } from "../jobs.ts";
import { logError } from "../platform/log.ts";
import { Halted } from "../probe/gate.ts";
import { SECOND_MS } from "../rules/limits.ts";
import { ArchiveRepairer } from "./archive.ts";
import { HttpsRepairer } from "./https.ts";
import { LAST_CHARACTER, type RepairErrand, withLargePages } from "./plan.ts";
import type { OpenLink, RepairContext, Repairer } from "./repairer.ts";
import { RewriteRepairer } from "./rewritten.ts";

const REPAIRERS: Record<RepairKind, new (context: RepairContext) => Repairer> = {
  https: HttpsRepairer,
  archive: ArchiveRepairer,
  rewritten: RewriteRepairer,
};

/** An address and a repair of 8 KB each, this many times, fit one D1 value. */
const LINKS_A_QUERY = 100;
/** The most work that is done again after an errand was lost. */
const SAVE_EVERY_MS = 10 * SECOND_MS;

type Found = [url: string, repair: Repair];

/** Repairs links one after another. The pace allows no more, and so only one link's pages are in memory. */
export async function repairLinks(errand: RepairErrand, context: ErrandContext): Promise<void> {
  const { DB: db } = context.env;
  const [check, isOpen] = await Promise.all([findRunningCheck(db, errand.caller.lane), isTaskOpen(db, errand)]);
  if (!check || !isOpen) return;
  // The sweep sends every open task, those that wait for room too.
  if (errand.isWaiting) return concludeChecks(context.env, [check.id]);

  const repairer = new REPAIRERS[errand.repair]({ ...context, check, errand });
  const found: Found[] = [];
  const sequel: RepairErrand[] = [];
  let savedAt = Date.now();
  for await (const link of eachOpenLink(db, errand)) {
    const repair = await repairer.repair(link).catch((error: unknown): Repair => {
      if (error instanceof Halted) throw error;
      logError("repair-failed", error, { kind: errand.repair, check: check.id });
      return { obstacle: "our-fault" };
    });
    if (errand.reader === "few-bytes" && repair && "obstacle" in repair && repair.obstacle === "too-large") {
      sequel.push(withLargePages(errand));
      break;
    }
    if (repair) found.push([link.url, repair]);
    if (found.length < LINKS_A_QUERY && Date.now() - savedAt < SAVE_EVERY_MS) continue;
    await db.batch(save(db, errand, found.splice(0)));
    savedAt = Date.now();
  }
  await db.batch([...save(db, errand, found), addTasks(db, check.id, sequel), finishTask(db, errand)]);
  await concludeChecks(context.env, [check.id]);
}

async function* eachOpenLink(db: D1Database, { caller, repair, prefix }: RepairErrand): AsyncGenerator<OpenLink> {
  const candidates =
    repair === "https"
      ? "links WHERE verdict = 'ok'"
      : "links INDEXED BY links_with_problems WHERE verdict <> 'ok' AND verdict = 'broken'";
  const query = db.prepare(
    `SELECT url, result, cited_at AS citedAt FROM ${candidates}
     AND check_id = ? AND url >= ? AND url < ? AND repairs -> ? IS NULL ORDER BY url LIMIT ${LINKS_A_QUERY + 1}`,
  );
  // The row beyond a page is where the next page starts.
  for (let from: string | undefined = prefix; from !== undefined; ) {
    const page: D1Result<Omit<OpenLink, "result"> & { result: string }> = await query
      .bind(caller.lane, from, prefix + LAST_CHARACTER, repair)
      .all();
    from = page.results[LINKS_A_QUERY]?.url;
    const links = page.results.slice(0, LINKS_A_QUERY).map((row) => ({ ...row, result: JSON.parse(row.result) }));
    yield* links.filter(({ url, result }) => takesRequests(repair, url, result));
  }
}

/** Also tells the sweep that the check is getting somewhere. */
function save(db: D1Database, { caller, repair }: RepairErrand, found: Found[]): D1PreparedStatement[] {
  return [
    db
      .prepare(
        `UPDATE links SET repairs = json_insert(coalesce(repairs, '{}'), '$.' || ?2, json(found.repair))
         FROM (SELECT url, value -> 1 AS repair
               FROM json_each(?3) CROSS JOIN links ON check_id = ?1 AND url = value ->> 0) AS found
         WHERE check_id = ?1 AND links.url = found.url`,
      )
      .bind(caller.lane, repair, JSON.stringify(found)),
    db
      .prepare("UPDATE checks SET moved_at = ?, resends = 0 WHERE id = ? AND state = 'running'")
      .bind(Date.now(), caller.lane),
  ];
}
