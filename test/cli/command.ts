import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ROOT } from "../../src/cli/runtime/project.ts";

/** Folders to run the built command in, until `remove`. Unlike `folderWith`, it suits concurrent tests. */
export class Folders {
  readonly #root = realpathSync(mkdtempSync(join(tmpdir(), "doorknock-command-")));

  with(files: Record<string, string | Uint8Array> = {}) {
    const cwd = mkdtempSync(join(this.#root, "run-"));
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), content);
    }
    return cwd;
  }

  remove() {
    rmSync(this.#root, { recursive: true, force: true });
  }
}

/** Starts the command in a process group of its own, with its default state folder inside `cwd`. */
export function launch(cwd: string, args: string[], { input = "", env = {} } = {}) {
  const child = spawn(process.execPath, [join(ROOT, "dist/cli.js"), ...args], {
    cwd,
    detached: true,
    env: { PATH: process.env.PATH, XDG_CACHE_HOME: join(cwd, ".cache"), ...env },
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  child.stdin.end(input);
  return {
    output,
    printed: once(child.stdout, "data"),
    ended: once(child, "close").then(([code]) => ({ code, ...output })),
    /** To the whole group, as a terminal sends Ctrl-C. */
    signal: (name: NodeJS.Signals) => process.kill(-(child.pid as number), name),
  };
}

export const run = (...args: Parameters<typeof launch>) => launch(...args).ended;
