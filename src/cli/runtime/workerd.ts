/** All that knows Miniflare is in this file. */

import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Json, Miniflare, type MiniflareWorkerConfig, type WorkerOptions } from "miniflare";
import { endWithUs } from "./end-with-us.ts";
import { ROOT, readMigrations, readWranglerConfig, type WranglerConfig } from "./project.ts";

export interface WorkerdOptions {
  port: number;
  stateDir: string;
  /** Settings, over those of wrangler.toml. */
  vars: Record<string, Json>;
  /** `HOST:PORT` of an HTTP server that gets every outbound request, in proxy style. */
  upstream?: string;
  /** Added to each of those requests. */
  upstreamHeaders?: Record<string, string>;
  /** Whether the Worker gets a binding that reaches loopback. */
  reachesOwnMachine: boolean;
  /** Added to each request through that binding. */
  ownHeaders?: [name: string, value: string][];
  /** The bundled Worker. */
  scriptPath: string;
  /** Where a profiler can attach. */
  inspectorPort?: number;
  /** Each line that the Worker or the runtime prints. */
  onLog(line: string): void;
  /** Whether the caretaker prints each mail. Miniflare would keep it in a file, sign-in links and all. */
  logsMail: boolean;
  /** workerd ended unasked, and Miniflare has started another. */
  onCrash(): void;
}

export interface Workerd {
  runCron(): Promise<void>;
  stop(): Promise<void>;
}

type Bindings = NonNullable<MiniflareWorkerConfig["env"]>;

/** Cap'n Proto's number for "proxy". */
const PROXY_STYLE = 1;
const CARETAKER = "caretaker";
const TLS = { trustBrowserCas: true };

// Miniflare hides its child. A workerd that outlived us would hold the port, and go on asking beside its successor.
subscribe("child_process", (event) => {
  const { process: child } = event as { process: ChildProcess };
  child.once("spawn", () => /workerd(?:\.exe)?$/.test(child.spawnfile) && endWithUs(child));
});

/** Starts the Worker on 127.0.0.1 with the bindings of wrangler.toml, and applies the migrations. */
export async function startWorkerd(options: WorkerdOptions): Promise<Workerd> {
  const config = readWranglerConfig();
  const miniflare = new Miniflare({
    host: "127.0.0.1",
    port: options.port,
    inspectorPort: options.inspectorPort,
    // Otherwise Miniflare asks Cloudflare for this machine's location, and announces the Worker to other local runs.
    cf: false,
    enableDevRegistry: false,
    logRequests: false,
    resourcePersistencePath: options.stateDir,
    handleStructuredLogs: ({ message }) => options.onLog(message),
    unsafeHandleRuntimeRestart: options.onCrash,
    workers: [describeService(config, options), describeCaretaker(config, options)],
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

function describeService(config: WranglerConfig, options: WorkerdOptions): WorkerOptions {
  const { name, durable_objects: objects, queues } = config;
  const env = bindDatabases(config);
  for (const [key, value] of Object.entries({ ...config.vars, ...options.vars })) env[key] = { type: "json", value };
  for (const mailer of config.send_email) {
    env[mailer.name] = options.logsMail
      ? { type: "worker", worker: CARETAKER, exportName: "Mailer" }
      : { type: "send-email" };
  }
  for (const { binding, queue } of queues.producers) env[binding] = { type: "queue", name: queue };
  for (const object of objects.bindings) {
    env[object.name] = { type: "durable-object", worker: name, exportName: object.class_name };
  }
  env.NETWORK = networkOf(options);
  if (options.reachesOwnMachine) env.OWN_MACHINE = { type: "worker", worker: CARETAKER, exportName: "ownMachine" };
  return {
    config: {
      name,
      manifest: withDirectNetwork(manifestOf(options.scriptPath)),
      compatibilityDate: config.compatibility_date,
      compatibilityFlags: config.compatibility_flags,
      env,
      exports: Object.fromEntries(
        objects.bindings.map(({ class_name }) => [class_name, { type: "durable-object", storage: "sqlite" }]),
      ),
      triggers: queues.consumers.map((consumer) => ({
        type: "queue",
        name: consumer.queue,
        maxBatchSize: consumer.max_batch_size,
        maxBatchTimeout: consumer.max_batch_timeout,
        maxRetries: consumer.max_retries,
        deadLetterQueue: consumer.dead_letter_queue,
      })),
    },
    dev: {
      cacheAPI: false,
      // Miniflare's own network also reaches private addresses, and only a Worker can stand in for it.
      outboundService: { type: "worker", worker: CARETAKER, exportName: "outbound" },
      // This would name a zone that is not ours in `CF-Worker`.
      stripCfConnectingIp: false,
    },
  };
}

function describeCaretaker(config: WranglerConfig, options: WorkerdOptions): WorkerOptions {
  const { ownHeaders = [] } = options;
  return {
    config: {
      name: CARETAKER,
      manifest: manifestOf(join(ROOT, "dist/caretaker.js")),
      compatibilityDate: config.compatibility_date,
      compatibilityFlags: ["service_binding_extra_handlers"],
      env: {
        ...bindDatabases(config),
        SERVICE: { type: "worker", worker: config.name },
        MIGRATIONS: { type: "json", value: readMigrations() },
        NETWORK: networkOf(options),
        LOOPBACK: { type: "network", allow: ["local"], tlsOptions: TLS },
        OWN_HEADERS: { type: "json", value: ownHeaders },
      },
    },
    dev: { cacheAPI: false },
  };
}

/** A local database's file is named after its `id`, so that must stay the database's name. */
function bindDatabases(config: WranglerConfig): Bindings {
  return Object.fromEntries(config.d1_databases.map((db) => [db.binding, { type: "d1", id: db.database_name }]));
}

/** Public addresses only, or the one server that stands in for the web. */
function networkOf({ upstream, upstreamHeaders = {} }: WorkerdOptions): Bindings[string] {
  const injectRequestHeaders = Object.entries(upstreamHeaders).map(([name, value]) => ({ name, value }));
  return upstream
    ? { type: "external", address: upstream, http: { style: PROXY_STYLE, injectRequestHeaders } }
    : { type: "network", allow: ["public"], tlsOptions: TLS };
}

/** Miniflare passes each `fetch` through two further Workers, which costs more than the request. This spares them. */
function withDirectNetwork(manifest: MiniflareWorkerConfig["manifest"]): MiniflareWorkerConfig["manifest"] {
  const network = `import { env } from "cloudflare:workers"; globalThis.fetch = (...args) => env.NETWORK.fetch(...args);`;
  const main = `import "./network.js"; export * from "./worker.js"; export { default } from "./worker.js";`;
  return {
    mainModule: "main.js",
    modules: {
      ...manifest?.modules,
      "main.js": { type: "esm", contents: main },
      "network.js": { type: "esm", contents: network },
    },
  };
}

function manifestOf(bundlePath: string): MiniflareWorkerConfig["manifest"] {
  return {
    mainModule: "worker.js",
    modules: { "worker.js": { type: "esm", contents: readFileSync(bundlePath, "utf8") } },
  };
}
