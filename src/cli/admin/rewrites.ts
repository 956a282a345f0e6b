import { Command } from "commander";
import type { RewriteView } from "../../contract/checks.ts";
import { table } from "../layout.ts";
import { warnOfLostQuotes } from "../sites/rewrites.ts";
import { named, Operator } from "./operator.ts";

export const rewritesCommand = new Command("rewrites").description("say where any site's old addresses have gone");

rewritesCommand
  .command("list")
  .description("list everyone's patterns")
  .action((_, command) => new Operator(command).list((admin) => admin.rewrites.list(), describePatterns));

rewritesCommand
  .command("add <from> <to>")
  .description("add a pattern, in single quotes: 'example.org/blog/*' 'example.org/news/$1'")
  .action((from, to, _, command) =>
    new Operator(command).call(
      (admin) => admin.rewrites.create({ from, to }),
      (added) => {
        warnOfLostQuotes(added);
        return describePatterns([added]);
      },
    ),
  );

rewritesCommand
  .command("remove <id>")
  .description("remove anyone's pattern")
  .action((id, _, command) =>
    new Operator(command).call(
      (admin) => admin.rewrites.delete(named(id)),
      () => [`Removed: ${id}`],
    ),
  );

function describePatterns(patterns: RewriteView[]): string[] {
  return table([
    ["ID", "BY", "STATE", "FROM", "TO"],
    ...patterns.map(({ id, accountId, active, from, to }) => [
      id,
      accountId ?? "operator",
      active ? "active" : "inactive",
      from,
      to,
    ]),
  ]);
}
