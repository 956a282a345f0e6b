import { Command, Option } from "commander";
import { accountsCommand } from "./admin/accounts.ts";
import { entriesCommand } from "./admin/entries.ts";
import { protectedCommand } from "./admin/protected.ts";
import { reportsCommand } from "./admin/reports.ts";
import { resumeCommand, statusCommand, stopCommand } from "./admin/status.ts";

export const adminCommand = new Command("admin")
  .description("operate a service, with its ADMIN_TOKEN in the environment")
  .addOption(new Option("--api <url>", "the address of the service").env("DOORKNOCK_API"))
  .option("--json", "print what the API answers, for scripts");

const PARTS = [
  statusCommand,
  stopCommand,
  resumeCommand,
  reportsCommand,
  entriesCommand,
  protectedCommand,
  accountsCommand,
];
for (const part of PARTS) adminCommand.addCommand(part);

function showSharedOptions(command: Command): void {
  command.configureHelp({ showGlobalOptions: true }).commands.forEach(showSharedOptions);
}
showSharedOptions(adminCommand);
