import { dirname, upFrom } from "../tree/paths.ts";
import { docusaurus } from "./docusaurus.ts";
import { otherGenerator } from "./github.ts";
import { hugo } from "./hugo/hugo.ts";
import { jekyll } from "./jekyll.ts";
import { mdbook } from "./mdbook.ts";
import { mkdocs } from "./mkdocs.ts";
import type { Generator, Site, Sources } from "./site.ts";
import { sphinx } from "./sphinx.ts";
import { vitepress } from "./vitepress.ts";

/** Where two claim a file, the first wins. Jekyll is late, since a `_config.yml` is often left over. */
const GENERATORS: Generator[] = [mkdocs, docusaurus, vitepress, mdbook, sphinx, hugo, jekyll, otherGenerator];
/** A config in one of these often publishes the folders beside it. */
const SITE_FOLDERS = [
  "website",
  "site",
  "www",
  "docs",
  "doc",
  "docusaurus",
  "packages/website",
  "packages/docs",
  "apps/website",
  "apps/docs",
];

/** Finds the generators of a tree by their config files. */
export class Recogniser {
  private readonly configured = new Map<string, Site[]>();
  private readonly candidates = new Map<string, Site[]>();
  private readonly sources: Sources;

  constructor(sources: Sources) {
    this.sources = sources;
  }

  /** The nearest generator that reads the file. */
  siteOf(file: string): Site | undefined {
    return this.sitesAround(dirname(file)).find((site) => site.owns(file));
  }

  /** The sites that are configured in or above the folder, within its repository, the nearest first. */
  sitesAround(folder: string): Site[] {
    return this.candidates.getOrInsertComputed(folder, () => {
      const isTop = this.sources.tree.kindOf(`${folder}/.git`) !== null || upFrom(folder).length <= 2;
      const beside = SITE_FOLDERS.map((name) => `${folder}/${name}`).filter((path) => this.sources.tree.isFolder(path));
      const here = [folder, ...beside].flatMap((path) => this.sitesIn(path));
      return [...new Set([...here, ...(isTop ? [] : this.sitesAround(dirname(folder)))])];
    });
  }

  private sitesIn(folder: string): Site[] {
    return this.configured.getOrInsertComputed(folder, () =>
      GENERATORS.flatMap((generator) => generator(folder, this.sources) ?? []),
    );
  }
}
