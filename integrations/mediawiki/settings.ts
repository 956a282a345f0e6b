/** The settings file: a table for each wiki. The defaults are those of the English Wikipedia. */

import { z } from "zod";
import { parseToml, readText } from "../../src/cli/text-files.ts";
import { fromTyped, parseAddress } from "../../src/rules/address/address.ts";

const Text = z.string().trim().min(1, "Give some text.");
/** The bot reads any of the names, and writes the first. */
const Names = z.preprocess((value) => (typeof value === "string" ? [value] : value), z.tuple([Text], Text));

const Templates = z.strictObject({
  citations: Names.default(["Cite *", "Citation"]),
  url: Names.default(["url", "URL"]),
  access_date: Names.default(["access-date", "accessdate"]),
  archive_url: Names.default(["archive-url", "archiveurl"]),
  archive_date: Names.default(["archive-date", "archivedate"]),
  date_format: Text.default("%Y-%m-%d"),
  dead_tag: Text.regex(/^\{\{(?!\s*(safe)?subst:).+\}\}$/is, "Give a template call, without subst:.").default(
    "{{Dead link|date=%B %Y}}",
  ),
  dead_tag_aliases: z.array(Text).default(["Dead link", "Deadlink", "Dead", "Broken link", "Dl"]),
  archive_notes: z.array(Text).default(["Webarchive", "Wayback"]),
});
export type Templates = z.infer<typeof Templates>;

const Summaries = z.strictObject({
  prefix: z.string().default("Doorknock: "),
  https: Text.default("$count upgraded to https"),
  archive: Text.default("$count rescued from the archive"),
  dead: Text.default("$count tagged as dead"),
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
  templates: Templates.prefault({}),
  summaries: Summaries.prefault({}),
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
    return { ...wiki, name, account, shutoff_page: wiki.shutoff_page ?? `User:${account}/shutoff` };
  });
}
