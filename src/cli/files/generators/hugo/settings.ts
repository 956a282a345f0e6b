import {
  type Fields,
  field,
  fieldsOf,
  listField,
  merged,
  readFields,
  textField,
  textsField,
} from "../../config/fields.ts";
import type { FileTree } from "../../tree/file-tree.ts";
import { join } from "../../tree/paths.ts";
import { prefixFrom } from "../routes.ts";

const NAMES = ["hugo", "config"].flatMap((name) =>
  ["toml", "yaml", "yml", "json"].map((format) => `${name}.${format}`),
);

/** A folder that Hugo sees at `path` below one of its own, such as `content`. */
export interface Mount {
  folder: string;
  path: string;
  languages: string[];
}

export interface Settings {
  config: string;
  fields: Fields;
  /** The default one first, each with its start in the routes. */
  languages: Map<string, string>;
  /** The project's folder, then those of its themes. */
  roots: string[];
  /** Whether a theme or module is not on disk, so that its layouts and files are unknown. */
  lacksModules: boolean;
  mountsOf(component: "content" | "static" | "assets" | "layouts"): Mount[];
}

export function readSettings(tree: FileTree, folder: string): Settings | undefined {
  const defaults = `${folder}/config/_default`;
  const config = tree.firstFile(folder, NAMES) ?? tree.firstFile(defaults, NAMES);
  if (!config) return undefined;
  let fields = readFields(tree, config);
  // Many programs have a config.toml, and Zola has a content folder too.
  const hasFolders = ["content", "layouts", "archetypes"].some((name) => tree.isFolder(`${folder}/${name}`));
  if (
    !/\/hugo\.\w+$/.test(config) &&
    !(hasFolders && (field(fields, "baseURL") ?? fields.theme ?? fields.module) && !fields.base_url)
  )
    return undefined;
  for (const name of tree.namesIn(defaults)) {
    const keys = NAMES.includes(name)
      ? []
      : name
          .replace(/[-.]template\b/, "")
          .split(".")
          .slice(0, -1);
    if (/^(menus?|params|server)$/.test(keys[0] ?? "")) continue;
    const own = readFields(tree, `${defaults}/${name}`);
    fields = merged(
      fields,
      keys[0] && keys[0] in own ? own : keys.reduceRight((value, key) => ({ [key]: value }), own),
    );
  }

  const main = (textField(fields, "defaultContentLanguage") ?? "en").toLowerCase();
  const names = [main, ...Object.keys(fieldsOf(fields.languages)).map((name) => name.toLowerCase())];
  const hasPrefix = (name: string): boolean =>
    name !== main || field(fields, "defaultContentLanguageInSubdir") === true;
  const themes = [
    ...textsField(fields, "theme"),
    ...listField(fields, "module", "imports").flatMap((module) => textField(module, "path") ?? []),
  ];
  const themeFolders = themes.map((name) =>
    [textField(fields, "themesDir") ?? "themes", "_vendor", "node_modules"]
      .map((parent) => join(folder, parent, name))
      .find((path) => tree.namesIn(path).length > 0),
  );
  const roots = [folder, ...themeFolders.filter((path) => path !== undefined)];

  const mountsOf: Settings["mountsOf"] = (component) => {
    const mounts = listField(fields, "module", "mounts").flatMap((mount) => {
      const [target, ...path] = (textField(mount, "target") ?? "").split("/");
      const languages = [...textsField(mount, "lang"), ...textsField(mount, "sites", "matrix", "languages")];
      return target === component
        ? [{ folder: join(folder, textField(mount, "source") ?? ""), path: prefixFrom(...path), languages }]
        : [];
    });
    const named = (from: unknown, languages: string[]): Mount[] =>
      textsField(from, `${component}Dir`).map((path) => ({ folder: join(folder, path), path: "", languages }));
    const byLanguage = Object.entries(fieldsOf(fields.languages)).flatMap(([name, own]) => named(own, [name]));
    const shared = mounts.length > 0 ? mounts : named(fields, []);
    const isReplaced =
      shared.length > 0 || (component === "content" && byLanguage.some(({ languages }) => languages[0] === main));
    const usual = roots
      .slice(isReplaced ? 1 : 0)
      .map((root) => ({ folder: `${root}/${component}`, path: "", languages: [] }));
    return [...byLanguage, ...shared, ...usual];
  };
  const languages = new Map(names.map((name) => [name, hasPrefix(name) ? `/${name}` : ""]));
  return { config, fields, languages, roots, lacksModules: themeFolders.includes(undefined), mountsOf };
}
