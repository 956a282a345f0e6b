import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { MINUTE_MS } from "../../rules/limits.ts";
import { readProxies } from "../proxies.ts";
import { say } from "../terminal.ts";
import { ROOT } from "./project.ts";
import { keepSecret, noteStop, openStateFolder, takeOver } from "./state-folder.ts";
import { startWorkerd, type Workerd, type WorkerdOptions } from "./workerd.ts";

export interface LocalOptions {
  /** Any free one when absent or 0. */
  port?: number;
  stateDir: string;
  upstream?: string;
  /** Loopback hosts, as `host` or `host:port`, that may be requested, unpaced and without proof. */
  ownHosts?: string[];
  /** Sent to those hosts, and to no other. */
  ownHeaders?: WorkerdOptions["ownHeaders"];
  /** Settings, over the local defaults. */
  vars?: WorkerdOptions["vars"];
  scriptPath?: string;
  inspectorPort?: WorkerdOptions["inspectorPort"];
  onLog(line: string): void;
  /** Whether each mail comes to `onLog`, and goes nowhere else. */
  logsMail?: boolean;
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

/** Runs the deployable Worker on this machine, with all its state in one locked folder. */
export async function startLocalService(options: LocalOptions): Promise<LocalService> {
  const { stateDir, upstream, ownHosts = [], onLog } = options;
  using opening = new DisposableStack();
  opening.use(await openStateFolder(stateDir, options.onBusy));
  const proxies = upstream ? null : readProxies();
  const relay = proxies && opening.use(await (await import("./proxy.ts")).startRelay(proxies, say));
  let port: number;
  let timer: NodeJS.Timeout | undefined;
  let running = startAtFreePort();
  await running;
  const held = opening.move();
  return {
    url: address(),
    runCron,
    startCron: () => {
      stopCron();
      timer = setInterval(runCron, MINUTE_MS);
      return runCron();
    },
    restart: () => {
      stopCron();
      return replace();
    },
    stop: () => {
      stopCron();
      return stopRuntime().finally(() => held.dispose());
    },
  };

  function address(): string {
    return `http://127.0.0.1:${port}`;
  }

  /** Another process can take a port between our finding it free and workerd's opening it. */
  async function startAtFreePort(): Promise<Workerd> {
    port = await findFreePort(options.port ?? 0);
    return start().catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ERR_ADDRESS_IN_USE") throw error;
      return startAtFreePort();
    });
  }

  function start(): Promise<Workerd> {
    return startWorkerd({
      port,
      stateDir,
      upstream: relay?.address ?? upstream,
      upstreamHeaders: relay?.headers,
      ownHeaders: options.ownHeaders,
      inspectorPort: options.inspectorPort,
      onLog,
      logsMail: options.logsMail ?? false,
      onCrash: () => void recover().catch(logFailure),
      reachesOwnMachine: ownHosts.length > 0,
      scriptPath: options.scriptPath ?? join(ROOT, "dist/worker.js"),
      vars: {
        MAIL_FROM: "doorknock@localhost",
        OPERATOR_EMAIL: "operator@localhost",
        VISITOR_SECRET: keepSecret(stateDir, "visitor-secret"),
        // Whoever names a resolver wants no other to see the names.
        ...(options.vars?.DNS_URL !== undefined && { SECOND_DNS_URL: "" }),
        ...options.vars,
        // Never a deployment's: a local run must not pass for one in a site's log.
        PUBLIC_URL: address(),
        OWN_HOSTS: ownHosts,
        RUNNING_SINCE: takeOver(stateDir),
      },
    });
  }

  async function stopRuntime(): Promise<void> {
    await (await running).stop();
    noteStop(stateDir);
  }

  async function replace(): Promise<void> {
    running = stopRuntime().then(start);
    await running;
  }

  /** Miniflare's own restart keeps the old settings, so the Worker would not know that it must keep still for a second. */
  async function recover(): Promise<void> {
    await replace();
    if (timer) await runCron();
  }

  function runCron(): Promise<void> {
    return running.then((workerd) => workerd.runCron()).catch(logFailure);
  }

  function stopCron(): void {
    clearInterval(timer);
    timer = undefined;
  }

  function logFailure(error: Error): void {
    onLog(error.message);
  }
}

/** The Worker names its own address in its user agent, so the port must be known before it starts. */
export async function findFreePort(wanted: number): Promise<number> {
  const server = createServer().listen(wanted, "127.0.0.1");
  await once(server, "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${code})`;
    throw new Error(`Port ${wanted} ${cause}. Name another with --port.`);
  });
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
