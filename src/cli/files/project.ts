import { FileError } from "./file-error.ts";
import { type FileKind, fileKind } from "./file-kind.ts";
import { TEMPLATE } from "./formats/dialect.ts";
import { emptyScan, type Scan } from "./formats/scan.ts";
import { builtSite, rootOfBuiltSite } from "./generators/built-site.ts";
import { github, PLAIN_MDX } from "./generators/github.ts";
import { Recogniser } from "./generators/recognise.ts";
import type { Site, Sources } from "./generators/site.ts";
import { linkOf } from "./links.ts";
import { type Format, scanDocument } from "./local-document.ts";
import { FileTree, type Overlay } from "./tree/file-tree.ts";
import { overlayOf } from "./tree/git.ts";
import { Gitignore } from "./tree/gitignore.ts";
import { absolutePath, dirname, isInside, shownPath } from "./tree/paths.ts";
import type { FilesOptions } from "./types.ts";

/** Other included files are samples of code. */
const TEXT_PART = /\.(txt|inc)$|\/[^.]+$/;

/** What is kept of a document for the length of a run. */
export interface Reading extends Scan {
  encoding: string;
  /** Why it could not be read. */
  fault?: string;
  /** Where the page sends its reader at once, and whether a script takes the fragment along. */
  redirect?: { address: string; keepsFragment: boolean };
}

/** The files of one run: which site each belongs to, and what each holds. Every file is parsed once at most. */
export class Project implements Sources {
  readonly options: FilesOptions;
  readonly tree: FileTree;
  readonly gitignore: Gitignore;
  readonly recogniser: Recogniser;
  /** The folders that the user named. They stand for `/` where nothing else does. */
  readonly namedFolders: string[] = [];
  private readonly workingFolder = absolutePath(".");
  private readonly sites = new Map<string, Site>();
  private readonly plainSites = new Map<string, Site>();
  private readonly readings = new Map<string, Reading>();
  private readonly includers = new Map<Site, Map<string, string[]>>();

  constructor(options: FilesOptions = {}, paths: readonly string[] = []) {
    const { revision, stdin } = options;
    const places = [...paths.map(absolutePath), this.workingFolder];
    const overlay: Overlay =
      revision === undefined
        ? new Map()
        : overlayOf(places.map((path) => new FileTree().repositoryOf(path)).find(Boolean), revision);
    if (stdin) overlay.set(absolutePath(stdin.path), () => stdin.bytes);
    this.options = options;
    this.tree = new FileTree(overlay);
    this.gitignore = new Gitignore(this.tree, this.workingFolder);
    this.recogniser = new Recogniser(this);
  }

  siteOf(file: string): Site {
    return this.sites.getOrInsertComputed(file, () => this.recogniser.siteOf(file) ?? this.plainSiteOf(file));
  }

  /** The site that the file would belong to if no generator read it. */
  plainSiteOf(file: string): Site {
    const { tree, options } = this;
    const named = this.namedFolders.find((folder) => isInside(file, folder));
    const given = options.root === undefined ? options.baseUrl && named : absolutePath(options.root);
    if (fileKind(file) === "html") {
      const root = given || rootOfBuiltSite(tree, file, named ?? dirname(file));
      return this.plainSites.getOrInsertComputed(`html ${root}`, () => builtSite(root, this));
    }
    const here = isInside(file, this.workingFolder) ? this.workingFolder : (named ?? dirname(file));
    const root = given || (tree.repositoryOf(dirname(file)) ?? here);
    return this.plainSites.getOrInsertComputed(root, () => github(root, tree));
  }

  kindOf(file: string): FileKind | null {
    return fileKind(file) ?? (file.endsWith(".txt") ? this.recogniser.siteOf(file)?.kindOf?.(file) : null) ?? null;
  }

  isTemplate(file: string): boolean {
    const { templates, routes } = this.siteOf(file);
    return Boolean(templates?.some((folder) => isInside(file, folder))) && !routes.publishes(file);
  }

  /** An included file is read as part of the page that includes it, whatever its own name and place. */
  formatOf(file: string, includer = file): Format {
    const kind = this.kindOf(file) ?? this.kindOf(includer) ?? "html";
    const site = this.siteOf(includer);
    if (kind === "html") return { kind, dialect: site.config === null ? undefined : TEMPLATE };
    return { kind, dialect: site.dialect ?? (file.endsWith(".mdx") ? PLAIN_MDX : undefined) };
  }

  scanOf(file: string, includer = file): Reading {
    const isAsUsual = includer === file || (this.kindOf(file) !== null && this.siteOf(file) === this.siteOf(includer));
    const key = isAsUsual ? file : `${file}\0${this.siteOf(includer).config}`;
    return this.readings.get(key) ?? this.readings.getOrInsert(key, this.read(file, this.formatOf(file, includer)));
  }

  pageOf(page: string): Scan {
    const own = this.scanOf(page);
    const parts = this.partsOf(page).map((file) => this.scanOf(file, page));
    if (parts.length === 0) return own;
    const all = [own, ...parts];
    return {
      ...own,
      anchors: new Set(all.flatMap(({ anchors }) => [...anchors])),
      definitions: new Map(all.flatMap(({ definitions }) => [...definitions])),
      headings: all.flatMap(({ headings }) => headings),
      footnotes: all.flatMap(({ footnotes }) => footnotes),
      labels: all.flatMap(({ labels }) => labels),
      terms: all.flatMap(({ terms }) => terms),
    };
  }

  /** The pages that show this file as a part of themselves. */
  includersOf(file: string): string[] {
    return this.recogniser
      .sitesAround(dirname(file))
      .flatMap((site) => this.includers.getOrInsertComputed(site, () => this.includersIn(site)).get(file) ?? []);
  }

  private includersIn({ routes, dialect }: Site): Map<string, string[]> {
    // A look at the text spares a run on one file the parsing of all others.
    const mayInclude = (page: string): boolean =>
      this.readings.has(page) ||
      (dialect?.directives?.some(({ pattern }) => this.tree.textOf(page).search(pattern) >= 0) ??
        this.tree.textOf(page).includes("include"));
    const includers = new Map<string, string[]>();
    for (const page of routes.pages().filter((file) => this.kindOf(file) && mayInclude(file))) {
      for (const part of this.partsOf(page)) includers.getOrInsert(part, []).push(page);
    }
    return includers;
  }

  /** The documents that a page includes, at any depth. */
  private partsOf(page: string): string[] {
    const site = this.siteOf(page);
    const parts = new Set([page, ...(site.appended ?? []).filter((file) => this.tree.isFile(file))]);
    for (const file of parts) {
      for (const reference of this.scanOf(file, page).references) {
        const found = reference.names === "include" ? site.follow?.(linkOf(reference, file, page)) : undefined;
        if (found?.kind === "file" && (fileKind(found.file) || TEXT_PART.test(found.file))) parts.add(found.file);
      }
    }
    return [...parts].slice(1);
  }

  private read(file: string, format: Format): Reading {
    try {
      const content = this.tree.take(file, format.kind === "html" ? "markup" : "text");
      const scan = scanDocument(shownPath(file), content, format);
      const redirect = format.kind === "html" ? redirectIn(scan, content.text) : undefined;
      return Object.assign(scan, { encoding: content.encoding, redirect });
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      return { ...emptyScan(), encoding: "UTF-8", fault: error.message };
    }
  }
}

/** A page that waits longer than a few seconds is meant to be read. */
function redirectIn({ references }: Scan, text: string): Reading["redirect"] {
  const refresh = references.find(({ syntax }) => syntax === "refresh");
  if (!refresh || !/content=["']?\s*[0-5]\s*[;,][^<>]*$/i.test(text.slice(0, refresh.start))) return undefined;
  return { address: refresh.written, keepsFragment: /\.hash\b/.test(text) };
}
