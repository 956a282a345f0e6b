import type { Command } from "commander";
import { SUGGESTED_ON_REQUEST } from "../../contract/checks.ts";
import { CRAWL } from "../../rules/limits.ts";
import { VERDICTS, type Verdict } from "../../rules/verdict/reasons.ts";
import { DEPTHS } from "../../rules/verdict/result.ts";
import type { CheckTerms } from "../api-client.ts";
import { duration, listOf, oneOf, patterns, wholeNumber } from "../option-values.ts";

export const CONFIG_FILE = "doorknock.toml";

/** What both the command line and the config file can set. */
export interface Settings extends CheckTerms {
  root?: string;
  excludeFile?: string[];
  failOn?: Verdict[];
  baseline?: string;
}

/** Both are read with these, so that a value means the same in either. */
export const PARSERS = {
  depth: oneOf(DEPTHS),
  maxAge: duration,
  maxPages: wholeNumber(1, CRAWL.mostPages),
  exclude: patterns,
  excludeFile: patterns,
  suggest: listOf(oneOf(SUGGESTED_ON_REQUEST)),
  failOn: listOf(oneOf(VERDICTS.filter((verdict) => verdict !== "ok"))),
};

/** The options that `check` and `fix` share. */
export function addSharedOptions(command: Command): Command {
  return command
    .option("--depth <depth>", "status (the default), or content to read each page too", PARSERS.depth)
    .option("--max-age <time>", "reuse ok answers up to this old: 0, 30m, 12h (default: 1d)", PARSERS.maxAge)
    .option("--exclude <pattern>", "skip links that contain this; * stands for any text", PARSERS.exclude)
    .option("--exclude-file <pattern>", "skip files whose path contains this", PARSERS.excludeFile)
    .option("--config <file>", `read settings from this file (default: ${CONFIG_FILE})`);
}

export function termsOf({ depth, maxAge, maxPages, exclude, suggest }: Settings): CheckTerms {
  return { depth, maxAge, maxPages, exclude, suggest };
}
