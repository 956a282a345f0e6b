/** Reads the files of settings that users write by hand, however their editor saved them. */

import { readFile } from "node:fs/promises";
import { parse, TomlError } from "smol-toml";
import { decoderFor, encodingOf } from "../rules/extraction/decode.ts";
import { fileErrorFor } from "./files/file-error.ts";

export async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch(fileErrorFor(path, "read"));
  return decoderFor(encodingOf(bytes, "text")).decode(bytes);
}

/** The parser's own message goes on to quote the file, which may hold a misplaced password. */
export function parseToml(text: string, path: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Error(`${path}:${error.line}:${error.column}: ${error.message.split("\n", 1)[0]}`);
  }
}
