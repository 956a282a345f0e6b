/** Reads other programs' settings, in which any value may be missing or of another type than we expect. */

import {
  CORE_SCHEMA,
  defineMappingTag,
  defineScalarTag,
  defineSequenceTag,
  load,
  mapTag,
  mergeTag,
  YAMLException,
} from "js-yaml";
import { parse, TomlError } from "smol-toml";
import type { FileTree } from "../tree/file-tree.ts";

export type Fields = Record<string, unknown>;

/** MkDocs has tags that name Python objects and environment variables. They are read as plain text, and never run. */
const SCHEMA = CORE_SCHEMA.withTags(
  mergeTag,
  ...["!", "tag:yaml.org,2002:python/"].flatMap((prefix) => [
    defineScalarTag(prefix, {
      matchByTagPrefix: true,
      resolve: (_text, _isExplicit, tag) => tag,
      identify: () => false,
    }),
    defineSequenceTag<unknown[], unknown>(prefix, {
      matchByTagPrefix: true,
      create: () => [],
      addItem: (items, item) => void items.push(item),
      // Of `!ENV [NAME, default]`, the default.
      finalize: (items) => (items.length > 1 ? items.at(-1) : undefined),
      identify: () => false,
    }),
    defineMappingTag<Fields>(prefix, { ...mapTag, matchByTagPrefix: true }),
  ]),
);

/** Empty if the text can't be parsed. JSON is YAML. */
export function parseFields(text: string, format: "yaml" | "toml"): Fields {
  if (text.trim() === "") return {};
  try {
    return fieldsOf(format === "toml" ? parse(text) : load(text, { schema: SCHEMA, json: true }));
  } catch (error) {
    if (error instanceof YAMLException || error instanceof TomlError) return {};
    throw error;
  }
}

export function readFields(tree: FileTree, file: string): Fields {
  return parseFields(tree.textOf(file), file.endsWith(".toml") ? "toml" : "yaml");
}

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

/** The value at a path of keys, which match in any letter case. */
export function field(value: unknown, ...keys: string[]): unknown {
  let found = value;
  for (const key of keys) {
    const fields = fieldsOf(found);
    const isKey = (name: string): boolean => name.length === key.length && name.toLowerCase() === key.toLowerCase();
    found = fields[key] ?? fields[Object.keys(fields).find(isKey) ?? key];
    if (found === undefined) break;
  }
  return found;
}

export function textField(value: unknown, ...keys: string[]): string | undefined {
  const found = field(value, ...keys);
  return (typeof found === "string" && found !== "") || typeof found === "number" ? String(found) : undefined;
}

/** A single value counts as a list of one. */
export function listField(value: unknown, ...keys: string[]): unknown[] {
  const found = field(value, ...keys) ?? [];
  return Array.isArray(found) ? found : [found];
}

export function textsField(value: unknown, ...keys: string[]): string[] {
  return listField(value, ...keys).flatMap((item) => textField(item) ?? []);
}

/** `over` wins, and tables are merged key by key. */
export function merged(under: Fields, over: Fields): Fields {
  const result = { ...under };
  for (const [key, value] of Object.entries(over)) {
    result[key] = fieldsOf(value) === value ? merged(fieldsOf(under[key]), value as Fields) : value;
  }
  return result;
}
