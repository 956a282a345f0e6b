#!/usr/bin/env node
import { Command } from "commander";
import { version } from "../../package.json";
import { adminCommand } from "./admin.ts";
import { checkCommand } from "./check.ts";
import { fixCommand } from "./fix.ts";
import { monitorsCommand } from "./monitors.ts";
import { serveCommand } from "./serve.ts";
import { sitesCommand } from "./sites.ts";
import { wikiCommand } from "./wiki.ts";

const program = new Command("doorknock").version(version);
for (const command of [
  checkCommand,
  fixCommand,
  sitesCommand,
  monitorsCommand,
  wikiCommand,
  serveCommand,
  adminCommand,
]) {
  program.addCommand(command);
}
await program.parseAsync();
