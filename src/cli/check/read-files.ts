import { buffer } from "node:stream/consumers";
import type { CheckOptions } from "../check.ts";
import { checkFiles } from "../files/check-files.ts";
import { fileKind } from "../files/file-kind.ts";
import type { FilesCheck, FilesOptions } from "../files/types.ts";
import type { ChangeCheck } from "./changes.ts";
import { matchesAny } from "./patterns.ts";

export const STDIN = "-";

export type ReadOptions = CheckOptions & Pick<FilesOptions, "isThorough">;

const NO_FILES: FilesCheck = { files: [], unread: [], generators: [], notJudged: [], local: [], web: [], repairs: [] };

/** Judges on disk what can be judged there, in all the files or in what a change did to them. */
export async function readFiles(targets: string[], given: ReadOptions): Promise<ChangeCheck> {
  const { root, baseUrl, isThorough, since, preCommit, excludeFile = [] } = given;
  if (targets.length === 0 && !preCommit) return NO_FILES;
  const paths = targets.filter((target) => target !== STDIN);
  const stdin = paths.length < targets.length ? await readStdin(given.stdinPath) : undefined;
  const options = { root, baseUrl, isThorough, stdin, isExcludedFile: (path: string) => matchesAny(excludeFile, path) };
  if (preCommit) return (await import("./changes.ts")).checkCommit(paths, since, options);
  if (since !== undefined) return (await import("./changes.ts")).checkSince(since, paths, options);
  return checkFiles(paths, options);
}

/** Without a name it is taken for Markdown, which may hold HTML, unless it starts as a whole HTML page does. */
async function readStdin(path: string | undefined): Promise<FilesOptions["stdin"]> {
  if (path !== undefined && !fileKind(path)) throw new Error(`--stdin-path needs the name of a document, not ${path}.`);
  const bytes = await buffer(process.stdin);
  // A pipe whose first command failed must not pass.
  if (bytes.length === 0) throw new Error("Nothing came on stdin.");
  const start = new TextDecoder().decode(bytes.subarray(0, 1024));
  const isHtml = /^\s*(<!--.*?-->\s*)?<(!doctype|\?xml|html|head|body)\b/is.test(start);
  return { path: path ?? (isHtml ? "stdin.html" : "stdin.md"), bytes };
}
