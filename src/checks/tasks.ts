import type { Errand } from "../probe/gate.ts";

/** A check's open work other than its pending links. A check is not done while it has a task. */
export function addTasks(db: D1Database, checkId: string, errands: Errand[]): D1PreparedStatement {
  return db
    .prepare(
      `INSERT OR IGNORE INTO tasks (check_id, key, errand)
       SELECT checks.id, value ->> 'key', value FROM checks, json_each(?2) WHERE checks.id = ?1 AND state = 'running'`,
    )
    .bind(checkId, JSON.stringify(errands));
}

export function finishTask(db: D1Database, { caller, key }: Errand): D1PreparedStatement {
  return db.prepare("DELETE FROM tasks WHERE check_id = ? AND key = ?").bind(caller.lane, key);
}

/** False once a repeated message's twin has done it, or the check has ended. */
export async function isTaskOpen(db: D1Database, { caller, key }: Errand): Promise<boolean> {
  return (
    (await db.prepare("SELECT 1 FROM tasks WHERE check_id = ? AND key = ?").bind(caller.lane, key).first()) !== null
  );
}

export async function listTasks(db: D1Database, checkId: string): Promise<Errand[]> {
  const { results } = await db
    .prepare("SELECT errand FROM tasks WHERE check_id = ?")
    .bind(checkId)
    .all<{ errand: string }>();
  return results.map((row) => JSON.parse(row.errand));
}
