/** What a generator's file has to say about a project. To add a generator, write one and list it in `recognise.ts`. */

import type { FileKind } from "../file-kind.ts";
import type { Dialect } from "../formats/dialect.ts";
import type { Naming, Scan } from "../formats/scan.ts";
import type { FileTree } from "../tree/file-tree.ts";
import { shownPath } from "../tree/paths.ts";
import type { Routes } from "./routes.ts";

/** The site whose config is in this folder, if there is one. */
export type Generator = (folder: string, sources: Sources) => Site | undefined;

export interface Sources {
  tree: FileTree;
  /** Empty for a file that can't be read. */
  scanOf(file: string): Scan;
  /** The same with all that the file includes. Its references are only the file's own. */
  pageOf(file: string): Scan;
}

export interface Site {
  name: string;
  config: string | null;
  /** Where it is published, as a URL or only a path, if its config says so. */
  address: string | undefined;
  /** Whether its files are only read on a code host, as far as we know. */
  isUnbuilt?: boolean;
  /** Whether the generator reads this file. */
  owns(file: string): boolean;
  /** For files whose name does not tell their format. */
  kindOf?(file: string): FileKind | undefined;
  dialect?: Dialect;
  /** Folders of layouts and components, whose ids any page may have. */
  templates?: string[];
  routes: Routes;
  /** Where the generator makes a link lead. Nothing if it leaves the link as it is, for the browser to follow. */
  follow?(link: Link): Destination | undefined;
  /** The ids that the generator gives to headings, footnotes and the like. `scan` covers the page with its includes. */
  idsOf(scan: Scan, page: string): Iterable<string>;
  /** What is known of a fragment that is not among those ids. */
  findAnchor?(fragment: string, page: string, scan: Scan): Destination | undefined;
  /** Files that the generator adds to every page. */
  appended?: string[];
}

export interface Link {
  written: string;
  /** Without query and fragment, and percent-decoded. */
  path: string;
  /** Percent-decoded, and without its `#`. */
  fragment: string;
  names: Naming;
  /** Whether it stands in an HTML attribute, where most generators don't look. */
  isHtml: boolean;
  isAsset: boolean;
  /** The file that holds it, and the one whose page shows it. They differ for an included file. */
  file: string;
  page: string;
}

/** A `fragment` takes the place of the link's own. */
export type Destination =
  | { kind: "file"; file: string; fragment?: string }
  /** A decoded path from the site's base, which starts with a slash. */
  | { kind: "route"; route: string; fragment?: string }
  /** An address for the browser to follow from the page. */
  | { kind: "address"; address: string }
  /** Something that is there, but whose anchors we can't know. */
  | { kind: "made"; name: string }
  /** `files` are the sources that would have supplied it. */
  | { kind: "missing"; name: string; evidence: string; files: string[] }
  | { kind: "unknown"; why: string };

type Of<Kind> = Extract<Destination, { kind: Kind }>;

export function toFile(file: string, fragment?: string): Destination {
  return { kind: "file", file, fragment };
}

export function toRoute(route: string, fragment?: string): Destination {
  return { kind: "route", route, fragment };
}

export function made(name: string): Of<"made"> {
  return { kind: "made", name };
}

export function unknown(why: string): Of<"unknown"> {
  return { kind: "unknown", why };
}

export function missing(name: string, evidence: string, files: string[] = []): Of<"missing"> {
  return { kind: "missing", name, evidence, files };
}

export function missingFile(file: string): Destination {
  return missing(shownPath(file), `There is no file ${shownPath(file)}.`, [file]);
}

/** The first of these that is a file. If none is, the first is what is missing. */
export function toFirstFile(tree: FileTree, ...files: [string, ...string[]]): Destination {
  const file = files.find((candidate) => tree.isFile(candidate));
  return file ? toFile(file) : missingFile(files[0]);
}

/** A link by file to a page, which the generator has to publish. */
export function toPage({ tree }: Sources, site: Site, file: string): Destination {
  if (site.routes.publishes(file)) return toFile(file);
  if (!tree.isFile(file)) return missingFile(file);
  return missing(shownPath(file), `${shownPath(file)} exists, but ${site.name} does not publish it.`);
}
