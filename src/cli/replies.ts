/** What `sites`, `monitors` and `admin` have in common. */

import type { Command } from "commander";
import type { Doorknock } from "../client/client.ts";
import { type ConnectionOptions, withService } from "./connection.ts";
import { plain, plainJson } from "./terminal.ts";

/** What a command has to say, for scripts and for people. */
export interface Reply {
  json: unknown;
  lines: string[];
}

/** Adds `--json`, and lists the group's options in the help of each command under it. */
export function finishGroup(group: Command): void {
  const showOptions = (command: Command): void =>
    command.configureHelp({ showGlobalOptions: true }).commands.forEach(showOptions);
  showOptions(group.option("--json", "print JSON, for scripts"));
}

/** Does `work` with the service that the command's options name, and prints its reply. */
export async function reply(command: Command, work: (client: Doorknock) => Promise<Reply>): Promise<void> {
  print(command, await withService(command.optsWithGlobals<ConnectionOptions>(), work));
}

export function print(command: Command, { json, lines }: Reply): void {
  console.log(command.optsWithGlobals().json ? plainJson(json) : lines.map(plain).join("\n"));
}
