import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { MINUTE_MS, SECOND_MS } from "../../rules/limits.ts";
import { ROOT } from "./project.ts";
import { startWorkerd, type Workerd } from "./workerd.ts";

export interface LocalOptions {
  /** Any free one when absent or 0. */
  port?: number;
  stateDir: string;
  upstream?: string;
  /** Loopback hosts, as `host` or `host:port`, that may be requested, unpaced and without proof. */
  ownHosts?: string[];
  /** Settings, over the local defaults. */
  vars?: Record<string, string | number>;
  scriptPath?: string;
  onLog(line: string): void;
  /** If given, it is called once when another process has the folder, and the start then waits for its turn. */
  onBusy?(): void;
}

export interface LocalService {
  url: string;
  /** Runs cron once, which also sends on what a predecessor left pending. */
  runCron(): Promise<void>;
  /** Runs cron now, and then every minute. */
  startCron(): Promise<void>;
  /** Replaces the runtime, dead or alive, at the same address. Cron stays off, so pending work rests. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

/** A killed process leaves its lock behind. It counts as left when it has not been touched for this long. */
const STALE_LOCK_MS = 5000;
const LOCK_POLL_MS = 100;
const STOPPED_AT = "stopped-at";
/** Where Miniflare keeps the storage of Durable Objects. */
export const OBJECTS_FOLDER = "do";

/** Runs the deployable Worker on this machine, with all its state in one locked folder. */
export async function startLocalService(options: LocalOptions): Promise<LocalService> {
  const { stateDir, upstream, ownHosts = [], onLog } = options;
  const unlock = await lockState(stateDir, options.onBusy);
  try {
    moveOldObjects(stateDir);
    const port = await findFreePort(options.port ?? 0);
    const url = `http://127.0.0.1:${port}`;
    const start = (): Promise<Workerd> =>
      startWorkerd({
        port,
        stateDir,
        upstream,
        onLog,
        reachesOwnMachine: ownHosts.length > 0,
        scriptPath: options.scriptPath ?? join(ROOT, "dist/worker.js"),
        vars: {
          MAIL_FROM: "doorknock@localhost",
          OPERATOR_EMAIL: "operator@localhost",
          VISITOR_SECRET: keepSecret(stateDir, "visitor-secret"),
          ...options.vars,
          // Never a deployment's: a local run must not pass for one in a site's log.
          PUBLIC_URL: url,
          OWN_HOSTS: ownHosts,
          RUNNING_SINCE: takeOver(stateDir),
        },
      });
    let running = start();
    await running;
    const runCron = (): Promise<void> =>
      running.then((workerd) => workerd.runCron()).catch((error: Error) => onLog(error.message));
    let timer: NodeJS.Timeout | undefined;
    const halt = async (): Promise<void> => {
      clearInterval(timer);
      await (await running).stop();
      writeFileSync(join(stateDir, STOPPED_AT), String(Date.now()));
    };
    return {
      url,
      runCron,
      startCron: () => {
        timer = setInterval(runCron, MINUTE_MS);
        return runCron();
      },
      restart: async () => {
        running = halt().then(start);
        await running;
      },
      stop: () => halt().finally(unlock),
    };
  } catch (error) {
    await unlock();
    throw error;
  }
}

/** Two processes on one folder would each keep their own pace, and corrupt the databases. */
async function lockState(stateDir: string, onBusy?: () => void): Promise<() => Promise<void>> {
  const tryLock = async (): Promise<() => Promise<void>> => {
    mkdirSync(stateDir, { recursive: true, mode: 0o700 });
    return lock(stateDir, { lockfilePath: join(stateDir, "lock"), stale: STALE_LOCK_MS });
  };
  for (let waitedMs = 0; ; waitedMs += LOCK_POLL_MS) {
    try {
      return await tryLock();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== "ELOCKED")
        throw new Error(`${stateDir} cannot hold the state (${code}). Name a folder with --state.`);
    }
    if (onBusy && waitedMs === 5 * LOCK_POLL_MS) onBusy();
    if (!onBusy && waitedMs > STALE_LOCK_MS + SECOND_MS) {
      throw new Error(`Another Doorknock is using ${stateDir}. Wait for it, or name another folder with --state.`);
    }
    await sleep(LOCK_POLL_MS);
  }
}

/** Release 0.1.0 kept them under another name. */
function moveOldObjects(stateDir: string): void {
  const [from, to] = [join(stateDir, "objects"), join(stateDir, OBJECTS_FOLDER)];
  if (existsSync(from) && !existsSync(to)) renameSync(from, to);
}

/** When the folder's last service ended, so that this one keeps a second away from its last request. */
function takeOver(stateDir: string): number {
  const path = join(stateDir, STOPPED_AT);
  const stoppedAt = existsSync(path) ? Number(readFileSync(path, "utf8")) : 0;
  rmSync(path, { force: true });
  if (!existsSync(join(stateDir, "d1"))) return 1;
  // One that was killed leaves no note, and may have run until just now.
  return Math.min(stoppedAt || Date.now(), Date.now());
}

function keepSecret(stateDir: string, name: string): string {
  const path = join(stateDir, name);
  if (!existsSync(path)) writeFileSync(path, randomUUID(), { mode: 0o600 });
  return readFileSync(path, "utf8");
}

/** The Worker names its own address in its user agent, so the port must be known before it starts. */
async function findFreePort(wanted: number): Promise<number> {
  const server = createServer().listen(wanted, "127.0.0.1");
  await once(server, "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${code})`;
    throw new Error(`Port ${wanted} ${cause}. Name another with --port.`);
  });
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
