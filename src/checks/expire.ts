import { eq, inArray, lte } from "drizzle-orm";
import pLimit from "p-limit";
import type { Env } from "../platform/env.ts";
import { logError } from "../platform/log.ts";
import { listOf, orm, type Statement } from "../platform/sql.ts";
import { ownerOf } from "./owner.ts";
import { checks } from "./tables.ts";

const CHECKS_A_RUN = 3000;
const CHECKS_AT_ONCE = 30;

/** Makes a check unreadable at once, and leaves deleting it to cron. */
export function hideCheck(db: D1Database, checkId: string): Statement {
  return orm(db).update(checks).set({ expiresAt: 0, idempotencyKey: null }).where(eq(checks.id, checkId));
}

export async function deleteCheck(env: Env, checkId: string): Promise<void> {
  await orm(env.DB).batch([hideCheck(env.DB, checkId)]);
  await deleteHidden(env, [checkId]);
}

/** An owner also ends its life by its own alarm, in case its summary is gone. */
export async function expireChecks(env: Env, now: number): Promise<void> {
  const rows = await orm(env.DB)
    .select({ id: checks.id })
    .from(checks)
    .where(lte(checks.expiresAt, now))
    .orderBy(checks.expiresAt)
    .limit(CHECKS_A_RUN);
  await deleteHidden(
    env,
    rows.map((row) => row.id),
  );
}

/** A summary goes only after its owner's storage, so that cron finds what is left to delete. */
async function deleteHidden(env: Env, checkIds: string[]): Promise<void> {
  const emptied: string[] = [];
  await pLimit(CHECKS_AT_ONCE).map(checkIds, (id) =>
    ownerOf(env, id)
      .delete()
      .then(
        () => emptied.push(id),
        (error: unknown) => logError("check-undeleted", error, { check: id }),
      ),
  );
  if (emptied.length > 0)
    await orm(env.DB)
      .delete(checks)
      .where(inArray(checks.id, listOf(emptied)));
}
