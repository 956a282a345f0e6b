import { Command } from "commander";
import { SCHEDULES } from "../contract/monitors.ts";
import { SUGGESTED_ON_REQUEST } from "../contract/repair-kinds.ts";
import { PARSERS } from "./check/settings.ts";
import { addApiOptions } from "./connection.ts";
import { addMonitor, dismissLink, listMonitors, removeMonitor, runMonitor, showMonitor } from "./monitors/manage.ts";
import { addRecipient, listRecipients, openOverview, removeRecipient, revokeOverview } from "./monitors/readers.ts";
import { oneOf, patterns } from "./option-values.ts";
import { finishGroup, reply } from "./replies.ts";

export const monitorsCommand = new Command("monitors")
  .description("watch links over time; a <monitor> is its name, address or id")
  .hook("preAction", (command) => {
    if (command.opts().api) return;
    throw new Error("Monitors need a service that stays up. Name one with --api or DOORKNOCK_API.");
  });

const WAIT = ["--wait", "wait for the run to end, and show what it found"] as const;

monitorsCommand
  .command("add [page]")
  .description("watch the links on a page, on a site or in a list")
  .option("--site", "watch the whole site from this page; needs proof of control")
  .option("--urls <file>", "watch the URLs in this list; - reads stdin")
  .option("--name <text>", "what reports and mails call it")
  .option("--schedule <when>", `${SCHEDULES.join(", ")} (default: weekly)`, oneOf(SCHEDULES))
  .option("--depth <depth>", "content (the default) reads each page, and status only asks", PARSERS.depth)
  .option("--exclude <pattern>", "skip links that contain this; * stands for any text", patterns)
  .option("--suggest <kinds>", `also look for these repairs: ${SUGGESTED_ON_REQUEST.join(", ")}`, PARSERS.suggest)
  .option("--max-pages <number>", "end each crawl after this many pages", PARSERS.maxPages)
  .option(...WAIT)
  .action((page, options, command) => reply(command, (client) => addMonitor(client, page, options)));

monitorsCommand
  .command("list")
  .description("list your monitors, with their counts")
  .action((_, command) => reply(command, listMonitors));

monitorsCommand
  .command("show <monitor>")
  .description("show a monitor and the links that need attention")
  .action((monitor, _, command) => reply(command, (client) => showMonitor(client, monitor)));

monitorsCommand
  .command("run <monitor>")
  .description("read the source and test the links on your own hosts now")
  .option(...WAIT)
  .action((monitor, options, command) => reply(command, (client) => runMonitor(client, monitor, options)));

monitorsCommand
  .command("dismiss <monitor> <url>")
  .description("hear no more of a link that you know about")
  .option("--undo", "take a dismissal back")
  .action((monitor, url, { undo }, command) => reply(command, (client) => dismissLink(client, monitor, url, !undo)));

monitorsCommand
  .command("remove <monitor>")
  .description("delete a monitor and its history")
  .action((monitor, _, command) => reply(command, (client) => removeMonitor(client, monitor)));

const recipients = monitorsCommand.command("recipients").description("choose who gets a monitor's changes by e-mail");

recipients
  .command("add <monitor> <email>")
  .description("add an address, which is asked once for its consent")
  .action((monitor, email, _, command) => reply(command, (client) => addRecipient(client, monitor, email)));

recipients
  .command("list <monitor>")
  .description("list the addresses")
  .action((monitor, _, command) => reply(command, (client) => listRecipients(client, monitor)));

recipients
  .command("remove <monitor> <email>")
  .description("take an address off")
  .action((monitor, email, _, command) => reply(command, (client) => removeRecipient(client, monitor, email)));

monitorsCommand
  .command("overview")
  .description("print the address of one page with all your monitors and sites; it opens without a key")
  .option("--revoke", "end that address instead")
  .action(({ revoke }, command) => reply(command, revoke ? revokeOverview : openOverview));

finishGroup(addApiOptions(monitorsCommand));
