import { Command, Option } from "commander";
import { accountsCommand } from "./admin/accounts.ts";
import { entriesCommand } from "./admin/entries.ts";
import { plansCommand } from "./admin/plans.ts";
import { protectedCommand } from "./admin/protected.ts";
import { reportsCommand } from "./admin/reports.ts";
import { rewritesCommand } from "./admin/rewrites.ts";
import { resumeCommand, statusCommand, stopCommand } from "./admin/status.ts";
import { trialCommand } from "./admin/trial.ts";
import { finishGroup } from "./replies.ts";

export const adminCommand = new Command("admin")
  .description("operate a service, with its ADMIN_TOKEN in the environment")
  .addOption(new Option("--api <url>", "the address of the service").env("DOORKNOCK_API"));

const PARTS = [
  statusCommand,
  stopCommand,
  resumeCommand,
  trialCommand,
  reportsCommand,
  entriesCommand,
  protectedCommand,
  accountsCommand,
  plansCommand,
  rewritesCommand,
];
for (const part of PARTS) adminCommand.addCommand(part);

finishGroup(adminCommand);
