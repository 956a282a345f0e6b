import { type ChildProcess, spawn } from "node:child_process";

/** Kills `child` when this process ends, even by SIGKILL: a watcher sees its pipe from us close. */
export function endWithUs(child: ChildProcess): void {
  const script = `process.stdin.resume().on("end", () => process.kill(${child.pid}, "SIGKILL"))`;
  const watcher = spawn(process.execPath, ["--eval", script], { stdio: ["pipe", "ignore", "ignore"] });
  child.once("exit", () => watcher.kill());
}
