import type { Command } from "commander";
import type { ApiClient } from "../api-client.ts";
import { connect } from "../connection.ts";
import { listAll } from "../replies.ts";
import { plain } from "../terminal.ts";

/** The service as one `admin` command talks to it. Each answer is printed as JSON, or as the lines that `describe` makes. */
export class Operator {
  readonly #client: ApiClient;
  readonly #wantsJson: boolean;

  constructor(command: Command) {
    const { api, json } = command.optsWithGlobals<{ api?: string; json?: true }>();
    // Not an option, which would show in the shell's history and the list of processes.
    const key = process.env.ADMIN_TOKEN;
    if (!key?.trim()) throw new Error("Set ADMIN_TOKEN to the service's admin token.");
    this.#client = connect({ api, key });
    this.#wantsJson = json === true;
  }

  async call<Answer>(
    method: string,
    path: string,
    body: unknown,
    describe: (answer: Answer) => string[],
  ): Promise<void> {
    this.#print(await this.#client.request<Answer>(method, `/admin/${path}`, body), describe);
  }

  async list<Item>(path: string, describe: (items: Item[]) => string[]): Promise<void> {
    const items = await listAll<Item>(this.#client, `/admin/${path}`);
    this.#print(items, items.length > 0 ? describe : () => ["There are none."]);
  }

  #print<Answer>(answer: Answer, describe: (answer: Answer) => string[]): void {
    console.log(this.#wantsJson ? JSON.stringify(answer ?? {}, null, 2) : describe(answer).map(plain).join("\n"));
  }
}

/** An id or a host as typed, as one step of a path. */
export function segment(text: string): string {
  return encodeURIComponent(text.trim());
}
