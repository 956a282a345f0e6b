import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../../src/cli/runtime/project.ts";
import { Client } from "./client.ts";
import { ADMIN_TOKEN } from "./service.ts";
import type { Web } from "./web.ts";

/** `doorknock serve` as users run it: a process group of its own, with no instruments. */
export class Served {
  readonly stateDir = mkdtempSync(join(tmpdir(), "doorknock-served-"));
  url = "http://127.0.0.1:0";
  pid = 0;
  #ended: Promise<unknown> = Promise.resolve();
  readonly web: Web;

  constructor(web: Web) {
    this.web = web;
  }

  /** A further start has the same state and address. */
  async start({ GITHUB_TOKEN = "" } = {}) {
    const flags = ["--port", new URL(this.url).port, "--state", this.stateDir, "--upstream", this.web.address];
    const child = spawn(process.execPath, [join(ROOT, "dist/cli.js"), "serve", ...flags], {
      detached: true,
      env: { ...process.env, ADMIN_TOKEN, GITHUB_TOKEN },
    });
    let output = "";
    this.pid = child.pid as number;
    this.#ended = once(child, "close");
    this.url = await new Promise((resolve, reject) => {
      child.stderr.on("data", (text) => (output += text));
      child.stdout.on("data", (text) => resolve(/http:\S+/.exec(text)?.[0] ?? this.url));
      void this.#ended.then(() => reject(new Error(`The service did not start: ${output}`)));
    });
    return this;
  }

  async customer(quotas?: object) {
    const admin = new Client(this.url, ADMIN_TOKEN);
    const { id, apiKey } = await admin.must("POST", "/admin/accounts", { name: "tester", quotas });
    return new Client(this.url, apiKey, id);
  }

  /** The whole group, as a power cut would, or the command alone, as `kill -9` does. */
  async kill({ alone = false } = {}) {
    process.kill(alone ? this.pid : -this.pid, "SIGKILL");
    await this.#ended;
  }

  async remove() {
    await this.kill().catch(() => {});
    rmSync(this.stateDir, { recursive: true, force: true, maxRetries: 5 });
  }
}
