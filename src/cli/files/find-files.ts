import { existsSync } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { glob, isDynamicPattern } from "tinyglobby";
import { fileKind } from "./file-kind.ts";

/** A fault in the files or folders that the user named. Its message is for them, and names the path. */
export class FileError extends Error {
  override name = "FileError";
}

/** A path as reports and diffs show it: from the working folder if it lies inside, and with forward slashes. */
export function shownPath(path: string): string {
  const fromHere = relative(process.cwd(), path);
  const isOutside = fromHere.split(sep, 1)[0] === ".." || isAbsolute(fromHere);
  return (isOutside ? resolve(path) : fromHere || ".").replaceAll(sep, "/");
}

/** Turns a failure of the file system into a sentence about `path`. */
export function fileErrorFor(path: string, verb: "read" | "written"): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    const message = error.code === "ENOENT" ? "does not exist." : `could not be ${verb} (${error.code}).`;
    throw new FileError(`${path} ${message}`, { cause: error });
  };
}

/**
 * The HTML and Markdown files among `paths` and in the folders among them, as `shownPath`s in a stable order.
 * Below a named folder, `node_modules` and names that start with a dot are passed over. A file that is reached
 * twice, by a symbolic link too, is listed once. A path may be a glob, since not every shell expands those.
 *
 * Throws a `FileError` for a path that is missing, is another kind of file, or holds no such files, so that a
 * mistyped path never passes for a clean check.
 */
export async function findFiles(paths: readonly string[]): Promise<string[]> {
  const byRealPath = new Map<string, string>();
  for (const path of paths) {
    for (const file of await filesAt(path)) {
      const real = await realpath(file).catch(() => file);
      // Relative links are meant from where a file really is.
      if (!byRealPath.has(real) || real === file) byRealPath.set(real, shownPath(file));
    }
  }
  return [...byRealPath.values()];
}

async function filesAt(path: string): Promise<string[]> {
  if (path === "") throw new FileError("One of the arguments is empty.");
  if (/^[a-z][a-z\d+.-]+:\/\//i.test(path)) throw new FileError(`${path} is neither a valid web address nor a path.`);
  if (isDynamicPattern(path) && !existsSync(path)) return filesMatching(path, ".", `${path} matches`);
  const isFolder = (await stat(path).catch(fileErrorFor(path, "read"))).isDirectory();
  if (isFolder) return filesMatching("**/*", path, `${path} holds`);
  if (fileKind(path)) return [resolve(path)];
  throw new FileError(`${path} is not named as an HTML or Markdown file. A list of URLs goes after check --urls.`);
}

async function filesMatching(pattern: string, folder: string, subject: string): Promise<string[]> {
  const names = await glob(pattern, { cwd: resolve(folder), ignore: "**/node_modules/**" });
  const files = names.filter(fileKind).sort();
  if (files.length === 0) throw new FileError(`${subject} no HTML or Markdown files.`);
  return files.map((name) => resolve(folder, name));
}
