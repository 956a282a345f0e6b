import { Command } from "commander";
import { describeScopes } from "../../do-not-crawl/coverage.ts";
import { figure } from "../../rules/wording.ts";
import { minute, table } from "../layout.ts";
import { named, Operator } from "./operator.ts";

export const entriesCommand = new Command("entries").description("read and change the do-not-crawl list");

entriesCommand
  .command("list [host]")
  .description("list all entries, or those in a host's domain")
  .action((near, _, command) =>
    new Operator(command).list(
      (admin) => admin.entries.list({ near }),
      (entries) =>
        table([
          ["HOST", "SINCE", "SPARES", "WHY"],
          ...entries.map(({ host, createdAt, spared, reportId, note }) => [
            host,
            minute(createdAt),
            describeScopes(spared) || "-",
            reportId ?? note ?? "",
          ]),
        ]),
    ),
  );

entriesCommand
  .command("add <host>")
  .description("list a host and all its subdomains, even if proven or protected")
  .option("--note <text>", "why")
  .action((host, { note }, command) =>
    new Operator(command).call(
      (admin) => admin.entries.create({ host, note }),
      (added) => [`Listed: ${added.host} with subdomains.`],
    ),
  );

entriesCommand
  .command("lift <host>")
  .description("remove the entries for exactly this host")
  .action((host, _, command) => new Operator(command).call((admin) => admin.entries.delete(named(host)), describeLift));

entriesCommand
  .command("push")
  .description("send the whole list to the gates again, after restoring the database")
  .action((_, command) =>
    new Operator(command).call(
      (admin) => admin.entries.push(),
      ({ domains }) => [`Gates being sent their lists: ${figure(domains)}. To follow it: doorknock admin status`],
    ),
  );

function describeLift({ host, listedBy }: { host: string; listedBy: string[] }): string[] {
  return [`Lifted: ${host}.`, ...listedBy.map((above) => `It is still listed as a subdomain of ${above}.`)];
}
