import { findCheck } from "../checks/read.ts";
import type { Env } from "../platform/env.ts";
import { closeCheck, finishWork } from "./finish-work.ts";
import { findMonitor } from "./monitor.ts";
import { startWork } from "./start-work.ts";
import { takeResults } from "./take-results.ts";
import { LOOK_AGAIN_MS, tendSoon, wakeAt } from "./waking.ts";
import { WATCHES_A_DELETE } from "./watch-list.ts";

/**
 * Takes a monitor's next step. A monitor has one check open at a time, so that a long list never floods the gates:
 * it starts one, waits for it, takes its results a page at a time, and sleeps until more is due.
 */
export async function tendMonitor(env: Env, monitorId: string): Promise<void> {
  const { DB: db } = env;
  const monitor = await findMonitor(db, monitorId);
  if (!monitor) return purgeDeleted(env, monitorId);
  const { open } = monitor;
  if (!open) return startWork(env, monitor);

  const now = Date.now();
  const check = await findCheck(env, open.checkId);
  // Its id is noted a moment before a check exists. After longer, it has been deleted or was never stored.
  if (!check && now - open.startedAt >= LOOK_AGAIN_MS) return closeCheck(env, monitor, open.checkId, []);
  if (!check || check.state === "running") {
    await wakeAt(db, monitorId, now + LOOK_AGAIN_MS).run();
    return;
  }

  const takenTo = await takeResults(env, monitor, check, open.takenTo);
  if (takenTo === null) return finishWork(env, monitor, check);
  // Of two messages that took the same page, only one carries on.
  const { meta } = await db
    .prepare("UPDATE monitors SET taken_to = ?, wake_at = ? WHERE id = ? AND check_id = ? AND taken_to = ?")
    .bind(takenTo, now + LOOK_AGAIN_MS, monitorId, check.id, open.takenTo)
    .run();
  if (meta.changes > 0) await tendSoon(env, [monitorId]);
}

async function purgeDeleted(env: Env, monitorId: string): Promise<void> {
  const { DB: db } = env;
  const [, , left] = await db.batch([
    db
      .prepare(
        `DELETE FROM watches WHERE monitor_id = ?1
         AND url IN (SELECT url FROM watches WHERE monitor_id = ?1 LIMIT ${WATCHES_A_DELETE})`,
      )
      .bind(monitorId),
    db.prepare("DELETE FROM monitors WHERE id = ? AND total = 0").bind(monitorId),
    wakeAt(db, monitorId, Date.now() + LOOK_AGAIN_MS),
  ]);
  if (left?.meta.changes) await tendSoon(env, [monitorId]);
}
