/** HTML that is served as it is. */

import type { FileTree } from "../tree/file-tree.ts";
import { basename, dirname, isInside, join, shownPath, upFrom } from "../tree/paths.ts";
import { Routes, resolvePath } from "./routes.ts";
import { missing, missingFile, type Site, type Sources, toFile, unknown } from "./site.ts";

/** Generators write to these, so the site's root is not further up. */
const OUTPUT_FOLDER = /^(_site|public|dist|build|out|site|book|html|www)$/;

/** The folder that `/` stands for in a file that was found in `named`: the top of the folders that have a home page. */
export function rootOfBuiltSite(tree: FileTree, file: string, named: string): string {
  const hasHome = (folder: string): boolean => tree.isFile(`${folder}/index.html`);
  const isTop = (folder: string): boolean =>
    OUTPUT_FOLDER.test(basename(folder)) || tree.repositoryOf(folder) === folder;
  const inside = [...upFrom(dirname(file)).filter((folder) => isInside(folder, named))];
  if (!hasHome(named))
    return inside.findLast((folder) => hasHome(folder) && OUTPUT_FOLDER.test(basename(folder))) ?? named;
  return upFrom(named).find((folder) => isTop(folder) || !hasHome(dirname(folder))) ?? named;
}

export function builtSite(root: string, sources: Sources): Site {
  const { tree } = sources;
  const nothingAt = (path: string) => {
    const [entry, shown] = [tree.kindOf(join(path)), shownPath(join(path))];
    if (entry === "hidden") return unknown(`We have no permission to look into ${shownPath(dirname(path))}.`);
    if (entry === "file")
      return missing(`${shown}/`, `${shown} is a file, so no slash may follow its name.`, [join(path)]);
    return entry === "folder" ? missing(shown, `The folder ${shown} has no index.html.`) : missingFile(join(path));
  };
  const routes = new Routes(tree, () => {
    routes.addCopies("", root);
    routes.addFallback((route) => {
      const index = tree.firstFile(join(root, route), ["index.htm", "index.xhtml"]);
      return index ? toFile(index) : nothingAt(root + route);
    });
  });
  const site: Site = {
    name: "HTML",
    config: null,
    address: canonicalAddressOf(tree.textOf(`${root}/index.html`)),
    owns: () => true,
    routes,
    // Pages that are opened from disk may link to files above the folder that was named.
    follow({ path, file }) {
      if (!path.startsWith("..") && isInside(file, root)) return undefined;
      const target = resolvePath(path, file);
      if (path.startsWith("/") || isInside(target, root)) return undefined;
      const found = [target, join(target, "index.html")].find((candidate) => tree.isFile(candidate));
      if (found) return toFile(found);
      return site.address === undefined ? nothingAt(target) : undefined;
    },
    idsOf: () => [],
  };
  return site;
}

function canonicalAddressOf(home: string): string | undefined {
  const tag = /<link\s[^>]*\brel=["']?canonical[^>]*>/i.exec(home)?.[0] ?? "";
  // A home page that only redirects names the page that it leads to.
  if (/http-equiv=["']?refresh/i.test(home)) return undefined;
  return /\bhref=["']?(https?:\/\/[^\s"'>]+?)(?:index\.html)?["'\s>]/i.exec(tag)?.[1];
}
