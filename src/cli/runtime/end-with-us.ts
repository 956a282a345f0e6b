import { type ChildProcess, spawn } from "node:child_process";

/** Kills `child` when this process ends, even by SIGKILL: a watcher sees its pipe from us close. */
export function endWithUs(child: ChildProcess): void {
  // There Node's children end with it anyway.
  if (process.platform === "win32") return;
  const script = `read -r _; kill -KILL ${child.pid}`;
  const watcher = spawn("/bin/sh", ["-c", script], { stdio: ["pipe", "ignore", "ignore"] });
  child.once("exit", () => watcher.kill());
}
