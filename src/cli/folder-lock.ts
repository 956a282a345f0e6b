import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";

const SQLITE_BUSY = 5;
const LOCK_POLL_MS = 100;
/** Long enough for a process that was told to stop. */
const PATIENCE_MS = 2000;

/**
 * Makes a state folder, and keeps other processes out of it until the result is disposed of. When another holds it for
 * long, `onBusy` is called once: it throws to give up, or returns to wait on.
 */
export async function lockFolder(stateDir: string, onBusy: () => void): Promise<Disposable> {
  for (let waitedMs = 0; ; waitedMs += LOCK_POLL_MS) {
    const lock = tryLock(stateDir);
    if (lock) return lock;
    if (waitedMs === PATIENCE_MS) onBusy();
    await sleep(LOCK_POLL_MS);
  }
}

/** SQLite's lock is the operating system's own: it holds while a process is suspended, and ends when that is killed. */
function tryLock(stateDir: string): Disposable | null {
  let db: DatabaseSync | undefined;
  try {
    mkdirSync(stateDir, { recursive: true, mode: 0o700 });
    db = new DatabaseSync(join(stateDir, "lock.sqlite"));
    db.exec("BEGIN IMMEDIATE");
    return db;
  } catch (error) {
    db?.close();
    const { code, errcode, errstr } = error as { code: string; errcode?: number; errstr?: string };
    if (errcode === SQLITE_BUSY) return null;
    throw new Error(`${stateDir} cannot hold the state (${errstr ?? code}). Name a folder with --state.`);
  }
}
