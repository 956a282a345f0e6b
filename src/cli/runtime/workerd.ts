/** All that knows Miniflare is in this file. */

import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { readFileSync } from "node:fs";
import type { IncomingMessage, Server } from "node:http";
import { join } from "node:path";
import { Miniflare, type WorkerOptions } from "miniflare";
import { endWithUs } from "./end-with-us.ts";
import { ROOT, readMigrations, readWranglerConfig } from "./project.ts";

export interface WorkerdOptions {
  port: number;
  stateDir: string;
  /** Settings, over those of wrangler.toml. */
  vars: Record<string, string | number | string[]>;
  /** `HOST:PORT` of an HTTP server that gets every outbound request, in proxy style. */
  upstream?: string;
  /** Whether the Worker gets a binding that reaches loopback. */
  reachesOwnMachine: boolean;
  /** The bundled Worker. */
  scriptPath: string;
  /** Each line that the Worker or the runtime prints. */
  onLog(line: string): void;
}

export interface Workerd {
  runCron(): Promise<void>;
  stop(): Promise<void>;
}

/** Cap'n Proto's number for "proxy". A string here is silently ignored. */
const PROXY_STYLE = 1;
const CARETAKER = "caretaker";

// A local queue logs each batch to a server in this process, and stops for good if Node closes the idle connection
// just then. Miniflare does not expose that server, so it is caught at its first request.
subscribe("http.server.request.start", (event) => {
  const { request, server } = event as { request: IncomingMessage; server: Server };
  if (request.url === "/core/log") server.keepAliveTimeout = 0;
});

// Nor does it expose its child. A workerd that outlived us would hold the port, and go on asking beside its successor.
subscribe("child_process", (event) => {
  const { process: child } = event as { process: ChildProcess };
  child.once("spawn", () => /workerd(?:\.exe)?$/.test(child.spawnfile) && endWithUs(child));
});

/** Starts the Worker on 127.0.0.1 with the bindings of wrangler.toml, and applies the migrations. */
export async function startWorkerd(options: WorkerdOptions): Promise<Workerd> {
  const service = describeService(options);
  const miniflare = new Miniflare({
    host: "127.0.0.1",
    port: options.port,
    // Otherwise Miniflare asks Cloudflare for this machine's location.
    cf: false,
    d1Persist: join(options.stateDir, "d1"),
    durableObjectsPersist: join(options.stateDir, "objects"),
    handleStructuredLogs: ({ message }: { message: string }) => options.onLog(message),
    workers: [
      service,
      {
        name: CARETAKER,
        modules: [moduleAt(join(ROOT, "dist/caretaker.js"))],
        compatibilityDate: service.compatibilityDate,
        compatibilityFlags: ["service_binding_extra_handlers"],
        d1Databases: service.d1Databases,
        serviceBindings: { SERVICE: service.name },
        bindings: { MIGRATIONS: readMigrations().map((migration) => ({ ...migration })) },
        stripCfConnectingIp: false,
      },
    ],
  });
  const askCaretaker = async (path: string): Promise<void> => {
    const reply = await miniflare.dispatchFetch(`http://localhost${path}`, {
      method: "POST",
      headers: { "MF-Route-Override": CARETAKER },
    });
    if (!reply.ok) throw new Error(await reply.text());
  };
  try {
    await askCaretaker("/migrate");
  } catch (error) {
    await miniflare.dispose().catch(() => {});
    throw error;
  }
  return { runCron: () => askCaretaker("/cron"), stop: () => miniflare.dispose() };
}

function describeService({
  vars,
  upstream,
  reachesOwnMachine,
  scriptPath,
}: WorkerdOptions): WorkerOptions & { name: string } {
  const config = readWranglerConfig();
  const tlsOptions = { trustBrowserCas: true };
  return {
    name: config.name,
    modules: [moduleAt(scriptPath)],
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags,
    bindings: { ...config.vars, ...vars },
    d1Databases: Object.fromEntries(config.d1_databases.map((db) => [db.binding, db.database_name])),
    durableObjects: Object.fromEntries(
      config.durable_objects.bindings.map(({ name, class_name }) => [name, { className: class_name, useSQLite: true }]),
    ),
    email: { send_email: config.send_email },
    queueProducers: Object.fromEntries(config.queues.producers.map(({ binding, queue }) => [binding, queue])),
    queueConsumers: Object.fromEntries(
      config.queues.consumers.map((consumer) => [
        consumer.queue,
        {
          maxBatchSize: consumer.max_batch_size,
          maxBatchTimeout: consumer.max_batch_timeout,
          maxRetries: consumer.max_retries,
          deadLetterQueue: consumer.dead_letter_queue,
        },
      ]),
    ),
    // Miniflare's default network also reaches private addresses.
    outboundService: upstream
      ? { external: { address: upstream, http: { style: PROXY_STYLE } } }
      : { network: { allow: ["public"], tlsOptions } },
    serviceBindings: reachesOwnMachine ? { OWN_MACHINE: { network: { allow: ["local"], tlsOptions } } } : {},
    // This would put a further Worker in front of every request, and name a zone that is not ours in `CF-Worker`.
    stripCfConnectingIp: false,
  };
}

/** Given as text, since workerd refuses a module path that leads out of the current folder. */
function moduleAt(path: string): { type: "ESModule"; path: string; contents: string } {
  return { type: "ESModule", path: "worker.js", contents: readFileSync(path, "utf8") };
}
