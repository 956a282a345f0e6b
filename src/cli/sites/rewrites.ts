import type { RewriteView } from "../../contract/checks.ts";
import type { RewritePattern } from "../../repairs/rewrites.ts";
import type { ApiClient } from "../api-client.ts";
import { table } from "../layout.ts";
import type { Reply } from "../replies.ts";
import { say } from "../terminal.ts";

export async function addRewrite(client: ApiClient, pattern: RewritePattern): Promise<Reply> {
  const added = await client.postRepeatable<RewriteView>("/v1/rewrites", pattern);
  warnOfLostQuotes(added);
  return { json: added, lines: [`Added: ${added.from} → ${added.to}`] };
}

/** Without single quotes the shell swallows $1, and says nothing. */
export function warnOfLostQuotes({ from, to }: RewritePattern): void {
  if (from.includes("*") && !/\$\d/.test(to)) {
    say("warning: the new address has no $1, so every match leads to the one page. Were the single quotes missing?");
  }
}

export async function listRewrites(client: ApiClient): Promise<Reply> {
  const patterns = await client.list<RewriteView>("/v1/rewrites");
  const rows = patterns.map(({ id, active, from, to }) => [id, active ? "active" : "no proof", from, to]);
  return {
    json: patterns,
    lines: rows.length === 0 ? ["You have no patterns."] : table([["ID", "STATE", "FROM", "TO"], ...rows]),
  };
}

export async function removeRewrite(client: ApiClient, typed: string): Promise<Reply> {
  const patterns = await client.list<RewriteView>("/v1/rewrites");
  const pattern = patterns.find(({ id, from }) => [id, from].includes(typed.trim()));
  if (!pattern) throw new Error(`You have no pattern "${typed}". To see yours: doorknock sites rewrites list`);
  await client.request("DELETE", `/v1/rewrites/${pattern.id}`);
  return { json: pattern, lines: [`Removed: ${pattern.from} → ${pattern.to}`] };
}
