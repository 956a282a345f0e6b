import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lockFolder } from "../folder-lock.ts";

/** Where Miniflare keeps the storage of Durable Objects. */
export const OBJECTS_FOLDER = "do";
const STOPPED_AT = "stopped-at";

/**
 * Makes the folder ready, and keeps other processes out of it until the result is disposed of. Two on one folder would
 * each keep their own pace, and corrupt the databases. With `onBusy`, which is called once, it waits for its turn.
 */
export async function openStateFolder(stateDir: string, onBusy?: () => void): Promise<Disposable> {
  const refuse = (): never => {
    throw new Error(`Another Doorknock is using ${stateDir}. Wait for it, or name another folder with --state.`);
  };
  const lock = await lockFolder(stateDir, onBusy ?? refuse);
  // Release 0.1.0 kept the objects under another name.
  const [from, to] = [join(stateDir, "objects"), join(stateDir, OBJECTS_FOLDER)];
  if (existsSync(from) && !existsSync(to)) renameSync(from, to);
  return lock;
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
