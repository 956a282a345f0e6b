import { Command } from "commander";
import { startLocalService } from "./runtime/local-service.ts";

const SETTINGS = ["ADMIN_TOKEN", "DNS_URL", "MAIL_FROM", "OPERATOR_EMAIL", "SIGNUP_URL", "FREE_CHECKS_PER_DAY"];

export const serveCommand = new Command("serve")
  .description("run the service on this machine")
  .option("--port <number>", "the port on 127.0.0.1", Number, 8787)
  .option("--state <folder>", "where its data is kept", ".doorknock")
  .option("--upstream <host:port>", "send every outbound request to this HTTP server, in proxy style")
  .option("--allow-host <host...>", "a loopback host that may be requested")
  .action(async ({ port, state, upstream, allowHost }) => {
    const vars = Object.fromEntries(SETTINGS.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
    const onLog = (line: string): void => {
      if (line.startsWith("{")) console.error(line);
    };
    const service = await startLocalService({ port, stateDir: state, upstream, ownHosts: allowHost, vars, onLog });
    await service.startCron();
    console.log(`Doorknock is at ${service.url}`);
  });
