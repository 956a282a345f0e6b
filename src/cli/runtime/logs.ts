import { say } from "../terminal.ts";

/** Shows the Worker's own log lines on stderr. The rest is workerd's chatter about sites that fail. */
export function showLog(message: string): void {
  if (message.startsWith('{"level":')) say(message);
}
