// The operator's stop of all outbound requests. D1 holds the record, and a few objects repeat it to the gates.

import { eq } from "drizzle-orm";
import { type Env, objectNamed } from "../platform/env.ts";
import { logError } from "../platform/log.ts";
import { orm } from "../platform/sql.ts";
import { SECOND_MS } from "../rules/limits.ts";
import { stops } from "./tables.ts";

const EVERYTHING = "*";
const SWITCHES = 4;

/** How often work that is held looks again. */
export const STOP_POLL_MS = SECOND_MS / 2;
/** The stop takes hold within this time. */
const STALE_AFTER_MS = SECOND_MS;
/** A read that takes longer than this has probably died with its object. */
const LONGEST_READ_MS = 3 * SECOND_MS;
const GLANCE_MS = 10;

export interface StopSwitchObject {
  isOn(): Promise<boolean>;
  set(isOn: boolean): Promise<void>;
}

export async function isStopped(db: D1Database): Promise<boolean> {
  return (await orm(db).$count(stops, eq(stops.scope, EVERYTHING))) > 0;
}

/** D1 first, so that a switch which starts meanwhile reads the new state. */
export async function setStopped(env: Env, isOn: boolean): Promise<void> {
  const db = orm(env.DB);
  if (isOn) await db.insert(stops).values({ scope: EVERYTHING }).onConflictDoNothing();
  else await db.delete(stops).where(eq(stops.scope, EVERYTHING));
  await Promise.all(Array.from({ length: SWITCHES }, (_, index) => switchAt(env, index).set(isOn)));
}

// Shared by the gates of one isolate, so that a thousand busy gates make one read a second between them.
let known = { mustHold: true, at: 0 };
let readingSince = 0;
let ownSwitch: number | undefined;

/** Whether the stop is on, or cannot be read. */
export async function mustHoldRequests(env: Env): Promise<boolean> {
  const askedAt = Date.now();
  while (askedAt - known.at >= STALE_AFTER_MS) {
    // They glance rather than share the reader's promise, which would never settle if its object were reset.
    if (Date.now() - readingSince < LONGEST_READ_MS) await scheduler.wait(GLANCE_MS);
    else await readSwitch(env);
  }
  return known.mustHold;
}

async function readSwitch(env: Env): Promise<void> {
  const at = Date.now();
  readingSince = at;
  ownSwitch ??= Math.floor(Math.random() * SWITCHES);
  const mustHold = await switchAt(env, ownSwitch)
    .isOn()
    .catch((error: unknown) => {
      logError("stop-unread", error);
      ownSwitch = undefined;
      return true;
    });
  if (at > known.at) known = { mustHold, at };
  readingSince = 0;
}

function switchAt(env: Env, index: number): StopSwitchObject {
  return objectNamed(env.STOP_SWITCHES, String(index), env.LOCATION_HINT);
}
