import { slug } from "github-slugger";
import { headingIds } from "../formats/ids.ts";
import { MYST } from "../formats/myst.ts";
import { docutilsId } from "../formats/rst.ts";
import { definitionKey, type Scan } from "../formats/scan.ts";
import { isMisspelling } from "../repairs/likeness.ts";
import type { FileTree } from "../tree/file-tree.ts";
import { git } from "../tree/git.ts";
import { globPattern } from "../tree/globs.ts";
import { basename, below, dirname, extname, isInside, join, upFrom, withoutExtension } from "../tree/paths.ts";
import { mentions } from "./doubts.ts";
import { Routes, resolvePath } from "./routes.ts";
import {
  type Destination,
  type Link,
  made,
  missing,
  type Site,
  type Sources,
  toFile,
  toFirstFile,
  toPage,
  unknown,
} from "./site.ts";

const BUILT_IN = ["genindex", "modindex", "py-modindex", "search"];
/** Extensions that write pages of their own. */
const PAGE_MAKERS = /autosummary|autoapi|apidoc|autodoc2|sphinx_gallery|exhale|automodapi|collections/;
const OUTPUT_FOLDER = /api|gen|auto|ref|stub|summary|example|galler|modules|\/_/i;
const DESCRIBES_OBJECTS =
  /(?:^[ \t]*\.\. +|^[ \t]*[`:]{3,}\{)(?:auto\w+|doxygen\w+|\w+:\w+|function|class|method|attribute|data|exception|module|option|envvar|confval|click|argparse)\b/m;

export function sphinx(folder: string, sources: Sources): Site | undefined {
  const config = `${folder}/conf.py`;
  const isSphinx = /^(project|extensions|master_doc|root_doc|html_theme)\b|sphinx/im.test(sources.tree.textOf(config));
  return isSphinx ? new Sphinx(config, sources) : undefined;
}

class Sphinx implements Site {
  readonly name = "Sphinx";
  readonly config: string;
  readonly address: string | undefined;
  readonly dialect = MYST;
  readonly templates: string[];
  readonly routes: Routes;
  private readonly sources: Sources;
  private readonly tree: FileTree;
  private readonly root: string;
  private readonly code: string;
  private readonly suffixes: string[];
  private readonly excluded: RegExp;
  private index: Record<"label" | "term", Map<string, string>> | undefined;
  private docstrings: string | undefined;

  constructor(config: string, sources: Sources) {
    [this.config, this.sources, this.tree, this.root] = [config, sources, sources.tree, dirname(config)];
    this.code = this.tree.textOf(config).replace(/^[ \t]*#.*/gm, "");
    this.address = this.setting("html_baseurl").find((value) => /^https?:[^{}%]*$/.test(value));
    this.templates = this.setting("templates_path").map((path) => join(this.root, path));
    const hasMarkdown = /myst|recommonmark|m2r|sphinx_mdinclude/.test(this.code);
    const given = this.setting("source_suffix").filter((value) => value.startsWith("."));
    this.suffixes = [
      ...new Set([
        ...given,
        ".rst",
        ...(hasMarkdown ? [".md"] : []),
        ...(/myst_nb|nbsphinx/.test(this.code) ? [".ipynb"] : []),
      ]),
    ];
    this.excluded = globPattern(this.setting("exclude_patterns"));
    this.routes = new Routes(this.tree, () => this.publish());
  }

  owns(file: string): boolean {
    return (
      (isInside(file, this.root) && this.suffixes.includes(extname(file))) ||
      this.templates.some((folder) => isInside(file, folder))
    );
  }

  kindOf(file: string): "rst" | undefined {
    return file.endsWith(".txt") && !/requirements/.test(basename(file)) ? "rst" : undefined;
  }

  follow(link: Link): Destination | undefined {
    const { written, path, fragment, names, file, page, isHtml, isAsset } = link;
    switch (names) {
      case "page":
        return this.findPage(written, page);
      case "label":
      case "term":
        return this.findName(names, written) ?? this.doubtName(names, written);
      case "include":
      case "file":
        return toFirstFile(this.tree, this.fileAt(written, page), this.fileAt(written, file));
      case "definition":
        if (this.code.toLowerCase().includes(`_${definitionKey(written)}:`)) return made(written);
        return /^rst_(epi|pro)log\s*=\s*[^\s"']/m.test(this.code)
          ? unknown("conf.py adds text to every page.")
          : undefined;
    }
    const isRaw = isHtml && !(isAsset && this.code.includes("html_image"));
    if (
      isRaw ||
      !file.endsWith(".md") ||
      /myst_all_links_external\s*=\s*True/.test(this.code) ||
      written.includes("{{")
    )
      return undefined;
    // MyST takes any other link for a cross-reference: to a label, a page or a file.
    if (path === "") return this.findName("label", fragment);
    const target = this.fileAt(path, page);
    if (isAsset || this.tree.isFile(target)) return toFirstFile(this.tree, target, this.fileAt(path, file));
    if (this.tree.isFile(this.fileAt(path, file))) return toFile(this.fileAt(path, file));
    const found = this.findName("label", path) ?? this.findPage(path.replace(/\.(md|rst)$/, ""), page);
    if (found.kind !== "missing") return found;
    if (/\.(md|rst|html|ipynb)$|\//.test(path)) return extname(path) ? toPage(this.sources, this, target) : found;
    return /autodoc/.test(this.code) && /^\w+[._A-Z][\w.]*$/.test(path)
      ? unknown("It may name an object in the project's code.")
      : this.doubtName("label", path);
  }

  idsOf({ headings, terms }: Scan, page: string): string[] {
    const slugs =
      page.endsWith(".md") && /myst_heading_anchors|recommonmark/.test(this.code)
        ? headingIds(headings, (text) => slug(text))
        : [];
    return [
      ...headings.map(({ text, customId }) => customId ?? docutilsId(text)),
      ...slugs,
      ...terms.map((term) => `term-${term.replaceAll(" ", "-")}`),
    ];
  }

  findAnchor(fragment: string, page: string): Destination | undefined {
    if (/^(id\d+$|index-\d+$|term-)/.test(fragment)) return made(fragment);
    const isOfObject =
      fragment !== docutilsId(fragment) ||
      /^(module|cmdoption|envvar|confval)-/.test(fragment) ||
      !fragment.includes("-");
    return isOfObject && DESCRIBES_OBJECTS.test(this.tree.textOf(page))
      ? unknown("It may name an object in the project's code.")
      : undefined;
  }

  private publish(): void {
    const { routes, root } = this;
    for (const file of this.tree.filesUnder(
      root,
      (path, isFolder) =>
        (isFolder || this.suffixes.includes(extname(path))) && !this.excluded.test(below(path, root).slice(1)),
    )) {
      const name = withoutExtension(below(file, root));
      routes.addPage(`${name}.html`, file);
      // As the dirhtml builder names it, since conf.py does not say which builder is used.
      routes.addPage(`${name}/`, file);
    }
    for (const path of this.setting("html_static_path")) routes.addCopies("/_static", join(root, path));
    for (const path of this.setting("html_extra_path")) routes.addCopies("", join(root, path));
    routes.addSources("", root, this.suffixes[0]);
    routes.addMade(...BUILT_IN.map((name) => `/${name}.html`), "/objects.inv");
    routes.addDoubt(
      (route) => /^\/_(images|downloads|modules|sources)\//.test(route),
      "Sphinx names these files as it builds.",
    );
    routes.addDoubt((route) => this.mayBeMade(route.replace(/\.html$/, "")), "An extension may make the page.");
  }

  private fileAt(path: string, from: string): string {
    const file = path.startsWith("/") ? join(this.root, path) : resolvePath(path, from);
    if (!file.endsWith(".*")) return file;
    const name = this.tree.namesIn(dirname(file)).find((one) => `${dirname(file)}/${withoutExtension(one)}.*` === file);
    return name ? `${dirname(file)}/${name}` : file;
  }

  private findPage(name: string, from: string): Destination {
    if (name.includes(":")) return unknown("intersphinx looks it up in another project.");
    const stem =
      this.root +
      resolvePath(
        name.replace(/\s+/g, " ").replace(/\/$/, ""),
        isInside(from, this.root) ? below(from, this.root) : "/",
      );
    const files = [stem, ...this.suffixes.map((suffix) => stem + suffix)];
    const file = files.find((candidate) => this.tree.isFile(candidate) && this.suffixes.includes(extname(candidate)));
    if (file) return toPage(this.sources, this, file);
    if (BUILT_IN.includes(name.replace(/^\//, ""))) return made(name);
    if (this.mayBeMade(below(stem, this.root))) return unknown("An extension may make the page.");
    return toFirstFile(this.tree, stem + (this.suffixes.includes(extname(from)) ? extname(from) : this.suffixes[0]));
  }

  /** A page in a folder that has no sources, or that conf.py speaks of. */
  private mayBeMade(name: string): boolean {
    const folder = dirname(name);
    const isForOutput = OUTPUT_FOLDER.test(folder) || mentions(this.code, basename(folder));
    return (
      (PAGE_MAKERS.test(this.code) && isForOutput && !this.routes.hasSection(folder)) ||
      mentions(this.code, name.slice(1))
    );
  }

  private findName(kind: "label" | "term", name: string): Destination | undefined {
    if (kind === "label" && BUILT_IN.includes(name)) return made(name);
    const page = this.indexOf(kind).get(definitionKey(name));
    return page ? toFile(page, "") : undefined;
  }

  private doubtName(kind: "label" | "term", written: string): Destination {
    const name = definitionKey(written);
    const nothing = missing(`${kind} ${name}`, `No page defines the ${kind} "${name}".`);
    if (/autodoc/.test(this.code) && this.sourceCode().includes(`.. _${name}:`)) return made(name);
    if (
      this.indexOf(kind)
        .keys()
        .some(
          (known) => isMisspelling(name, known) || (known.length > 3 && !name.includes(":") && name.startsWith(known)),
        )
    )
      return nothing;
    if (/intersphinx/.test(this.code)) return unknown("intersphinx may find it in another project.");
    return PAGE_MAKERS.test(this.code) || (/sys\.path|def setup/.test(this.code) && !/autodoc/.test(this.code))
      ? unknown("An extension may define it.")
      : nothing;
  }

  private indexOf(kind: "label" | "term"): Map<string, string> {
    if (!this.index) {
      this.index = { label: new Map(), term: new Map() };
      const hasSectionLabels = this.code.includes("autosectionlabel");
      for (const page of this.routes.pages()) {
        const { labels, terms, headings } = this.sources.pageOf(page);
        const titles = hasSectionLabels
          ? headings.flatMap(({ text }) => [text, `${withoutExtension(below(page, this.root)).slice(1)}:${text}`])
          : [];
        for (const label of [...labels, ...titles]) this.index.label.set(definitionKey(label), page);
        for (const term of terms) this.index.term.set(term, page);
      }
    }
    return this.index[kind];
  }

  /** The labels in the project's Python files, whose docstrings autodoc publishes. */
  private sourceCode(): string {
    const top = this.tree.repositoryOf(this.root) ?? upFrom(this.root)[1] ?? this.root;
    this.docstrings ??= (
      git(
        top,
        "grep",
        "--no-index",
        "--exclude-standard",
        "-hoE",
        String.raw`\.\. _[^:]+:`,
        "--",
        "*.py",
      )?.toString() ?? ""
    ).toLowerCase();
    return this.docstrings;
  }

  /** The strings in what conf.py assigns to a name. */
  private setting(name: string): string[] {
    const assigned = new RegExp(
      String.raw`^[ \t]*${name}\b(?:\s*:[^=\n]+)?\s*(?:\+?=|\.(?:append|extend)\()\s*([[({][^\])}]*|.*)`,
      "gm",
    );
    return [...this.code.matchAll(assigned)].flatMap(({ 1: value = "" }) =>
      Array.from(value.matchAll(/(["'])(.*?)\1/g), ({ 2: text = "" }) => text),
    );
  }
}
