#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { description, version } from "../../package.json";
import { adminCommand } from "./admin.ts";
import { ApiError } from "./api-client.ts";
import { checkCommand } from "./check.ts";
import { EXIT } from "./exit-codes.ts";
import { fixCommand } from "./fix.ts";
import { monitorsCommand } from "./monitors.ts";
import { serveCommand } from "./serve.ts";
import { sitesCommand } from "./sites.ts";
import { say } from "./terminal.ts";
import { wikiCommand } from "./wiki.ts";

const COMMANDS = [checkCommand, fixCommand, sitesCommand, monitorsCommand, wikiCommand, serveCommand, adminCommand];

/** Left to itself, commander ends a usage error with 1, which here means broken links. */
function throwInsteadOfExiting(command: Command): void {
  command.exitOverride();
  command.commands.forEach(throwInsteadOfExiting);
}

function fail(error: unknown): void {
  // Commander has already printed its own message, or the help that was asked for.
  const isTold = error instanceof CommanderError;
  const hint = error instanceof ApiError && error.code === "proof-needed" ? " See: doorknock sites --help" : "";
  if (!isTold) say(`error: ${error instanceof Error ? error.message : error}${hint}`);
  process.exitCode = isTold && error.exitCode === 0 ? EXIT.clean : EXIT.notChecked;
}

// write-file-atomic reads this CommonJS name, which an ES module lacks.
globalThis.__filename = import.meta.filename;
process.on("uncaughtException", (error) => {
  fail(error);
  process.exit();
});
// A reader such as `head` may leave early. The exit code still tells what was found.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

const program = new Command("doorknock").description(description).version(version);
for (const command of COMMANDS) program.addCommand(command);
throwInsteadOfExiting(program);
await program.parseAsync().catch(fail);
