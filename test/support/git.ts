import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** A git repository in `cwd`, which the machine's own git settings do not reach. */
export function repositoryAt(cwd: string) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const author = ["-c", "user.name=Test", "-c", "user.email=test@harbour.test"];
  const git = (...args: string[]) =>
    execFileSync("git", [...author, ...args], { cwd, env, stdio: "pipe" })
      .toString()
      .trim();
  /** Null deletes a file. */
  const write = (files: Record<string, string | null>) => {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      if (content === null) rmSync(join(cwd, name));
      else writeFileSync(join(cwd, name), content);
    }
  };
  const commit = (files: Record<string, string | null> = {}) => {
    write(files);
    git("add", "--all");
    git("commit", "--allow-empty", "--message", "Change");
  };
  git("init", "--initial-branch", "main");
  return { cwd, git, write, commit };
}
