import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { shownPath } from "../files/find-files.ts";
import { parseToml, readText } from "../text-files.ts";
import { CONFIG_FILE, PARSERS, type Settings } from "./settings.ts";

/** The command line's settings over the config file's. Lists are joined. */
export async function loadSettings<Options extends Settings & { config?: string }>(options: Options): Promise<Options> {
  const path = options.config ?? CONFIG_FILE;
  if (options.config === undefined && !existsSync(path)) return options;
  const saved = parseConfig(await readText(path), path);
  const joined = <Item>(first: Item[] = [], second: Item[] = []): Item[] => [...new Set([...first, ...second])];
  return {
    ...saved,
    ...options,
    exclude: joined(saved.exclude, options.exclude),
    excludeFile: joined(saved.excludeFile, options.excludeFile),
    suggest: joined(saved.suggest, options.suggest),
    failOn: joined(saved.failOn, options.failOn),
  };
}

/**
 * It has no `api`, `upstream` or `allow-host`: whoever can change a file in a repository must not be able to send
 * its CI's key, or its requests, somewhere else.
 */
function parseConfig(text: string, path: string): Settings {
  const beside = (named: string): string => shownPath(resolve(dirname(path), named));
  const Config = z
    .strictObject({
      root: one(beside),
      baseline: one(beside),
      depth: one(PARSERS.depth),
      "max-age": one(PARSERS.maxAge),
      "max-pages": one(PARSERS.maxPages),
      exclude: many(PARSERS.exclude),
      "exclude-file": many(PARSERS.excludeFile),
      suggest: many(PARSERS.suggest),
      "fail-on": many(PARSERS.failOn),
    })
    .partial();
  const { data, error } = Config.safeParse(parseToml(text, path));
  if (error) {
    const faults = error.issues.map((issue) =>
      issue.code === "unrecognized_keys"
        ? `There is no setting ${issue.keys.join(" or ")}. There are: ${Object.keys(Config.shape).join(", ")}.`
        : `${String(issue.path[0])}: ${issue.message}`,
    );
    throw new Error(`${path}: ${faults.join(" ")}`);
  }
  const { "max-age": maxAge, "max-pages": maxPages, "exclude-file": excludeFile, "fail-on": failOn, ...rest } = data;
  return { ...rest, maxAge, maxPages, excludeFile, failOn };
}

function one<Value>(parser: (text: string) => Value): z.ZodType<Value> {
  return z.union([z.string(), z.number()], "Give one value, in quotes.").transform((value, context) => {
    try {
      return parser(String(value));
    } catch (error) {
      context.addIssue((error as Error).message);
      return z.NEVER;
    }
  });
}

/** A single value stands for a list of one. */
function many<Value>(parser: (text: string) => Value[]): z.ZodType<Value[]> {
  return z.preprocess((value) => [value].flat(), z.array(one(parser))).transform((lists) => lists.flat());
}
