/** Paths here are absolute and have forward slashes on every system, so that they join with the paths of links. */

import { posix, resolve, sep } from "node:path";

export const { basename, dirname, extname, relative } = posix;

export function absolutePath(path: string): string {
  return resolve(path).replaceAll(sep, "/");
}

/** Without a slash at the end. */
export function join(...parts: string[]): string {
  return posix.join(...parts).replace(/(?<=.)\/$/, "");
}

/** Whether `path` is `folder` or lies below it. */
export function isInside(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/" || folder === "/");
}

/** The rest of a path that `isInside` the folder, with its first slash. */
export function below(path: string, folder: string): string {
  return folder === "/" ? path : path.slice(folder.length);
}

export function withoutExtension(path: string): string {
  return path.slice(0, path.length - extname(path).length);
}

/** The folder itself, then each one above it. */
export function* upFrom(folder: string): Generator<string> {
  yield folder;
  const parent = dirname(folder);
  if (parent !== folder && parent !== ".") yield* upFrom(parent);
}

/** A path as reports and diffs show it: from the working folder if it lies inside. */
export function shownPath(path: string): string {
  const here = process.cwd().replaceAll(sep, "/");
  const absolute = path.startsWith("/") ? path : absolutePath(path);
  return isInside(absolute, here) ? below(absolute, here).slice(1) || "." : absolute;
}
