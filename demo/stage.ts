import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { ROOT } from "../src/cli/runtime/project.ts";
import { colorsFor } from "../src/cli/terminal.ts";
import { Doorknock } from "../src/client/client.ts";
import type { DoNotCrawlReportParams } from "../src/client/operations.ts";

const COMMAND = join(ROOT, "dist/cli.js");
const { bold, cyan, dim } = colorsFor(process.stdout);

/** A real `doorknock serve` with one account, and the real command as its client. */
export class Stage {
  private readonly server: ChildProcess;
  private readonly folder: string;
  readonly client: Doorknock;
  /** What a shell needs in order to use this service. */
  readonly env: { DOORKNOCK_API: string; DOORKNOCK_KEY: string; ADMIN_TOKEN: string };

  private constructor(
    server: ChildProcess,
    folder: string,
    client: Doorknock,
    env: { DOORKNOCK_API: string; DOORKNOCK_KEY: string; ADMIN_TOKEN: string },
  ) {
    this.server = server;
    this.folder = folder;
    this.client = client;
    this.env = env;
  }

  static async start(folder: string, upstream: string): Promise<Stage> {
    const adminToken = randomUUID();
    const server = spawn(process.execPath, [COMMAND, "serve", "--port", "0", "--upstream", upstream], {
      cwd: folder,
      env: { ...process.env, ADMIN_TOKEN: adminToken, DNS_URL: "" },
    });
    process.on("exit", () => server.kill());
    let log = "";
    server.stderr.on("data", (text) => {
      log += text;
    });
    for await (const line of createInterface(server.stdout)) {
      const url = line.slice(line.indexOf("http"));
      const { admin } = new Doorknock({ url: url, key: adminToken });
      const { apiKey } = await admin.accounts.create({ name: "demo" });
      const env = { DOORKNOCK_API: url, DOORKNOCK_KEY: apiKey, ADMIN_TOKEN: adminToken };
      return new Stage(server, folder, new Doorknock({ url: url, key: apiKey }), env);
    }
    throw new Error(`The service did not start. ${log}`);
  }

  announce(heading: string): void {
    console.log(`\n${bold(cyan(`# ${heading}`))}`);
  }

  note(text: string): void {
    console.log(dim(text));
  }

  /** Shows a command line and runs it. No argument holds a space. */
  async run(line: string, expectedCode = 0): Promise<void> {
    console.log(bold(`$ doorknock ${line}`));
    const options = { cwd: this.folder, env: { ...process.env, ...this.env }, stdio: "inherit" } as const;
    const args = line.replaceAll("'", "").split(" ");
    const [code] = await once(spawn(process.execPath, [COMMAND, ...args], options), "close");
    if (code !== expectedCode) throw new Error(`That ended with ${code}, not ${expectedCode}.`);
  }

  /** As a site's owner would, with the form or the API. */
  async askNotToCrawl(report: DoNotCrawlReportParams): Promise<void> {
    console.log(bold(`POST /v1/do-not-crawl ${JSON.stringify(report)}`));
    await this.client.doNotCrawl.report(report);
  }

  /** From now on. `serve` marks each line of a mail with a bar. */
  showMail(): void {
    createInterface(this.server.stderr as Readable).on("line", (line) => /^(\||$)/.test(line) && console.log(line));
  }

  async stop(): Promise<void> {
    if (this.server.kill()) await once(this.server, "close");
  }
}
