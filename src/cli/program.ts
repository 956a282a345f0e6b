import { Command, CommanderError } from "commander";
import { description, version } from "../../package.json";
import { EXIT } from "./exit-codes.ts";
import { say } from "./terminal.ts";

const COMMANDS: Record<string, () => Promise<Command>> = {
  check: async () => (await import("./check.ts")).checkCommand,
  fix: async () => (await import("./fix.ts")).fixCommand,
  sites: async () => (await import("./sites.ts")).sitesCommand,
  monitors: async () => (await import("./monitors.ts")).monitorsCommand,
  wiki: async () => (await import("./wiki.ts")).wikiCommand,
  serve: async () => (await import("./serve.ts")).serveCommand,
  admin: async () => (await import("./admin.ts")).adminCommand,
};

/** Only the one that is named, which starts sooner. Help, and the guess at a mistyped name, need them all. */
function loadCommands(name = ""): Promise<Command[]> {
  const named = Object.hasOwn(COMMANDS, name) && COMMANDS[name];
  return Promise.all((named ? [named] : Object.values(COMMANDS)).map((load) => load()));
}

/** Left to itself, commander ends a usage error with 1, which here means broken links. */
function throwInsteadOfExiting(command: Command): void {
  command.exitOverride();
  command.commands.forEach(throwInsteadOfExiting);
}

function fail(error: unknown): void {
  // Commander has already printed its own message, or the help that was asked for.
  const isTold = error instanceof CommanderError;
  const hint =
    Error.isError(error) && "code" in error && error.code === "proof-needed" ? " See: doorknock sites --help" : "";
  if (!isTold) say(`error: ${error instanceof Error ? error.message : error}${hint}`);
  process.exitCode = isTold && error.exitCode === 0 ? EXIT.clean : EXIT.notChecked;
}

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
for (const command of await loadCommands(process.argv[2])) program.addCommand(command);
throwInsteadOfExiting(program);
await program.parseAsync().catch(fail);
