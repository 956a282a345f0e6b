import { Command } from "commander";
import type { AdminAccountsUpdateParams } from "../../client/operations.ts";
import type { AccountView } from "../../contract/accounts.ts";
import { figure } from "../../rules/wording.ts";
import { table } from "../layout.ts";
import { wholeNumber } from "../option-values.ts";
import { named, Operator } from "./operator.ts";

export const accountsCommand = new Command("accounts").description("manage customers' accounts");

accountsCommand
  .command("list")
  .description("list the accounts, with their quotas")
  .action((_, command) => new Operator(command).list((admin) => admin.accounts.list(), describeAccounts));

withQuotas(accountsCommand.command("create <name>"))
  .description("create an account and its first key")
  .action((name, quotas, command) =>
    new Operator(command).call(
      (admin) => admin.accounts.create({ name, quotas }),
      (created) => [`Account: ${created.id}`, ...describeKey(created)],
    ),
  );

withQuotas(accountsCommand.command("quotas <id>"))
  .description("show or change an account's quotas")
  .action((id, quotas, command) => change(command, id, { quotas }));

accountsCommand
  .command("owner <id> <email>")
  .description("let an address sign in as the account's owner")
  .action((id, email, _, command) =>
    new Operator(command).call(
      (admin) => admin.accounts.addOwner(named(id), { email }),
      (owner) => [`${owner.email} owns the account, and gets a mail that says how to sign in.`],
    ),
  );

accountsCommand
  .command("plan <id> <plan>")
  .description("put an account on a plan")
  .action((id, plan, _, command) => change(command, id, { plan }));

accountsCommand
  .command("suspend <id>")
  .description("refuse an account's keys, and cancel its running checks")
  .action((id, _, command) => change(command, id, { suspended: true }));

accountsCommand
  .command("restore <id>")
  .description("end a suspension")
  .action((id, _, command) => change(command, id, { suspended: false }));

accountsCommand
  .command("key <id>")
  .description("issue a new key to an account")
  .option("--name <text>", "what the customer's list of keys calls it")
  .option("--revoke-others", "revoke all its other keys")
  .action((id, options, command) =>
    new Operator(command).call((admin) => admin.accounts.issueKey(named(id), options), describeKey),
  );

function withQuotas(command: Command): Command {
  const count = wholeNumber(0, Number.MAX_SAFE_INTEGER);
  return command
    .option("--daily-links <count>", "links that it may check in a day", count)
    .option("--stored-links <count>", "links that its checks may hold together", count);
}

function change(command: Command, id: string, changes: AdminAccountsUpdateParams): Promise<void> {
  return new Operator(command).call(
    (admin) => admin.accounts.update(named(id), changes),
    (account) => describeAccounts([account]),
  );
}

function describeAccounts(accounts: AccountView[]): string[] {
  const share = ({ used, quota }: AccountView["storedLinks"]): string => `${figure(used)} of ${figure(quota)}`;
  return table([
    ["ID", "STATE", "PLAN", "LINKS TODAY", "LINKS STORED", "NAME"],
    ...accounts.map(({ id, suspended, plan, dailyLinks, storedLinks, name }) => [
      id,
      suspended ? "suspended" : "active",
      plan ?? "none",
      share(dailyLinks),
      share(storedLinks),
      name,
    ]),
  ]);
}

function describeKey({ apiKey }: { apiKey: string }): string[] {
  return [`Key, shown only this once: ${apiKey}`];
}
