import ignore, { type Ignore } from "ignore";
import type { FileTree } from "./file-tree.ts";
import { below, dirname, isInside, upFrom } from "./paths.ts";

interface Rules {
  folder: string;
  patterns: Ignore;
}

/** The `.gitignore` files of a tree. Outside a repository they count from the working folder down. */
export class Gitignore {
  private readonly byFolder = new Map<string, Rules[]>();
  private readonly tree: FileTree;
  private readonly workingFolder: string;

  constructor(tree: FileTree, workingFolder: string) {
    this.tree = tree;
    this.workingFolder = workingFolder;
  }

  /** Whether git would ignore the path, which need not exist. */
  ignores(path: string, isFolder = false): boolean {
    return upFrom(path).some((step) => this.matches(step, isFolder || step !== path));
  }

  /** For a walk, which has already asked about the folders above. Only rules from `top` down count. */
  matches(path: string, isFolder: boolean, top = "/"): boolean {
    for (const { folder, patterns } of this.rulesIn(dirname(path))) {
      if (path === folder || !isInside(folder, top)) break;
      const { ignored, unignored } = patterns.test(below(path, folder).slice(1) + (isFolder ? "/" : ""));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** The nearest first, since it wins. */
  private rulesIn(folder: string): Rules[] {
    return this.byFolder.getOrInsertComputed(folder, () => {
      const top =
        this.tree.repositoryOf(folder) ?? (isInside(folder, this.workingFolder) ? this.workingFolder : folder);
      const above = folder === top ? [] : this.rulesIn(dirname(folder));
      const text = this.tree.textOf(`${folder}/.gitignore`);
      if (text === "") return above;
      return [{ folder, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }, ...above];
    });
  }
}
