import { globSync, mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type LocalOptions, startLocalService } from "../../src/cli/runtime/local-service.ts";
import { ROOT } from "../../src/cli/runtime/project.ts";
import { Client } from "./client.ts";
import { Web } from "./web.ts";

export { sleep };
export const ADMIN_TOKEN = "admin-token-for-tests";
const INSTRUMENTED_WORKER = join(ROOT, ".wrangler/test/worker.js");

export type Service = Awaited<ReturnType<typeof startService>>;

/** The Worker on workerd, with real D1, Queues and Durable Objects, in front of a simulated web of its own. */
export async function startService(options: Pick<LocalOptions, "vars" | "ownHosts"> = {}) {
  const web = await Web.start();
  const stateDir = mkdtempSync(join(tmpdir(), "doorknock-test-"));
  const logs: string[] = [];
  const local = await startLocalService({
    ...options,
    stateDir,
    upstream: web.address,
    scriptPath: INSTRUMENTED_WORKER,
    vars: { ADMIN_TOKEN, ...options.vars },
    onLog: (line) => {
      logs.push(line);
      if (process.env.VERBOSE) console.error(line);
    },
  });
  const anyone = new Client(local.url);
  const admin = new Client(local.url, ADMIN_TOKEN);
  const command = (name: string, body = {}) => anyone.must("POST", `/__test/${name}`, body);
  return {
    url: local.url,
    stateDir,
    web,
    logs,
    anyone,
    admin,
    async customer(quotas?: { dailyLinks?: number; storedLinks?: number }) {
      const { id, apiKey } = await admin.must("POST", "/admin/accounts", { name: "tester", quotas });
      return new Client(local.url, apiKey, id);
    },
    sql: (sql: string, ...values: unknown[]) => command("sql", { sql, values }),
    /** Runs the real scheduled handler once. Cron never fires by itself in a test. */
    cron: () => command("cron"),
    /** Moves the Worker's clock on. A gate goes by that clock too, so skip only while no request is waiting. */
    skip: (ms: number) => command("skip", { ms }),
    now: () => command("now"),
    routes: () => command("routes"),
    mails: () => command("mails"),
    meter: () => command("meter"),
    /** See `controls` in instruments.ts. */
    control: (changes: object) => command("control", changes),
    send: (type: string, body: unknown) => command("send", { type, body }),
    /** The doors of `instrumentClass` into one object, such as `object("CHECKS", id)`. */
    object(binding: string, name: string) {
      const call = (method: string, ...args: unknown[]) => command("object", { binding, name, method, args });
      return {
        sql: (sql: string, ...values: unknown[]) => call("sql", sql, values),
        call,
        size: () => call("size"),
        fireAlarm: () => call("fireAlarm"),
        // The call itself dies with the object.
        reset: () => call("reset").catch(() => {}),
      };
    },
    /** Every byte of its files and its log. An object's journal can vanish meanwhile, into the file that is read last. */
    async everythingKept() {
      const files = globSync(join(stateDir, "**/*.sqlite*")).sort().reverse();
      const texts = [];
      for (const file of files) texts.push(await readFile(file, "latin1").catch(() => ""));
      return [...texts, ...logs].join();
    },
    /** The errors that the Worker has logged. */
    errors: () => logs.filter((line) => line.startsWith('{"level":"error"')).map((line) => JSON.parse(line)),
    /** Throws if the Worker went beyond a limit that Cloudflare enforces and local workerd does not. */
    async stop() {
      const { brokenLimits } = await command("meter");
      await local.stop();
      web.stop();
      rmSync(stateDir, { recursive: true, force: true });
      if (brokenLimits.length > 0) throw new Error(`Beyond Cloudflare's limits: ${brokenLimits.join(", ")}`);
    },
  };
}
