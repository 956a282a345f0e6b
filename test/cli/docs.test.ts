import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { loadSettings } from "../../src/cli/check/config.ts";
import { PARSERS } from "../../src/cli/check/settings.ts";
import { checkCommand } from "../../src/cli/check.ts";
import { fixCommand } from "../../src/cli/fix.ts";
import { monitorsCommand } from "../../src/cli/monitors.ts";
import { ROOT } from "../../src/cli/runtime/project.ts";
import { serveCommand } from "../../src/cli/serve.ts";
import { sitesCommand } from "../../src/cli/sites.ts";
import { folderWith } from "./files/folder.ts";

const COMMANDS = [checkCommand, fixCommand, sitesCommand, monitorsCommand, serveCommand];
const [manual = "", ...others] = ["command", "files", "ci"].map((name) =>
  readFileSync(join(ROOT, `docs/${name}.md`), "utf8"),
);

const matches = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, found]) => found);
const helpOf = (command: Command): string => command.helpInformation() + command.commands.map(helpOf).join("");
const optionsOf = (command: Command) => new Set(matches(helpOf(command), /^ {2}(--[\w-]+( <\S+>)?)/gm));
const leavesOf = (command: Command): string[] =>
  command.commands.length === 0
    ? [command.name()]
    : command.commands.flatMap(leavesOf).map((leaf) => `${command.name()} ${leaf}`);

test.each(COMMANDS.map((command) => [command.name(), command] as const))(
  "%s has the options of --help",
  (name, command) => {
    const documented = matches(manual, new RegExp(`^\\| \`(--.+?)\` +\\| [\\w, ]*\\b${name}\\b`, "gm"));
    expect(new Set(documented)).toEqual(optionsOf(command));
  },
);

test("every command of sites and monitors is listed", () => {
  const listed = matches(manual, /^\| `((?:sites|monitors)(?: [a-z]+)+)/gm);
  expect(listed.sort()).toEqual([sitesCommand, monitorsCommand].flatMap(leavesOf).sort());
});

test("no example or sentence names an option that does not exist", () => {
  const known = matches(COMMANDS.map(helpOf).join(""), /^ {2}(--[\w-]+)/gm);
  const named = matches((manual + others.join("")).replace(/npm (install.*|exec --no)/g, ""), /[ `](--[a-z][\w-]*)/g);
  expect(named.filter((option) => !known.includes(option))).toEqual([]);
});

test("the sample config file is valid, and has every setting", async () => {
  const [sample = ""] = matches(manual, /```toml\n(.*?)```/gs);
  const config = join(folderWith({ "doorknock.toml": sample }), "doorknock.toml");
  const set = Object.entries(await loadSettings({ config })).filter(([, value]) => String(value ?? "") !== "");
  expect(set.map(([name]) => name).sort()).toEqual(
    [...Object.keys(PARSERS), "baseline", "config", "offline", "root"].sort(),
  );
});
