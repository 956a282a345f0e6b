import { once } from "node:events";
import { Command } from "commander";
import { addNetworkOptions, type NetworkOptions } from "./connection.ts";
import { catchInterrupts, interrupted } from "./interrupt.ts";
import { wholeNumber } from "./option-values.ts";
import { showLog } from "./runtime/logs.ts";
import { say } from "./terminal.ts";

/** The Worker's settings that are taken from the environment. */
const SETTINGS = [
  "ADMIN_TOKEN",
  "DNS_URL",
  "GITHUB_TOKEN",
  "MAIL_FROM",
  "OPERATOR_EMAIL",
  "SIGNUP_URL",
  "FREE_CHECKS_PER_DAY",
  "SIGNUPS_PER_DAY",
];
/** Only this machine reaches a local run, so sign-up is open. */
const DEFAULTS = { SIGNUPS_PER_DAY: 1000 };

export const serveCommand = addNetworkOptions(
  new Command("serve")
    .description("run the service on this machine")
    .option("--port <number>", "the port on 127.0.0.1, or 0 for any free one", wholeNumber(0, 65_535), 8787)
    .option("--state <folder>", "where its data is kept", ".doorknock"),
).action(serve);

async function serve({
  port,
  state,
  upstream,
  allowHost,
}: NetworkOptions & { port: number; state: string }): Promise<void> {
  const { startLocalService } = await import("./runtime/local-service.ts");
  const vars = Object.fromEntries(SETTINGS.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
  const service = await startLocalService({
    port,
    stateDir: state,
    upstream,
    ownHosts: allowHost,
    vars: { ...DEFAULTS, ...vars },
    logsMail: true,
    onLog: showLog,
  });
  try {
    catchInterrupts();
    await requireHealth(service.url);
    await service.startCron();
    console.log(`Doorknock is at ${service.url}`);
    console.log(`Sign in at ${service.url}/signin. No mail leaves this machine: it is shown here.`);
    if (!vars.ADMIN_TOKEN) say("ADMIN_TOKEN is not set, so /admin is shut.");
    if (!interrupted.aborted) await once(interrupted, "abort");
  } finally {
    await service.stop();
  }
}

/** The Worker judges its own settings. */
async function requireHealth(url: string): Promise<void> {
  const reply = await fetch(`${url}/health`, { headers: { connection: "close" } });
  const { detail } = (await reply.json()) as { detail?: string };
  if (!reply.ok) throw new Error(detail);
}
