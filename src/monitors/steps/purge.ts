import { and, eq } from "drizzle-orm";
import { deleteCheck } from "../../checks/expire.ts";
import { orm } from "../../platform/sql.ts";
import { readProgress } from "../store/progress.ts";
import { monitors, watches } from "../tables.ts";
import { advanceSoon } from "../waking.ts";
import type { Step } from "./step.ts";

/** Small enough that D1's one writer is never held for long. */
const WATCHES_A_DELETE = 5000;

/** Deletes some of a deleted monitor. Its row goes last, since that is how cron knows to come back. */
export async function purgeSome({ env, db, monitor }: Step, deleteStorage: () => Promise<void>): Promise<void> {
  const { run, batch, lastCheckId } = readProgress(db);
  const checkIds = [
    run?.id,
    run?.witnessId,
    batch?.id,
    batch?.witnessId,
    lastCheckId,
    monitor.checkId,
    monitor.lastCheckId,
  ];
  for (const id of new Set(checkIds)) if (id) await deleteCheck(env, id);
  await deleteStorage();
  const d1 = orm(env.DB);
  const [, gone] = await d1.batch([
    d1.delete(watches).where(eq(watches.monitorId, monitor.id)).limit(WATCHES_A_DELETE),
    d1.delete(monitors).where(and(eq(monitors.id, monitor.id), eq(monitors.total, 0))),
  ]);
  if (gone.meta.changes === 0) await advanceSoon(env, [monitor.id]);
}
