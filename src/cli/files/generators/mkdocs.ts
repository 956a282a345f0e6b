import ignore from "ignore";
import {
  type Fields,
  field,
  fieldsOf,
  listField,
  merged,
  readFields,
  textField,
  textsField,
} from "../config/fields.ts";
import type { Dialect } from "../formats/dialect.ts";
import { isInFence } from "../formats/fences.ts";
import {
  hasCustomSlugs,
  isExtensionId,
  pythonMarkdown,
  pythonMarkdownIds,
  slugifier,
} from "../formats/python-markdown.ts";
import type { Scan } from "../formats/scan.ts";
import type { FileTree } from "../tree/file-tree.ts";
import { basename, below, dirname, isInside, join, withoutExtension } from "../tree/paths.ts";
import { doubtCustomSlug, doubtTemplatedHeading, firstStepOf, mentions } from "./doubts.ts";
import { prefixFrom, Routes, resolvePath } from "./routes.ts";
import {
  type Destination,
  type Link,
  made,
  type Site,
  type Sources,
  toFile,
  toFirstFile,
  toPage,
  unknown,
} from "./site.ts";

const CONFIGS = ["mkdocs.yml", "mkdocs.yaml", "mkdocs.template.yml", "zensical.toml"];
const PAGE = /\.(md|markdown|mdown|mkdn|mkd)$/;
/** Plugins that add pages of their own choosing. */
const PAGE_MAKERS = /^(gen-files|api-autonav|autoapi|mkapi|monorepo|multirepo|mkdoxy|gallery|simple)$/;
/** Plugins that find a file by its name alone. */
const NAME_FINDERS = ["autolinks", "ezlinks", "roamlinks"];
const BY_HOOK = unknown("A macro or hook writes part of the page.");

export function mkdocs(folder: string, sources: Sources): Site | undefined {
  const file = sources.tree.firstFile(folder, CONFIGS);
  return file ? new MkDocs(file, sources) : undefined;
}

class MkDocs implements Site {
  readonly name = "MkDocs";
  readonly config: string;
  readonly address: string | undefined;
  readonly dialect: Dialect;
  readonly templates: string[];
  readonly appended: string[];
  readonly routes: Routes;
  private readonly sources: Sources;
  private readonly folder: string;
  private readonly docs: string;
  private readonly settings: Fields;
  private readonly extensions: Map<string, unknown>;
  private readonly plugins: Map<string, unknown>;
  private readonly snippetFolders: string[];
  private siteAnchors: Map<string, string> | undefined;

  constructor(config: string, sources: Sources) {
    [this.config, this.sources, this.folder] = [config, sources, dirname(config)];
    const settings = readSettings(sources.tree, config);
    this.settings = settings;
    this.docs = join(this.folder, textField(settings, "docs_dir") ?? "docs");
    this.address = textField(settings, "site_url");
    // Zensical, which builds MkDocs projects, has the usual extensions on by default.
    this.extensions = namedSettings(settings.markdown_extensions ?? (config.endsWith(".toml") ? ["attr_list"] : []));
    this.plugins = namedSettings(settings.plugins);
    this.templates = textsField(settings, "theme", "custom_dir").map((path) => join(this.folder, path));
    const snippets = this.extensions.get("pymdownx.snippets");
    this.snippetFolders = [...textsField(snippets, "base_path"), ".", "..", this.docs].map((path) =>
      resolvePath(path, config),
    );
    this.appended = textsField(snippets, "auto_append").flatMap((path) =>
      this.snippetFolders.map((base) => join(base, path)),
    );
    this.routes = new Routes(sources.tree, () => this.publish());
    this.dialect = pythonMarkdown(this.extensions, this.plugins.has("macros") || this.plugins.has("markdownextradata"));
  }

  owns(file: string): boolean {
    if (isInside(file, this.docs)) return this.routes.routeOf(file) !== undefined;
    return this.templates.some((folder) => isInside(file, folder));
  }

  follow(link: Link): Destination | undefined {
    const { path, names, page, isHtml } = link;
    const { tree } = this.sources;
    if (names === "include") {
      const bases = [...this.snippetFolders, dirname(link.file)];
      return toFirstFile(tree, join(bases[0] ?? "", path), ...bases.map((base) => join(base, path)));
    }
    if (names === "definition") return this.followReference(link.written, page);
    if (isHtml || path === "") return undefined;
    if (path.startsWith("/") && !JSON.stringify(this.settings.validation ?? "").includes("relative_to_docs"))
      return undefined;
    const target = join(path.startsWith("/") ? this.docs + path : resolvePath(path, page));
    const found = this.standInsFor(target, page).find((file) => this.routes.publishes(file));
    if (found) return toFile(found);
    const isPage = PAGE.test(target);
    if (isInside(target, this.docs) && !tree.isFile(target) && /\.\w+$/.test(path)) {
      // The files of a theme or plugin count as if they lay among the project's own.
      const other = this.routes.find(isPage ? this.routeFor(below(target, this.docs)) : below(target, this.docs));
      if (other?.kind === "unknown") return other;
    }
    return isPage ? toPage(this.sources, this, target) : undefined;
  }

  idsOf(scan: Scan): string[] {
    return pythonMarkdownIds(scan, this.extensions);
  }

  findAnchor(fragment: string, page: string, scan: Scan): Destination | undefined {
    const text = this.sources.tree.textOf(page);
    if (isExtensionId(fragment, text, this.extensions)) return made(fragment);
    const packages = text.match(/(?<=^[ \t]*::: ?)[\w-]+/gm) ?? [];
    if (packages.some((name) => name.startsWith("mkdocs-") || fragment.startsWith(name))) {
      return unknown("A plugin makes the page's ids from the project's code.");
    }
    if (this.isForHook(fragment, page)) return BY_HOOK;
    if (this.plugins.has("macros") || this.scripts() !== "") {
      const hasMacro = text.matchAll(/^\{[{%]/gm).some(({ index }) => !isInFence(text, index));
      if (hasMacro || (scan.headings.length <= 1 && text.includes("<!--"))) return BY_HOOK;
    }
    if (hasCustomSlugs(this.extensions)) return doubtCustomSlug(fragment, scan);
    return this.plugins.has("macros") ? doubtTemplatedHeading(fragment, scan) : undefined;
  }

  private publish(): void {
    const { routes, docs, plugins, settings } = this;
    const patterns = [...textsField(settings, "exclude_docs"), ...textsField(settings, "draft_docs")].join("\n");
    const excluded = patterns === "" ? undefined : ignore().add(patterns);
    const isWanted = (file: string): boolean =>
      !/\/\.|^\/templates\//.test(below(file, docs)) && !excluded?.ignores(below(file, docs).slice(1) || "-");
    const hasNotebooks = plugins.has("mkdocs-jupyter") || plugins.has("mknotebooks");
    for (const file of this.sources.tree.filesUnder(docs)) {
      if (!(PAGE.test(file) || (hasNotebooks && file.endsWith(".ipynb"))) || !isWanted(file)) continue;
      if (basename(file) === "README.md" && this.sources.tree.isFile(`${dirname(file)}/index.md`)) continue;
      routes.addPage(this.routeFor(below(file, docs)), file);
    }
    routes.addCopies("", docs, (file) => !PAGE.test(file) && file !== docs && isWanted(file));
    for (const folder of this.templates) routes.addCopies("", folder, (file) => !file.endsWith(".html"));
    routes.addSources("", docs);
    routes.addMade("/404.html", "/sitemap.xml", "/sitemap.xml.gz", "/search/search_index.json", "/objects.inv");
    for (const [from, to] of Object.entries(fieldsOf(field(plugins.get("redirects"), "redirect_maps")))) {
      const target = String(to).replace(/^(?!\w+:)[^#]+/, (path) => this.routeFor(`/${path}`));
      routes.addRedirect(this.routeFor(`/${from}`), target);
    }
    if (plugins.has("llmstxt")) routes.addMadeLike(/^\/llms(-full)?\.txt$|\/index\.md$/);
    if (plugins.has("rss")) routes.addMadeLike(/^\/feed_\w+\.(xml|json)$/);
    routes.addDoubt(
      (route) => /^\/(assets\/(javascripts|stylesheets|images\/(favicon|social))|img\/favicon\.ico$)/.test(route),
      "The theme may supply it.",
    );
    if (plugins.has("blog")) {
      const blog = prefixFrom(textField(plugins.get("blog"), "blog_dir") ?? "blog");
      routes.addDoubt(
        (route) => isInside(route, blog) && !isInside(route, `${blog}/posts`),
        "The blog plugin makes its own routes.",
      );
    }
    const maker = plugins.keys().find((name) => PAGE_MAKERS.test(name));
    const isNew = (route: string): boolean => !routes.hasSection(dirname(join(route)));
    if (maker)
      routes.addDoubt(
        (route) => isNew(route) || mentions(this.scripts(), firstStepOf(route)),
        `The plugin ${maker} may make it.`,
      );
    routes.addDoubt((route) => mentions(this.scripts(), withoutExtension(basename(route))), "A hook may make it.");
  }

  /** `path` starts at the docs folder. */
  private routeFor(path: string): string {
    const stem = withoutExtension(this.withLocaleFirst(path)).replace(/\/README$/, "/index");
    if (stem.endsWith("/index")) return stem.slice(0, -"index".length);
    return this.settings.use_directory_urls === false ? `${stem}.html` : `${stem}/`;
  }

  private locales(): { locale: string; isDefault: boolean }[] {
    return listField(this.plugins.get("i18n"), "languages").map((language) => ({
      locale: textField(language, "locale") ?? "",
      isDefault: field(language, "default") === true,
    }));
  }

  private withLocaleFirst(path: string): string {
    for (const { locale, isDefault } of this.locales()) {
      const plain = path.replace(`.${locale}.md`, ".md").replace(new RegExp(`^/${RegExp.escape(locale)}/`), "/");
      if (plain !== path) return isDefault ? plain : `/${locale}${plain}`;
    }
    return path;
  }

  /** The files that a link to `target` may mean: its translation, itself, the default language's, or one of its name. */
  private standInsFor(target: string, page: string): string[] {
    const locales = this.locales();
    const own = locales.find(
      ({ locale }) => page.endsWith(`.${locale}.md`) || isInside(page, `${this.docs}/${locale}`),
    )?.locale;
    const fallback = locales.find(({ isDefault }) => isDefault)?.locale;
    const inLocale = (locale: string): string[] => [
      target.replace(/\.\w+$/, `.${locale}$&`),
      target.replace(`${this.docs}/${own}/`, `${this.docs}/${locale}/`),
    ];
    const files = [...(own ? inLocale(own) : []), target, ...(fallback ? inLocale(fallback) : [])];
    if (!NAME_FINDERS.some((name) => this.plugins.has(name))) return files;
    return [...files, ...this.sources.tree.filesUnder(this.docs).filter((file) => basename(file) === basename(target))];
  }

  /** With autorefs, `[text][id]` finds a heading or a documented object on any page. */
  private followReference(label: string, from: string): Destination | undefined {
    if (this.isForHook(label, from)) return BY_HOOK;
    if (!this.plugins.has("autorefs") && !this.plugins.has("mkdocstrings")) return undefined;
    const name = label.replaceAll("`", "");
    const hasInventories = /"(inventories|import)"/.test(JSON.stringify(this.plugins.get("mkdocstrings") ?? ""));
    if (hasInventories || (this.plugins.has("mkdocstrings") && /^[\w.]+$/.test(name)))
      return unknown("mkdocstrings looks it up in the project's code.");
    this.siteAnchors ??= new Map(
      this.routes.pages().flatMap((page) => {
        const scan = this.sources.pageOf(page);
        return [...scan.anchors, ...this.idsOf(scan)].map((id) => [id, page]);
      }),
    );
    const page = this.siteAnchors.get(name) ?? this.siteAnchors.get(slugifier(undefined, "-")(name));
    return page ? toFile(page, "") : undefined;
  }

  /** Whether the name stands in a comment, where hooks take their orders. */
  private isForHook(name: string, page: string): boolean {
    if (this.scripts() === "") return false;
    return (this.sources.tree.textOf(page).match(/<!--.*?-->/g) ?? []).some((comment) =>
      comment.includes(name.replace(/^\W+/, "")),
    );
  }

  /** The text of the project's hooks and gen-files scripts. */
  private scripts(): string {
    const paths = [...textsField(this.settings, "hooks"), ...textsField(this.plugins.get("gen-files"), "scripts")];
    return paths.map((path) => this.sources.tree.textOf(join(this.folder, path))).join("");
  }
}

function readSettings(tree: FileTree, file: string, seen: string[] = []): Fields {
  const own = readFields(tree, file);
  if (file.endsWith(".toml")) return fieldsOf(own.project);
  const parent = textField(own, "INHERIT");
  return parent && !seen.includes(file)
    ? merged(readSettings(tree, resolvePath(parent, file), [...seen, file]), own)
    : own;
}

/** Extensions and plugins are listed by name, as a table of one name, or all in one table. */
function namedSettings(value: unknown): Map<string, unknown> {
  const entries = listField(value).flatMap((item): [string, unknown][] =>
    typeof item === "string" ? [[item, {}]] : Object.entries(fieldsOf(item)),
  );
  const nested = entries.flatMap(([name, settings]): [string, unknown][] =>
    name === "pymdownx"
      ? Object.entries(fieldsOf(settings)).map(([part, own]) => [`pymdownx.${part}`, own])
      : [[name, settings]],
  );
  return new Map(
    nested.map(([name, settings]) => [name.replace(/^(markdown\.extensions\.|material\/)/, ""), settings]),
  );
}
