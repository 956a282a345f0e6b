import type { Command } from "commander";
import type { Doorknock } from "../../client/client.ts";
import { connect } from "../connection.ts";
import { print } from "../replies.ts";

type Admin = Doorknock["admin"];

/** The service as one `admin` command talks to it. Each answer is printed as JSON, or as the lines that `describe` makes. */
export class Operator {
  readonly client: Doorknock;
  readonly #command: Command;

  constructor(command: Command) {
    // Not an option, which would show in the shell's history and the list of processes.
    const key = process.env.ADMIN_TOKEN;
    if (!key?.trim()) throw new Error("Set ADMIN_TOKEN to the service's admin token.");
    this.client = connect({ api: command.optsWithGlobals().api, key });
    this.#command = command;
  }

  async call<Answer>(send: (admin: Admin) => Promise<Answer>, describe: (answer: Answer) => string[]): Promise<void> {
    const answer = await send(this.client.admin);
    print(this.#command, { json: answer ?? {}, lines: describe(answer) });
  }

  async list<Item>(
    read: (admin: Admin) => { all(): Promise<Item[]> },
    describe: (items: Item[]) => string[],
  ): Promise<void> {
    const items = await read(this.client.admin).all();
    print(this.#command, { json: items, lines: items.length > 0 ? describe(items) : ["There are none."] });
  }
}

/** An id or a host as typed. */
export function named(text: string): string {
  if (/^\.*$/.test(text.trim())) throw new Error(`"${text}" is neither an id nor a host.`);
  return text.trim();
}
