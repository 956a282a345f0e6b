import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isFragmentMissing, percentDecoded } from "../../rules/verdict/fragments.ts";
import { fileKind } from "./file-kind.ts";
import { FileError, shownPath } from "./find-files.ts";
import { hasPlaceholder, type LocalDocument, readLocalDocument } from "./local-document.ts";

const INDEX_NAMES = {
  html: ["index.html", "index.htm", "index.xhtml"],
  markdown: ["README.md", "readme.md", "index.md", "_index.md", "index.html"],
};

export interface Judgement {
  /** The verdict is `ok` for `ok`, `skipped` for `unsupported`, and `broken` for the rest. */
  reason: "ok" | "not-found" | "missing-fragment" | "invalid-url" | "unsupported";
  /** One sentence on what was found. */
  evidence: string;
}

/** The place on disk that a link names. */
export interface Target {
  path: string;
  /** With its `#`, or empty. */
  hash: string;
  /** The kind of file that holds the link. Markdown is read on a code host or built first; HTML is served as it is. */
  from: LocalDocument["kind"];
}

/** Judges the links that don't lead to the web. It looks at each path once. */
export class Disk {
  private readonly entries = new Map<string, "file" | "folder" | "hidden" | null>();
  private readonly anchors = new Map<string, Set<string> | null>();

  constructor(private readonly root: string | undefined) {}

  /** Spares a second reading of a document that links may lead into. */
  remember(document: LocalDocument): void {
    this.anchors.set(resolve(document.path), document.anchors);
  }

  /** Where a `cleanUrl` in `document` leads, or the judgement of one that leads to no place on disk. */
  locate(clean: string, document: LocalDocument): Target | Judgement {
    const { base } = document;
    if (hasPlaceholder(clean) || hasPlaceholder(base ?? "")) {
      return { reason: "unsupported", evidence: "A template fills in this address, so check the built site." };
    }
    const steps = (base === null ? [clean] : [base, clean]).map((step) => step.replaceAll("\\", "/"));
    const absolute = steps.findLast((step) => /^([a-z][a-z\d+.-]*:|\/\/)/i.test(step));
    if (absolute !== undefined) {
      const scheme = URL.parse(absolute)?.protocol;
      if (!scheme) return { reason: "invalid-url", evidence: "It can't be read as a URL." };
      return { reason: "unsupported", evidence: `Links that start with ${scheme} are not checked.` };
    }
    const isFromRoot = steps.some((step) => step.startsWith("/"));
    if (isFromRoot && this.root === undefined) {
      return { reason: "unsupported", evidence: "It starts at the site's root: name that folder with --root." };
    }
    let url = pathToFileURL(document.path);
    for (const step of steps) url = new URL(step, url);
    // Resolved first, so that `/../` stops at the root as it does on a site.
    if (isFromRoot) url = new URL(`.${url.pathname}${url.hash}`, pathToFileURL(join(this.root ?? "", "/")));
    try {
      const path = fileURLToPath(url.href.replace(/%(?![\da-f]{2})/gi, "%25"));
      return { path, hash: url.hash, from: document.kind };
    } catch {
      return { reason: "invalid-url", evidence: "Its percent-encoding gives no name that a file can have." };
    }
  }

  async judge(target: Target): Promise<Judgement> {
    const entry = await this.entryAt(target.path);
    const shown = shownPath(target.path);
    if (entry === "hidden") return { reason: "unsupported", evidence: `We have no permission to look at ${shown}.` };
    for (const file of entry === "file" ? [target.path] : standInsFor(target)) {
      if ((await this.entryAt(file)) === "file") return this.judgeFragment(file, target.hash);
    }
    if (entry === null) return { reason: "not-found", evidence: `There is no file ${shown}.` };
    if (target.from === "markdown") return { reason: "ok", evidence: `The folder ${shown} exists.` };
    return { reason: "not-found", evidence: `The folder ${shown} has no index.html.` };
  }

  private async judgeFragment(file: string, hash: string): Promise<Judgement> {
    const anchors = hash === "" ? null : await this.anchorsOf(file);
    if (!anchors || !isFragmentMissing(hash, (name) => anchors.has(name))) {
      return { reason: "ok", evidence: `The file ${shownPath(file)} exists.` };
    }
    const sought = fileKind(file) === "markdown" ? "heading or id" : "id";
    const name = JSON.stringify(percentDecoded(hash.slice(1)));
    return { reason: "missing-fragment", evidence: `${shownPath(file)} has no ${sought} ${name}.` };
  }

  private async entryAt(path: string): Promise<"file" | "folder" | "hidden" | null> {
    if (!this.entries.has(path)) {
      const entry = await stat(path).then(
        (stats) => (stats.isDirectory() ? "folder" : "file"),
        (error: NodeJS.ErrnoException) => (error.code === "EACCES" ? "hidden" : null),
      );
      this.entries.set(path, entry);
    }
    return this.entries.get(path) ?? null;
  }

  /** Null when a missing one would prove nothing. */
  private async anchorsOf(file: string): Promise<Set<string> | null> {
    if (fileKind(file) && !this.anchors.has(file)) {
      try {
        this.remember(await readLocalDocument(file));
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
        this.anchors.set(file, null);
      }
    }
    return this.anchors.get(file) ?? null;
  }
}

/** The files that static hosts and site generators serve for a path that is no file itself. */
function standInsFor({ path, from }: Target): string[] {
  const indexes = INDEX_NAMES[from].map((name) => join(path, name));
  if (from === "html") return [...indexes, `${path}.html`];
  const stem = path.replace(/(\.html|[\\/])$/, "");
  return [...indexes, `${stem}.md`, `${stem}.html`];
}
