import { spawnSync } from "node:child_process";
import { FileError } from "../file-error.ts";
import type { Overlay } from "./file-tree.ts";

/** What git prints, or null if it fails or is not installed. */
export function git(folder: string, ...args: string[]): Buffer | null {
  // A repository's own config could otherwise name a program for git to run.
  const safely = ["-c", "core.fsmonitor=false", "-c", "log.showSignature=false"];
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1" };
  const { status, stdout } = spawnSync("git", [...safely, ...args], { cwd: folder, env, maxBuffer: 1 << 30 });
  return status === 0 ? stdout : null;
}

/** The fields that a git command prints with `-z`. */
export function gitFields(folder: string, command: string, ...args: string[]): string[] {
  return (git(folder, command, "-z", ...args)?.toString() ?? "").split("\0").filter(Boolean);
}

/**
 * Shows the repository as it was in `revision`. Only what differs is taken from git, so ignored files, submodules and
 * symbolic links look the same then as now, and cannot pass for a change.
 */
export function overlayOf(repository: string | undefined, revision: string): Overlay {
  const named = repository && git(repository, "rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`);
  if (!named) throw new FileError(`git knows no revision ${revision} here.`);
  const commit = named.toString().trim();
  const overlay: Overlay = new Map();
  for (const path of gitFields(repository, "ls-files", "--others", "--exclude-standard")) {
    overlay.set(`${repository}/${path.replace(/\/$/, "")}`, null);
  }
  const fields = gitFields(repository, "diff", "--raw", "--no-abbrev", "--no-renames", commit, "--");
  for (let index = 0; index < fields.length; index += 2) {
    const [mode, , blob = ""] = (fields[index] ?? "").split(" ");
    const path = `${repository}/${fields[index + 1]}`;
    if (mode === ":000000") overlay.set(path, null);
    else if (mode?.startsWith(":100"))
      overlay.set(path, () => git(repository, "cat-file", "blob", blob) ?? Buffer.of());
  }
  return overlay;
}
