import { eq, sql } from "drizzle-orm";
import type { Env } from "../../platform/env.ts";
import type { ObjectDb } from "../../platform/object-sql.ts";
import { orm } from "../../platform/sql.ts";
import { provenScopes } from "../../proofs/proven.ts";
import type { MonitorRow } from "../monitor.ts";
import type { Source } from "../rules/source.ts";
import { readProgress } from "../store/progress.ts";
import { monitorSummaries, monitors } from "../tables.ts";
import { LOOK_AGAIN_MS } from "../waking.ts";

export interface Settings extends MonitorRow {
  isPaused: boolean;
}

/** What one step of a monitor works with. Its object takes one step at a time. */
export interface Step {
  env: Env;
  db: ObjectDb;
  monitor: Settings;
  /** The scopes that the account has proven control of. */
  proven: string[];
}

/** Also makes sure that cron comes back, should the step be lost half-way. Null for a monitor that does not exist. */
export async function loadSettings(env: Env, id: string): Promise<Pick<Step, "monitor" | "proven"> | null> {
  const db = orm(env.DB);
  const now = Date.now();
  const [[row], [more]] = await db.batch([
    db
      .update(monitors)
      .set({ wakeAt: sql`min(${monitors.wakeAt}, ${now + LOOK_AGAIN_MS})` })
      .where(eq(monitors.id, id))
      .returning(),
    db.select({ isPaused: monitorSummaries.isPaused }).from(monitorSummaries).where(eq(monitorSummaries.monitorId, id)),
  ]);
  if (!row) return null;
  return {
    monitor: { ...row, isPaused: more?.isPaused ?? false },
    proven: await provenScopes(env.DB, row.accountId, now),
  };
}

export function sourceOf({ db, monitor: { kind, target, terms } }: Step): Source {
  return { kind, target, readUrl: readProgress(db).readUrl, exclude: terms.exclude };
}
