import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Doorknock } from "../../client/client.ts";
import { DoorknockError } from "../../client/error.ts";
import { interrupted } from "../interrupt.ts";
import { say } from "../terminal.ts";
import { type LocalOptions, startLocalService } from "./local-service.ts";
import { pruneGates } from "./prune-gates.ts";
import { OBJECTS_FOLDER } from "./state-folder.ts";

/** The user's own machine needs no protection from its user. The limits that protect sites still hold. */
const NO_QUOTAS = { dailyLinks: Number.MAX_SAFE_INTEGER, storedLinks: Number.MAX_SAFE_INTEGER };

/** Runs the Worker for as long as `work` takes, with one account that lives in the state folder. */
export async function withEmbeddedService<T>(
  options: Pick<LocalOptions, "stateDir" | "upstream" | "ownHosts" | "ownHeaders" | "vars">,
  work: (client: Doorknock) => Promise<T>,
): Promise<T> {
  // Apart from what `serve` may keep in the same folder, whose checks and gates must be left alone.
  const stateDir = join(options.stateDir, "embedded");
  const adminToken = randomUUID();
  const service = await startLocalService({
    ...options,
    stateDir,
    vars: { ...options.vars, ADMIN_TOKEN: adminToken },
    onLog: showError,
    onBusy: () => say(`Waiting for another run that uses ${options.stateDir}, so that no site is asked too often.`),
  });
  // A terminal sends Ctrl-C to workerd too. A new one can still cancel the check and hand over its results so far.
  const revive = (): void => void service.restart();
  interrupted.addEventListener("abort", revive);
  try {
    pruneGates(join(stateDir, OBJECTS_FOLDER));
    const client = await openAccount(new Doorknock({ url: service.url, key: adminToken }), join(stateDir, "key"));
    // Cron starts only now, or it would resume what a killed run left behind.
    const firstCron = service.startCron();
    const result = await work(client);
    await Promise.all([firstCron, deleteChecks(client)]);
    return result;
  } finally {
    interrupted.removeEventListener("abort", revive);
    await service.stop();
  }
}

/** A client of the folder's account, which is made if need be and has no checks. */
async function openAccount(operator: Doorknock, keyPath: string): Promise<Doorknock> {
  if (existsSync(keyPath)) {
    const client = new Doorknock({ url: operator.url, key: readFileSync(keyPath, "utf8") });
    try {
      await deleteChecks(client);
      return client;
    } catch (error) {
      // The key outlives a database that was deleted.
      if (!(error instanceof DoorknockError && error.status === 401)) throw error;
    }
  }
  const account = { name: "embedded", quotas: NO_QUOTAS };
  const { apiKey } = await operator.admin.accounts.create(account);
  writeFileSync(keyPath, apiKey, { mode: 0o600 });
  return new Doorknock({ url: operator.url, key: apiKey });
}

async function deleteChecks(client: Doorknock): Promise<void> {
  for await (const { id } of client.checks.list()) await client.checks.delete(id);
}

function showError(line: string): void {
  if (line.startsWith('{"level":"error"')) say(line);
}
