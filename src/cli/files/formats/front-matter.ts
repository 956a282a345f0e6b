import { type Fields, parseFields } from "../config/fields.ts";

/** A BOM, then YAML or TOML front matter. A rule with a blank line and then no field after it is only a rule. */
export const PREAMBLE =
  /^\uFEFF*(?:(---|\+\+\+)[ \t]*\r?\n(?!(?:[ \t]*\r?\n)+(?![\w-]+ ?[:=]|---\s|\s))((?:[^\n]*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\r?\n|$))?/;

export function hasFrontMatter(text: string): boolean {
  return PREAMBLE.exec(text)?.[1] !== undefined;
}

/** Reads only these fields, which is quick, and is not stopped by a mistake in another. */
export function frontMatterReader(...names: string[]): (text: string) => Fields {
  const wanted = new RegExp(String.raw`^["']?(?:${names.join("|")})["']?[ \t]*:.*(?:\r?\n(?:[ \t#\]-].*)?$)*`, "gim");
  return (text) => {
    const [, fence, fields = ""] = PREAMBLE.exec(text) ?? [];
    if (fence === "+++") return parseFields(fields, "toml");
    if (!fence) return parseFields(/^\{\s*"[\s\S]*?^\}/my.exec(text)?.[0] ?? "", "yaml");
    return parseFields(
      fields
        .match(wanted)
        ?.filter((entry) => !/: *\[\]\s*$/.test(entry))
        .join("\n")
        .replace(/^\]/gm, " ]") ?? "",
      "yaml",
    );
  };
}
