import { Command } from "commander";
import { addApiOptions, connect } from "./connection.ts";
import { wholeNumber } from "./option-values.ts";

// The bot's code is imported on use, so that the other commands start no slower for it.

export const wikiCommand = new Command("wiki").description("upgrade http links and rescue dead ones on a MediaWiki");

function subcommand(name: string): Command {
  return wikiCommand
    .command(name)
    .option("--config <file>", "the settings of your wikis", "doorknock-wiki.toml")
    .option("--state <folder>", "where progress is kept between runs", ".doorknock-wiki");
}

addApiOptions(subcommand("run"))
  .description("go through a wiki's pages, or resume doing so, and print diffs")
  .argument("[wikis]", "a wiki's name in the settings, or several with commas")
  .argument("[titles...]", "the pages to work on; without them, every page that has an external link")
  .option("--all", "serve every wiki in the settings")
  .option("--dump <file>", "take the pages from this externallinks.sql.gz instead of the wiki's API")
  .option("--write", "make the edits")
  .option("--max-edits <number>", "stop after this many edits on a wiki", wholeNumber(1, 1e9))
  .option("--restart", "start again instead of resuming")
  .action(async (wikis, titles, options) => {
    const api = connect(options);
    const { runBot } = await import("../../integrations/mediawiki/run.ts");
    await runBot(api, wikis, titles, options);
  });

subcommand("status")
  .description("show the pages done and edits made on each wiki")
  .action(async (options) => {
    const { showStatus } = await import("../../integrations/mediawiki/status.ts");
    await showStatus(options);
  });
