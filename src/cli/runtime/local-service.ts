import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { MINUTE_MS } from "../../rules/limits.ts";
import { ROOT } from "./project.ts";
import { startWorkerd } from "./workerd.ts";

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
}

export interface LocalService {
  url: string;
  /** Runs cron now, which sends on what a predecessor left pending, and then every minute. */
  startCron(): Promise<void>;
  stop(): Promise<void>;
}

/** A killed process leaves its lock behind. It counts as left when it has not been touched for this long. */
const STALE_LOCK_MS = 2000;

/** Runs the deployable Worker on this machine, with all its state in one locked folder. */
export async function startLocalService(options: LocalOptions): Promise<LocalService> {
  const { stateDir, upstream, ownHosts = [], onLog } = options;
  const isNew = !existsSync(join(stateDir, "d1"));
  const unlock = await lockState(stateDir);
  try {
    const port = options.port || (await findFreePort());
    const url = `http://127.0.0.1:${port}`;
    const workerd = await startWorkerd({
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
        // A new folder had no predecessor whose last request we would have to keep our distance from.
        RUNNING_SINCE: isNew ? 1 : Date.now(),
      },
    });
    const runCron = (): Promise<void> => workerd.runCron().catch((error: Error) => onLog(error.message));
    let timer: NodeJS.Timeout | undefined;
    return {
      url,
      startCron: () => {
        timer = setInterval(runCron, MINUTE_MS);
        return runCron();
      },
      stop: async () => {
        clearInterval(timer);
        await workerd.stop();
        await unlock();
      },
    };
  } catch (error) {
    await unlock();
    throw error;
  }
}

/** Two processes on one folder would each keep their own pace, and corrupt the databases. */
async function lockState(stateDir: string): Promise<() => Promise<void>> {
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  try {
    return await lock(stateDir, {
      lockfilePath: join(stateDir, "lock"),
      stale: STALE_LOCK_MS,
      retries: { retries: 35, minTimeout: 100, maxTimeout: 100 },
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
    throw new Error(`Another Doorknock is using ${stateDir}. Wait for it, or name another folder with --state.`);
  }
}

function keepSecret(stateDir: string, name: string): string {
  const path = join(stateDir, name);
  if (!existsSync(path)) writeFileSync(path, randomUUID(), { mode: 0o600 });
  return readFileSync(path, "utf8");
}

/** The Worker names its own address in its user agent, so the port must be known before it starts. */
async function findFreePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
