import { isOwnMachine } from "../rules/address/guard.ts";
import type { ConnectionOptions } from "./connection.ts";

/** What `--header` and `--basic-auth` send to the user's own server. No message repeats a value, which may be secret. */
export function ownHeadersOf({ header = [], basicAuth, allowHost = [] }: ConnectionOptions): [string, string][] {
  const lines = basicAuth === undefined ? header : [...header, toAuthorization(basicAuth, allowHost)];
  if (lines.length > 0 && allowHost.length === 0) {
    throw new Error("Headers and logins go only to a server on this machine. Name it with --allow-host.");
  }
  return lines.map((line) => {
    const [, name, value = ""] = /^([\w!#$%&'*+.^`|~-]+) *: *([ -~]*)$/.exec(line.trim()) ?? [];
    if (!name) throw new Error('Give a header on one line and in ASCII, such as --header "Cookie: session=abc".');
    return [name, value];
  });
}

/** lychee's users put the server's address first. */
function toAuthorization(text: string, allowHost: string[]): string {
  const [, server, login = ""] = /^(?:(https?:\/\/\S+) +)?(.*)$/s.exec(text.trim()) ?? [];
  if (!login.includes(":")) throw new Error("Give the login as --basic-auth user:password.");
  if (server && !(URL.canParse(server) && isOwnMachine(server, allowHost))) {
    throw new Error("A login goes only to a server on this machine that --allow-host names.");
  }
  return `Authorization: Basic ${Buffer.from(login).toString("base64")}`;
}
