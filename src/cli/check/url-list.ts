import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { readListedUrls } from "../../rules/url-list.ts";
import { fileErrorFor } from "../files/file-error.ts";
import type { PlacedLink } from "./findings.ts";

/** Reads a list from a file, or from stdin for `-`. */
export async function readUrlList(path: string): Promise<PlacedLink[]> {
  if (path === "-") return parseUrlList(await buffer(process.stdin), "stdin");
  return parseUrlList(await readFile(path).catch(fileErrorFor(path, "read")), path);
}

export function parseUrlList(bytes: Uint8Array, name: string): PlacedLink[] {
  return readListedUrls(bytes, name).map(({ url, ...place }) => ({
    url,
    sources: [{ page: name, element: "", label: "", ...place }],
    sourceCount: 1,
  }));
}
