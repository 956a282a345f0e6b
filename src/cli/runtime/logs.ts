import { plain, say } from "../terminal.ts";

/** Shows the Worker's own log lines and its mail on stderr. The rest is workerd's chatter about sites that fail. */
export function showLog(message: string): void {
  if (message.startsWith('{"level":')) say(message);
  else if (message.startsWith('{"mail":')) showMail(JSON.parse(message).mail);
}

function showMail({ to, subject, text }: { to: string; subject: string; text: string }): void {
  const lines = [`Mail to ${to}`, `Subject: ${subject}`, "", ...text.trimEnd().split("\n")];
  console.error(`\n${lines.map((line) => `| ${plain(line)}`.trimEnd()).join("\n")}\n`);
}
