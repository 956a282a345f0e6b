import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";

/** Where Miniflare keeps the storage of Durable Objects. */
export const OBJECTS_FOLDER = "do";
const STOPPED_AT = "stopped-at";
const SQLITE_BUSY = 5;
const LOCK_POLL_MS = 100;
/** Long enough for a service that was told to stop. */
const PATIENCE_MS = 2000;

/**
 * Makes the folder ready, and keeps other processes out of it until the result is disposed of. Two on one folder would
 * each keep their own pace, and corrupt the databases. With `onBusy`, which is called once, it waits for its turn.
 */
export async function openStateFolder(stateDir: string, onBusy?: () => void): Promise<Disposable> {
  let lock = tryLock(stateDir);
  for (let waitedMs = 0; !lock; waitedMs += LOCK_POLL_MS) {
    if (waitedMs === PATIENCE_MS) {
      if (onBusy) onBusy();
      else throw new Error(`Another Doorknock is using ${stateDir}. Wait for it, or name another folder with --state.`);
    }
    await sleep(LOCK_POLL_MS);
    lock = tryLock(stateDir);
  }
  // Release 0.1.0 kept the objects under another name.
  const [from, to] = [join(stateDir, "objects"), join(stateDir, OBJECTS_FOLDER)];
  if (existsSync(from) && !existsSync(to)) renameSync(from, to);
  return lock;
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

export function noteStop(stateDir: string): void {
  writeFileSync(join(stateDir, STOPPED_AT), String(Date.now()));
}

/** When the folder's last service ended, so that this one keeps a second away from its last request. */
export function takeOver(stateDir: string): number {
  const path = join(stateDir, STOPPED_AT);
  const stoppedAt = existsSync(path) ? Number(readFileSync(path, "utf8")) : 0;
  rmSync(path, { force: true });
  if (!existsSync(join(stateDir, "d1"))) return 1;
  // One that was killed leaves no note, and may have run until just now.
  return Math.min(stoppedAt || Date.now(), Date.now());
}

export function keepSecret(stateDir: string, name: string): string {
  const path = join(stateDir, name);
  if (!existsSync(path)) writeFileSync(path, randomUUID(), { mode: 0o600 });
  return readFileSync(path, "utf8");
}
