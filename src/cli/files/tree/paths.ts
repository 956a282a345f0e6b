/** Paths here are absolute and have forward slashes on every system, so that they join with the paths of links. */

import { posix, resolve, sep } from "node:path";

export const { extname, relative } = posix;

/** An empty step, `.` or `..`. Most paths have none, and normalising every one took a tenth of a run. */
const UNTIDY = /\/[./]|^\.|.\/$/;

export function absolutePath(path: string): string {
  return resolve(path).replaceAll(sep, "/");
}

/** Without a slash at the end. */
export function join(...parts: string[]): string {
  const path = parts.join("/");
  return UNTIDY.test(path) || parts[0] === "" ? posix.join(...parts).replace(/(?<=.)\/$/, "") : path;
}

export function dirname(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash > 0 && slash < path.length - 1 ? path.slice(0, slash) : posix.dirname(path);
}

export function basename(path: string): string {
  return path.endsWith("/") ? posix.basename(path) : path.slice(path.lastIndexOf("/") + 1);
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

/** The path itself, then each folder above it. */
export function upFrom(path: string): string[] {
  const paths = [path];
  for (let parent = dirname(path); parent !== paths.at(-1) && parent !== "."; parent = dirname(parent))
    paths.push(parent);
  return paths;
}

/** A path as reports and diffs show it: from the working folder if it lies inside. */
export function shownPath(path: string): string {
  const here = sep === "/" ? process.cwd() : absolutePath(".");
  const absolute = path.startsWith("/") ? path : absolutePath(path);
  return isInside(absolute, here) ? below(absolute, here).slice(1) || "." : absolute;
}
