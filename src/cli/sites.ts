import { Command } from "commander";
import { PROOF_METHODS } from "../contract/sites.ts";
import { addConnectionOptions } from "./connection.ts";
import { oneOf } from "./option-values.ts";
import { finishGroup, reply } from "./replies.ts";
import { addSite, listSites, removeSite, verifySite } from "./sites/proofs.ts";
import { addRewrite, listRewrites, removeRewrite } from "./sites/rewrites.ts";

export const sitesCommand = new Command("sites").description(
  "prove control of your sites, so that they can be crawled",
);

sitesCommand
  .command("add <host>")
  .description("claim a host, and show how to prove that it is yours")
  .action((host, _, command) => reply(command, (client) => addSite(client, host)));

sitesCommand
  .command("verify <host>")
  .description("look for the proof")
  .option("--method <method>", `${PROOF_METHODS.join(", ")} (default: each in turn)`, oneOf(PROOF_METHODS))
  .action((host, { method }, command) => reply(command, (client) => verifySite(client, host, method)));

sitesCommand
  .command("list")
  .description("list your sites and their proofs")
  .action((_, command) => reply(command, listSites));

sitesCommand
  .command("remove <host>")
  .description("give up a site and its proof")
  .action((host, _, command) => reply(command, (client) => removeSite(client, host)));

const rewrites = sitesCommand.command("rewrites").description("say where a site's old addresses have gone");

rewrites
  .command("add <from> <to>")
  .description("add a pattern, in single quotes: 'example.org/blog/*' 'example.org/news/$1'")
  .action((from, to, _, command) => reply(command, (client) => addRewrite(client, { from, to })));

rewrites
  .command("list")
  .description("list your patterns")
  .action((_, command) => reply(command, listRewrites));

rewrites
  .command("remove <pattern>")
  .description("remove a pattern, by its id or its old address")
  .action((pattern, _, command) => reply(command, (client) => removeRewrite(client, pattern)));

finishGroup(addConnectionOptions(sitesCommand));
