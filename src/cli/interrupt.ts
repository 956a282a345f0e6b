import { SECOND_MS } from "../rules/limits.ts";
import { EXIT } from "./exit-codes.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const controller = new AbortController();
let firstAt: number | undefined;

/** Aborted by the first Ctrl-C or `kill`, once `catchInterrupts` has been called. */
export const interrupted: AbortSignal = controller.signal;

/** Call this once the service is up, since Miniflare adds handlers that would end the process at once. */
export function catchInterrupts(): void {
  for (const signal of SIGNALS) process.removeAllListeners(signal).on(signal, onInterrupt);
}

function onInterrupt(): void {
  // Under npm, one Ctrl-C arrives twice: from the terminal, and passed on. Only a later one means "now".
  firstAt ??= Date.now();
  if (Date.now() - firstAt > SECOND_MS) process.exit(EXIT.notChecked);
  controller.abort();
}
