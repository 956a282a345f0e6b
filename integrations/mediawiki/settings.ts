/** The settings file: a table for each wiki. What it leaves out comes from a preset. */

import { z } from "zod";
import { parseToml, readText } from "../../src/cli/text-files.ts";
import { fromTyped, parseAddress } from "../../src/rules/address/address.ts";
import { BLANK, PRESETS } from "./presets.ts";

const Text = z.string().trim().min(1, "Give some text.");
/** One text, or a list. Of a parameter's names, the bot reads any and writes the first. */
const Names = z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(Text));
const NO_SUBST = /^(?!.*\{\{\s*(?:safe)?subst:)/is;
const Pattern = z.string().trim().regex(NO_SUBST, "Give wikitext without subst:.");

/** Templates that hold a link and share their parameters' names. docs/wiki.md explains each key. */
const Citations = z.strictObject({
  citations: Names,
  url: Names,
  part_url: Names,
  other_url: Names,
  text: Names,
  access_date: Names,
  date: Names,
  archive_url: Names,
  archive_date: Names,
  status: z.record(Text, z.strictObject({ live: Names, dead: Names })),
  dead_parameter: Names,
  dead_value: Text,
  takes_tag: z.boolean(),
  alive_name: z.string().trim(),
});
export type Citations = z.infer<typeof Citations>;

const MoreCitations = Citations.partial()
  .extend({ citations: Names })
  .transform((given): Citations => ({ ...BLANK, ...given }));

const Templates = Citations.extend({
  more: z.array(MoreCitations),
  date_format: Text,
  date_formats: Names,
  date_notices: z.record(Text, Text),
  access_words: Names,
  dead_tag: Pattern.regex(/^\{\{.+\}\}$/s, "Give a template call."),
  dead_tag_aliases: Names,
  rescued_link: Pattern,
  copy_note: Names.pipe(z.array(Pattern).min(1)),
  archive_notes: Names,
  quotations: Names,
  hands_off: Names,
  in_use: Names,
});
export type Templates = z.infer<typeof Templates>;

const Summaries = z.strictObject({
  prefix: z.string(),
  https: Text,
  moved: Text,
  archive: Text,
  unreachable: Text,
  dead: Text,
  alive: Text,
});
export type Summaries = z.infer<typeof Summaries>;

const Wiki = z.strictObject({
  api: z
    .string("Give the address of the wiki's api.php.")
    .transform(fromTyped)
    .refine((url) => parseAddress(url) !== null, "Give the address of the wiki's api.php."),
  user: z.string("Give the bot's user name, such as LinkBot@doorknock.").trim().min(1),
  password_env: Text.default("DOORKNOCK_WIKI_PASSWORD"),
  password: z.never("Keep the password out of this file: put it in DOORKNOCK_WIKI_PASSWORD.").optional(),
  contact: Text.optional(),
  namespaces: z.array(z.int().min(0)).min(1).default([0, 6]),
  edits_per_minute: z.number().positive().default(6),
  maxlag: z.int().default(5),
  shutoff_page: Text.optional(),
  require_bot_flag: z.boolean().default(true),
  depth: z.enum(["content", "status"]).default("content"),
  unreachable_days: z.number().positive().default(60),
  preset: z.enum(Object.keys(PRESETS) as (keyof typeof PRESETS)[]).optional(),
  templates: Templates.partial().default({}),
  summaries: Summaries.partial().default({}),
});

const File = z.strictObject({
  wikis: z.record(z.string().regex(/^\w[\w.-]*$/), Wiki, {
    error: "Give each wiki a table such as [wikis.en], named with letters, digits, dots and dashes.",
  }),
});

export interface WikiSettings extends z.infer<typeof Wiki> {
  name: string;
  /** The user without the `@` part of a bot password. */
  account: string;
  shutoff_page: string;
  templates: Templates;
  summaries: Summaries;
}

export async function readSettings(path: string): Promise<WikiSettings[]> {
  return parseSettings(await readText(path), path);
}

export function parseSettings(toml: string, path: string): WikiSettings[] {
  const { data, error } = File.safeParse(parseToml(toml, path));
  if (error) {
    const faults = error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
    throw new Error(`${path}: ${faults.join(" ")}`);
  }
  return Object.entries(data.wikis).map(([name, wiki]) => {
    const account = wiki.user.replace(/@.*/, "");
    const shutoff_page = wiki.shutoff_page ?? `User:${account}/shutoff`;
    return { ...wiki, ...overPreset(wiki), name, account, shutoff_page };
  });
}

function overPreset(wiki: z.infer<typeof Wiki>): Pick<WikiSettings, "templates" | "summaries"> {
  const ofHost = Object.values(PRESETS).find(({ host }) => host === new URL(wiki.api).hostname);
  const preset = wiki.preset ? PRESETS[wiki.preset] : (ofHost ?? PRESETS.en);
  const { date_format, more = [] } = wiki.templates;
  // A wiki with a date format of its own does not share the preset's others.
  const isOwn = date_format !== undefined && !preset.templates.date_formats.includes(date_format);
  const oneFormat = isOwn && { date_formats: [date_format], date_notices: {} };
  return {
    templates: { ...preset.templates, ...oneFormat, ...wiki.templates, more: [...more, ...preset.templates.more] },
    summaries: { ...preset.summaries, ...wiki.summaries },
  };
}
