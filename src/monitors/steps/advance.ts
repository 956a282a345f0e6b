// A monitor's life, a step at a time. Each step is safe to repeat, and cron repeats one that is lost.

import { and, eq, inArray, isNotNull, lte } from "drizzle-orm";
import { deleteCheck } from "../../checks/expire.ts";
import { startCheck } from "../../checks/start.ts";
import { logError } from "../../platform/log.ts";
import { listOf, orm } from "../../platform/sql.ts";
import { expireEvents } from "../store/events.ts";
import { changeLinks, forgetLongGoneLinks } from "../store/links.ts";
import { changeProgress, readProgress } from "../store/progress.ts";
import { watches } from "../tables.ts";
import { advanceSoon } from "../waking.ts";
import { followBatch, followRun } from "./follow-checks.ts";
import { openChecks } from "./open-checks.ts";
import { publish, registerLinks } from "./publish.ts";
import type { Step } from "./step.ts";

const WAKE_UPS_A_STEP = 500;

/** Takes the results that have come, opens the checks that are due, and publishes how things stand. */
export async function advance(step: Step): Promise<void> {
  const { env, db, monitor } = step;
  const before = readProgress(db);
  await takeWakeUps(step);
  const turns = [
    before.batch && (await followBatch(step, before.batch)),
    before.run && (await followRun(step, before.run)),
  ];
  const hasMore = turns.includes("more");
  await registerLinks(step);
  // New links do not wait for cron, but a backlog does: that is what spreads it out.
  const isHeldBack = hasMore || turns.includes("failed");
  const { opened, pause } = await openChecks(step, isHeldBack ? "none" : turns.includes("closed") ? "urgent" : "all");
  forgetLongGoneLinks(db, Date.now());
  expireEvents(db, Date.now());
  await publish(step, { pause, hasFailed: turns.includes("failed") });

  for (const { slot, check } of opened) {
    await startCheck(env, check);
    const open = readProgress(db)[slot];
    changeProgress(db, { [slot]: { ...open, isStarted: true } });
  }
  if (hasMore) await advanceSoon(env, [monitor.id]);
  await deleteSpentChecks(step, [before.lastCheckId, before.batch?.id, before.batch?.witnessId, before.run?.witnessId]);
}

/** Makes due the links whose health another's test has changed. Looking at them costs no request. */
async function takeWakeUps({ env, db, monitor }: Step): Promise<void> {
  const isWoken = and(eq(watches.monitorId, monitor.id), isNotNull(watches.dueAt));
  const woken = await orm(env.DB)
    .select({ url: watches.url, at: watches.dueAt })
    .from(watches)
    .where(isWoken)
    .orderBy(watches.dueAt)
    .limit(WAKE_UPS_A_STEP);
  if (woken.length === 0) return;
  const urls = woken.map(({ url }) => url);
  changeLinks(db, urls, { dueAt: 0 });
  await orm(env.DB)
    .update(watches)
    .set({ dueAt: null })
    .where(and(isWoken, inArray(watches.url, listOf(urls)), lte(watches.dueAt, woken.at(-1)?.at ?? 0)));
}

/** One that is left behind expires by itself. */
async function deleteSpentChecks({ env, db }: Step, ids: (string | null | undefined)[]): Promise<void> {
  const { lastCheckId, run, batch } = readProgress(db);
  const needed = new Set([lastCheckId, run?.id, run?.witnessId, batch?.id, batch?.witnessId]);
  for (const id of new Set(ids).difference(needed)) {
    if (id) await deleteCheck(env, id).catch((error: unknown) => logError("check-undeleted", error, { check: id }));
  }
}
