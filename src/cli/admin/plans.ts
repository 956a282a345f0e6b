import { Command } from "commander";
import type { PlanView } from "../../contract/accounts.ts";
import { figure } from "../../rules/wording.ts";
import { table } from "../layout.ts";
import { wholeNumber } from "../option-values.ts";
import { named, Operator } from "./operator.ts";

const count = wholeNumber(0, Number.MAX_SAFE_INTEGER);

export const plansCommand = new Command("plans").description("manage the plans that accounts are on");

plansCommand
  .command("list")
  .description("list the plans")
  .action((_, command) => new Operator(command).list((admin) => admin.plans.list(), describePlans));

plansCommand
  .command("set <name>")
  .description("add a plan, or change it for all its accounts; new sign-ups are on starter")
  .requiredOption("--daily-links <count>", "links that an account may check in a day", count)
  .requiredOption("--stored-links <count>", "links that its checks may hold together", count)
  .requiredOption("--monitors <count>", "sites, pages and lists that it may watch", count)
  .requiredOption("--people <count>", "people in its team", count)
  .action((name, limits, command) =>
    new Operator(command).call(
      (admin) => admin.plans.put(named(name), limits),
      (plan) => describePlans([plan]),
    ),
  );

function describePlans(plans: PlanView[]): string[] {
  return table([
    ["NAME", "LINKS A DAY", "LINKS STORED", "MONITORS", "PEOPLE"],
    ...plans.map(({ name, dailyLinks, storedLinks, monitors, people }) => [
      name,
      ...[dailyLinks, storedLinks, monitors, people].map(figure),
    ]),
  ]);
}
