import type { Doorknock } from "../../client/client.ts";
import type { RewritePattern } from "../../repairs/rewrites.ts";
import { table } from "../layout.ts";
import type { Reply } from "../replies.ts";
import { say } from "../terminal.ts";

export async function addRewrite(client: Doorknock, pattern: RewritePattern): Promise<Reply> {
  const added = await client.rewrites.create(pattern);
  warnOfLostQuotes(added);
  return { json: added, lines: [`Added: ${added.from} → ${added.to}`] };
}

/** Without single quotes the shell swallows $1, and says nothing. */
export function warnOfLostQuotes({ from, to }: RewritePattern): void {
  if (from.includes("*") && !/\$\d/.test(to)) {
    say("warning: the new address has no $1, so every match leads to the one page. Were the single quotes missing?");
  }
}

export async function listRewrites(client: Doorknock): Promise<Reply> {
  const patterns = await client.rewrites.list().all();
  const rows = patterns.map(({ id, active, from, to }) => [id, active ? "active" : "no proof", from, to]);
  return {
    json: patterns,
    lines: rows.length === 0 ? ["You have no patterns."] : table([["ID", "STATE", "FROM", "TO"], ...rows]),
  };
}

export async function removeRewrite(client: Doorknock, typed: string): Promise<Reply> {
  const patterns = await client.rewrites.list().all();
  const pattern = patterns.find(({ id, from }) => [id, from].includes(typed.trim()));
  if (!pattern) throw new Error(`You have no pattern "${typed}". To see yours: doorknock sites rewrites list`);
  await client.rewrites.delete(pattern.id);
  return { json: pattern, lines: [`Removed: ${pattern.from} → ${pattern.to}`] };
}
