/** Markdown and reStructuredText that no generator reads, as GitHub shows them. */

import { slug } from "github-slugger";
import { fileKind } from "../file-kind.ts";
import { type Dialect, MDX_IMPORT, rewriteMdx } from "../formats/dialect.ts";
import { headingIds, withoutCustomIds } from "../formats/ids.ts";
import { docutilsId } from "../formats/rst.ts";
import type { Scan } from "../formats/scan.ts";
import type { FileTree } from "../tree/file-tree.ts";
import { dirname, isInside, join, shownPath, upFrom, withoutExtension } from "../tree/paths.ts";
import { doubtComponents, doubtCustomSlug, firstStepOf } from "./doubts.ts";
import { Routes, resolvePath } from "./routes.ts";
import { type Destination, type Link, made, missing, missingFile, type Site, toFile, unknown } from "./site.ts";

const INDEXES = [
  "README.md",
  "readme.md",
  "Readme.md",
  "README.rst",
  "index.md",
  "index.mdx",
  "_index.md",
  "index.html",
];
/** From a file at the top, `../../issues` leads to the repository's own pages. */
const REPOSITORY_PAGE =
  /(^|\/)\.\.\/(issues|pulls?|wiki|releases|tags|actions|discussions|security|labels|milestones?|projects|compare|commits?|graphs|blob|tree|raw|fork|stargazers|contributors|archive)(\/|$)/;

export const PLAIN_MDX: Dialect = { rewrite: rewriteMdx, directives: [MDX_IMPORT] };

/** `root` is the folder that `/` stands for. */
export function github(root: string, tree: FileTree): Site {
  const routes = new Routes(tree, () => {
    routes.addCopies("", root);
    routes.addFallback((route) => findInRepository(tree, root + route));
  });
  return {
    name: "GitHub",
    config: null,
    address: undefined,
    isUnbuilt: true,
    owns: () => true,
    routes,
    follow(link) {
      if (link.names === "address") return followAddress(tree, root, link);
      if (link.names === "definition") return undefined;
      if (link.names !== "file" && link.names !== "include")
        return unknown("Only Sphinx knows it, and there is no conf.py.");
      if (link.path.startsWith("@")) return unknown("It starts with an alias that a bundler resolves.");
      return followAddress(tree, root, link);
    },
    idsOf: githubIds,
    findAnchor: (fragment, page, scan) =>
      page.endsWith(".mdx") ? doubtComponents(fragment, tree.textOf(page), scan) : undefined,
  };
}

function githubIds({ headings, footnotes, anchors }: Scan, page: string): string[] {
  const ids = [
    ...headingIds(withoutCustomIds(headings), slug),
    // Not on GitHub, but whoever writes one has a generator that takes it.
    ...headings.flatMap(({ customId }) => customId ?? []),
    ...(page.endsWith(".rst") ? headings.map(({ text }) => docutilsId(text)) : []),
    ...footnotes.flatMap((name) => [`fn-${name}`, `fnref-${name}`]),
  ];
  // With GitHub's prefix too, by which a fragment matches in any letter case, as it does there.
  return [...ids, ...[...ids, ...anchors].map((id) => `user-content-${id.toLowerCase()}`)];
}

function followAddress(tree: FileTree, root: string, { path, file }: Link): Destination {
  if (path === "") return toFile(file);
  const target = path.startsWith("/") ? root + resolvePath(path, "/") : resolvePath(path, file);
  const found = findInRepository(tree, target);
  if (found) return found;
  if (!isInside(target, root) && REPOSITORY_PAGE.test(path))
    return unknown("It leads to a page of the code host, outside the files.");
  if (target.endsWith("/") && tree.isFile(join(target))) {
    return missing(shownPath(target), `${shownPath(join(target))} is a file, so no slash may follow its name.`, [
      join(target),
    ]);
  }
  // Such links are written for a site whose generator is kept elsewhere, and lead into a folder that only it has.
  const isRoute = path.startsWith("/")
    ? /^\/[^/]+\/[^.]+$/.test(path) && !tree.isFolder(join(root, firstStepOf(path)))
    : path.endsWith(".html") && !tree.isFolder(dirname(target));
  return isRoute ? unknown("It names a page of a built site, and we found no generator.") : missingFile(join(target));
}

/** Also by the names that a generator would give it, since the generator may be kept in another repository. */
export function findInRepository(tree: FileTree, target: string): Destination | undefined {
  const path = join(target);
  const entry = tree.kindOf(path);
  if (entry === "hidden") return unknown(`We have no permission to look into ${shownPath(dirname(path))}.`);
  if (entry === "file" && !target.endsWith("/")) return toFile(path);
  const stem = path.replace(/\.html$/, "");
  const file =
    tree.firstFile(path, INDEXES) ?? [`${stem}.md`, `${stem}.mdx`, `${stem}.html`].find((name) => tree.isFile(name));
  if (file) return toFile(file);
  return entry === "folder" ? made(shownPath(path)) : undefined;
}

/** Generators whose rules we don't know, by their config files. */
const OTHERS: [config: RegExp, name: string][] = [
  [/^astro\.config\./, "Astro"],
  [/^next\.config\./, "Next.js"],
  [/^nuxt\.config\./, "Nuxt"],
  [/^gatsby-config\./, "Gatsby"],
  [/^\.?eleventy(\.config)?\.[cm]?js$/, "Eleventy"],
  [/^\.vuepress$/, "VuePress"],
  [/^rspress\.config\./, "Rspress"],
  [/^(mint|docs)\.json$/, "Mintlify"],
  [/^_sidebar\.md$/, "Docsify"],
  [/^_quarto\.yml$/, "Quarto"],
  [/^docfx\.json$/, "DocFX"],
  [/^siteConfig\.js$/, "Docusaurus 1"],
];

/** Links between files are judged as on GitHub. A route is looked for where such generators keep pages, and else not judged. */
export function otherGenerator(folder: string, { tree }: { tree: FileTree }): Site | undefined {
  const names = tree.namesIn(folder);
  const [config, name] =
    OTHERS.flatMap(([pattern, name]) => names.filter((one) => pattern.test(one)).map((one) => [one, name]))[0] ?? [];
  if (!config) return undefined;
  const plain = github(tree.repositoryOf(folder) ?? folder, tree);
  const doubt = unknown(`We do not know how ${name} makes its routes.`);
  return {
    ...plain,
    name: `GitHub, in place of ${name}`,
    config: `${folder}/${config}`,
    owns: (file) => isInside(file, folder) && fileKind(file) === "markdown",
    findAnchor: (fragment, page, scan) => doubtCustomSlug(fragment, scan) ?? plain.findAnchor?.(fragment, page, scan),
    follow(link) {
      const found = plain.follow?.(link);
      if ((found?.kind !== "missing" && found?.kind !== "unknown") || link.names !== "address") return found;
      if (!link.path.startsWith("/")) {
        if (/\.mdx?$/.test(link.path)) return findInRepository(tree, join(folder, link.path)) ?? found;
        return findInRepository(tree, resolvePath(link.path, `${withoutExtension(link.file)}/`)) ?? doubt;
      }
      const roots = [
        ...upFrom(dirname(link.file)).filter((above) => isInside(above, folder)),
        `${folder}/public`,
        `${folder}/static`,
      ];
      return roots.map((above) => findInRepository(tree, above + link.path)).find(Boolean) ?? doubt;
    },
  };
}
