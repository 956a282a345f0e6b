import { Command } from "commander";
import { FORMAT_NAMES, type FormatName } from "../contract/formats/formats.ts";
import { SUGGESTED_ON_REQUEST } from "../contract/repair-kinds.ts";
import { CRAWL } from "../rules/limits.ts";
import { addSharedOptions, PARSERS, type Settings } from "./check/settings.ts";
import { addConnectionOptions, type ConnectionOptions } from "./connection.ts";
import { oneOf, repeated } from "./option-values.ts";

export interface CheckOptions extends Settings, ConnectionOptions {
  urls?: string[];
  site?: boolean;
  stdinPath?: string;
  since?: string;
  preCommit?: boolean;
  format?: FormatName | "text";
  output?: string;
  verbose?: boolean;
  writeBaseline?: boolean;
  config?: string;
}

const formats = ["text" as const, ...FORMAT_NAMES];

export const checkCommand = new Command("check")
  .description("check the links on pages, in documents, or in a list")
  .argument("[targets...]", "web pages, files, folders or globs; - reads a document from stdin")
  .option("--urls <file>", "check the URLs in this list; - reads stdin", repeated)
  .option("--stdin-path <path>", "judge the document on stdin as if it were saved here")
  .option("--since <revision>", "report only what has changed since this commit or branch")
  .option("--pre-commit", "check the named files, and what their commit breaks in others")
  .option("--site", "crawl the whole site from each page")
  .option(
    "--max-pages <number>",
    `end a crawl after this many pages (default: ${CRAWL.defaultPages})`,
    PARSERS.maxPages,
  )
  .option("--suggest <kinds>", `also look for these repairs: ${SUGGESTED_ON_REQUEST.join(", ")}`, PARSERS.suggest);
addSharedOptions(checkCommand)
  .option("--format <name>", `${formats.join(", ")} (default: text)`, oneOf(formats))
  .option("--output <file>", "write that format to this file, and text to stdout")
  .option("--verbose", "list every link and every place in the text")
  .option("--fail-on <verdicts>", "also fail on these: blocked, unknown, skipped", PARSERS.failOn)
  .option("--baseline <file>", "fail only on links and places that are not in this file")
  .option("--write-baseline", "save the links that fail now as that baseline");
addConnectionOptions(checkCommand).action(async (targets: string[], options: CheckOptions) => {
  const { check } = await import("./check/check.ts");
  process.exitCode = await check(targets, options);
});
