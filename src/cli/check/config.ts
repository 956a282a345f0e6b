import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Pattern } from "../../rules/address/excludes.ts";
import { shownPath } from "../files/tree/paths.ts";
import { oneOf } from "../option-values.ts";
import { toRegExp } from "./patterns.ts";
import { CONFIG_FILE, PARSERS, type Settings } from "./settings.ts";

const LYCHEE_IGNORE_FILE = ".lycheeignore";

/** The command line's settings over those of the config file and `.lycheeignore`. Lists are joined. */
export async function loadSettings<Options extends Settings & { config?: string }>(options: Options): Promise<Options> {
  const saved = options.config !== undefined || existsSync(CONFIG_FILE) ? await readConfig(options.config) : {};
  const ignored = existsSync(LYCHEE_IGNORE_FILE) ? { exclude: await readIgnoreFile(LYCHEE_IGNORE_FILE) } : {};
  const settings: Record<string, unknown> = {};
  for (const [name, value] of [saved, ignored, options].flatMap(Object.entries)) {
    const earlier = settings[name];
    settings[name] = Array.isArray(earlier) ? [...new Set([...earlier, ...value])] : value;
  }
  return settings as Options;
}

/**
 * It has no `api`, `upstream` or `allow-host`: whoever can change a file in a repository must not be able to send
 * its CI's key, or its requests, somewhere else.
 */
async function readConfig(path = CONFIG_FILE): Promise<Settings> {
  const { parseToml, readText } = await import("../text-files.ts");
  const beside = (named: string): string => shownPath(resolve(dirname(path), named.trim()));
  const isTrue = (text: string): boolean => oneOf(["true", "false"])(text) === "true";
  const parsers = Object.entries({ offline: isTrue, root: beside, baseline: beside, ...PARSERS });
  const settings: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(parseToml(await readText(path), path) as object)) {
    const known = parsers.find(([name]) => name.toLowerCase() === key.toLowerCase().replace(/[-_]/g, ""));
    if (!known) {
      const keys = parsers.map(([name]) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`));
      throw new Error(`${path}: There is no setting ${key}. There are: ${keys.join(", ")}.`);
    }
    const [name, parse] = known;
    if (Array.isArray(value) && value.length === 0) continue;
    settings[name] = at(`${path}: ${key}`, () => parseSetting(value, parse));
  }
  return settings;
}

/** A parser that returns a list takes a list, or a single value for a list of one. */
function parseSetting(value: unknown, parse: (text: string) => unknown): unknown {
  const parsed = [value].flat().map((item) => {
    if (typeof item === "object") throw new Error("Give a value in quotes.");
    return parse(String(item));
  });
  if (Array.isArray(parsed[0])) return parsed.flat();
  if (Array.isArray(value)) throw new Error("Give one value, in quotes.");
  return parsed[0];
}

/** One regular expression a line. */
async function readIgnoreFile(path: string): Promise<Pattern[]> {
  const { readText } = await import("../text-files.ts");
  return (await readText(path)).split(/\r\n?|\n/).flatMap((line, index) => {
    const pattern = line.replace(/^\s*#.*|\s#\s.*/, "").trim();
    return pattern === "" ? [] : at(`${path}:${index + 1}`, () => toRegExp(pattern));
  });
}

/** Adds the place to what a parser says is wrong. */
function at<Value>(place: string, parse: () => Value): Value {
  try {
    return parse();
  } catch (error) {
    throw new Error(`${place}: ${(error as Error).message}`, { cause: error });
  }
}
