/** What the commands that manage an account's sites and monitors have in common. */

import type { Command } from "commander";
import type { ApiClient } from "./api-client.ts";
import { type ConnectionOptions, withService } from "./connection.ts";
import { plain } from "./terminal.ts";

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
export async function reply(command: Command, work: (client: ApiClient) => Promise<Reply>): Promise<void> {
  const options = command.optsWithGlobals<ConnectionOptions & { json?: true }>();
  const { json, lines } = await withService(options, work);
  console.log(options.json ? JSON.stringify(json, null, 2) : lines.map(plain).join("\n"));
}

export async function listAll<Item>(client: ApiClient, path: string): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of client.items<Item>(path)) items.push(item);
  return items;
}
