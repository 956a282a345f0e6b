import { type Command, InvalidArgumentError } from "commander";
import type { ChecksCreateParams } from "../../client/operations.ts";
import { SUGGESTED_ON_REQUEST } from "../../contract/repair-kinds.ts";
import type { Filter, Pattern } from "../../rules/address/excludes.ts";
import { CRAWL, POLITENESS, SECOND_MS } from "../../rules/limits.ts";
import { VERDICTS, type Verdict } from "../../rules/verdict/reasons.ts";
import { DEPTHS } from "../../rules/verdict/result.ts";
import { duration, listOf, oneOf, repeated, webAddress, wholeNumber } from "../option-values.ts";
import { type StatusRange, statusRange } from "./accept.ts";
import { patternList } from "./patterns.ts";

export const CONFIG_FILE = "doorknock.toml";
const LONGEST_TIMEOUT_SECONDS = 120;

export type CheckTerms = Pick<ChecksCreateParams, "depth" | "maxAge" | "maxPages" | "exclude" | "suggest">;

/** What both the command line and the config file can set. */
export interface Settings extends Omit<CheckTerms, "exclude">, Filter {
  offline?: boolean;
  root?: string;
  baseUrl?: string;
  /** In seconds. */
  timeout?: number;
  excludeFile?: Pattern[];
  accept?: StatusRange[];
  failOn?: Verdict[];
  baseline?: string;
}

/** Both are read with these, so that a value means the same in either. */
export const PARSERS = {
  baseUrl: webAddress,
  depth: oneOf(DEPTHS),
  maxAge: duration,
  timeout: timeoutSeconds,
  maxPages: wholeNumber(1, CRAWL.mostPages),
  exclude: patternList,
  include: patternList,
  excludeFile: patternList,
  accept: listOf(statusRange),
  suggest: listOf(oneOf(SUGGESTED_ON_REQUEST)),
  failOn: listOf(oneOf(VERDICTS.filter((verdict) => verdict !== "ok"))),
};

/** The options that `check` and `fix` share. */
export function addSharedOptions(command: Command): Command {
  return command
    .option("--offline", "judge the links between files, and skip web links")
    .option("--root <folder>", "the folder that / stands for in files")
    .option(
      "--base-url <url>",
      "the address at which the files, or a local server's site, are published",
      PARSERS.baseUrl,
    )
    .option("--depth <depth>", "content (the default) reads each page, and status only asks", PARSERS.depth)
    .option("--max-age <time>", "reuse ok answers up to this old: 0, 30m, 12h (default: 1d)", PARSERS.maxAge)
    .option(
      "--timeout <time>",
      `wait this long for a site's answer (default: ${POLITENESS.headersTimeoutMs / SECOND_MS}s)`,
      PARSERS.timeout,
    )
    .option("--exclude <pattern>", "skip links that match this text with *, or regular expression", PARSERS.exclude)
    .option("--include <pattern>", "check these links even if excluded; with no exclude, only these", PARSERS.include)
    .option("--exclude-file <pattern>", "skip files whose path matches this", PARSERS.excludeFile)
    .option("--accept <statuses>", "take these for ok, such as 403,429,500-504", PARSERS.accept)
    .option("--header <header>", 'send this to the --allow-host server: "Name: value"', repeated)
    .option("--basic-auth <user:password>", "log in to the --allow-host server")
    .option("--config <file>", `read settings from this file (default: ${CONFIG_FILE})`);
}

function timeoutSeconds(text: string): number {
  const value = duration(text);
  if (value >= 1 && value <= LONGEST_TIMEOUT_SECONDS) return value;
  throw new InvalidArgumentError(`Give a time from 1 to ${LONGEST_TIMEOUT_SECONDS} seconds.`);
}

/** The API takes only plain patterns, and knows no includes that could overrule them. */
export function termsOf({ depth, maxAge, maxPages, exclude = [], include = [], suggest }: Settings): CheckTerms {
  const plain = include.length > 0 ? [] : exclude.filter((pattern) => typeof pattern === "string");
  return { depth, maxAge, maxPages, exclude: plain, suggest };
}
