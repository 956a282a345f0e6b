import { Command } from "commander";
import { minute, table } from "../layout.ts";
import { named, Operator } from "./operator.ts";

export const protectedCommand = new Command("protected").description("name hosts that no report lists without review");

protectedCommand
  .command("list")
  .description("list the protected hosts")
  .action((_, command) =>
    new Operator(command).list(
      (admin) => admin.protectedHosts.list(),
      (hosts) =>
        table([
          ["HOST", "SINCE", "WHY"],
          ...hosts.map(({ host, createdAt, note }) => [host, minute(createdAt), note ?? ""]),
        ]),
    ),
  );

protectedCommand
  .command("add <host>")
  .description("protect a host and its subdomains; what is listed stays listed")
  .option("--note <text>", "why")
  .action((host, { note }, command) =>
    new Operator(command).call(
      (admin) => admin.protectedHosts.create({ host, note }),
      (added) => [`Protected: ${added.host} with subdomains.`],
    ),
  );

protectedCommand
  .command("remove <host>")
  .description("end a host's protection")
  .action((host, _, command) =>
    new Operator(command).call(
      (admin) => admin.protectedHosts.delete(named(host)),
      () => [`No longer protected: ${host}`],
    ),
  );
