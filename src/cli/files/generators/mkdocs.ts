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
import {
  ATTRIBUTE_ID,
  allowSpacesInDestinations,
  type Dialect,
  maskTemplates,
  openHtmlBlocks,
} from "../formats/dialect.ts";
import type { LinkPattern, Scan } from "../formats/scan.ts";
import type { FileTree } from "../tree/file-tree.ts";
import { basename, below, dirname, isInside, join, withoutExtension } from "../tree/paths.ts";
import {
  doubtCustomSlug,
  doubtTemplatedHeading,
  firstStepOf,
  headingIds,
  mentions,
  withoutCustomIds,
  withoutEmojiNames,
  withoutSmartDashes,
} from "./ids.ts";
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
const PAGE_MAKERS = [
  "gen-files",
  "api-autonav",
  "autoapi",
  "mkapi",
  "monorepo",
  "multirepo",
  "mkdoxy",
  "gallery",
  "simple",
];
/** Plugins that find a file by its name alone. */
const NAME_FINDERS = ["autolinks", "ezlinks", "roamlinks"];
const SNIPPETS: LinkPattern[] = [
  /^[ \t>]*-+8<-+[ \t]+["'](?<target>(?!https?:|;)[^"'\n:]+)(?::[^"'\n]*)?["']/dgm,
  /(?<=^[ \t]*-+8<-+[ \t]*\r?\n(?:[ \t]*\S+\r?\n){0,20}[ \t]*)(?<target>[\w./-]+\.\w+)(?=\S*\r?\n(?:[ \t]*\S+\r?\n){0,20}?[ \t]*-+8<-+[ \t]*$)/dgm,
].map((pattern) => ({ pattern, names: "include", element: "include" }));
/** Of the plugins include-markdown and macros, and the extensions markdown_include and mdx_include. */
const INCLUDE: LinkPattern = {
  pattern: /(?:\{%-?\s*include(?:-markdown)?\s+["']|^\{!>?\s*)(?<target>[\w./-]+\.md)(?=["'!\s])/dgm,
  names: "include",
  element: "include",
};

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
    this.extensions = namedSettings(settings.markdown_extensions);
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
    this.dialect = {
      rewrite: (draft) => {
        if (this.plugins.has("macros") || this.plugins.has("markdownextradata")) maskTemplates(draft);
        // Admonitions, tabs and definitions hold what is indented by four, as an item of a list does.
        draft.replace(
          /^([ \t]*)(?:!!!|\?\?\?\+?|===[+!]{0,2}|:(?= ))[ \t]+(?=\S)/gm,
          ({ 1: indent }) => `${indent}-   `,
        );
        draft.replace(/^#{1,6}(?=[^\s#!])/gm, ([marks]) => `${marks} `);
        allowSpacesInDestinations(draft);
        openHtmlBlocks(draft, /<\w+\s[^>]*\bmarkdown\b/g);
      },
      directives: [...(this.extensions.has("pymdownx.snippets") ? SNIPPETS : []), INCLUDE],
      anchorPatterns: this.hasAttributes() ? [ATTRIBUTE_ID] : [],
    };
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
    const isFromDocs =
      ["links", "nav"].some(
        (part) => field(this.settings, "validation", part, "absolute_links") === "relative_to_docs",
      ) || field(this.settings, "validation", "absolute_links") === "relative_to_docs";
    if (path.startsWith("/") && !isFromDocs) return undefined;
    const target = path.startsWith("/") ? this.docs + path : resolvePath(path, page);
    const found = this.standInsFor(target, page).find((file) => this.routes.publishes(file));
    if (found) return toFile(found);
    if (!PAGE.test(target)) return undefined;
    if (!tree.isFile(target) && isInside(target, this.docs)) {
      const other = this.routes.find(this.routeFor(below(target, this.docs)));
      if (other?.kind === "unknown") return other;
    }
    return toPage(this.sources, this, target);
  }

  idsOf({ headings, footnotes }: Scan): string[] {
    const separator = textField(this.extensions.get("toc"), "separator") ?? "-";
    const slugOf = slugifier(field(this.extensions.get("toc"), "slugify"), separator);
    const shown = (text: string): string => {
      const plain = this.extensions.has("pymdownx.emoji") ? withoutEmojiNames(text) : text;
      return this.extensions.has("smarty") ? withoutSmartDashes(plain) : plain;
    };
    const ids = headingIds(
      this.hasAttributes() ? headings : withoutCustomIds(headings),
      (text) => slugOf(shown(text)) || "_1",
      "_",
    );
    return [...ids, ...footnotes.flatMap((name) => [`fn:${name}`, `fnref:${name}`])];
  }

  findAnchor(fragment: string, page: string, scan: Scan): Destination | undefined {
    // Material's marks for an image's colour scheme, and the ids of tabs and lines of code.
    if (/^(only-(light|dark)$|__(tabbed|codelineno|span|code|comments|consent))/.test(fragment)) return made(fragment);
    const text = this.sources.tree.textOf(page);
    const documented = [...text.matchAll(/^[ \t]*::: ?([\w.-]+)/gm)].map(({ 1: name = "" }) => name);
    if (
      documented.some(
        (name) => name === "mkdocs-click" || name === "mkdocs-typer" || fragment.startsWith(name.split(".")[0] ?? ""),
      )
    ) {
      return unknown("A plugin makes the page's ids from the project's code.");
    }
    if (this.isForHook(fragment, page)) return unknown("A macro or hook writes part of the page.");
    const hasCode = this.plugins.has("macros") || this.scripts() !== "";
    if (
      hasCode &&
      /^[ \t]*(\{[{%]|<!-- *\w+:)/m.test(text) &&
      (this.plugins.has("macros") || scan.headings.length <= 1 || /^\{\{/m.test(text))
    ) {
      return unknown("A macro or hook writes part of the page.");
    }
    if (field(this.extensions.get("pymdownx.tabbed"), "slugify")) {
      const tabs = [...text.matchAll(/^[ \t]*===\S* +"(.*)"/gm)].map(({ 1: title = "" }) =>
        slugifier("pymdownx lower", "-")(title),
      );
      if (tabs.some((tab) => fragment.replace(/_\d+$/, "").endsWith(tab))) return made(fragment);
    }
    const isCustom = /python\/(?!.*(pymdownx|markdown\.ext))/.test(
      JSON.stringify(field(this.extensions.get("toc"), "slugify") ?? ""),
    );
    return doubtTemplatedHeading(fragment, scan) ?? (isCustom ? doubtCustomSlug(fragment, scan) : undefined);
  }

  private publish(): void {
    const { routes, docs, plugins, settings } = this;
    const excluded = ignore().add(
      ["/templates/", ...textsField(settings, "exclude_docs"), ...textsField(settings, "draft_docs")].join("\n"),
    );
    const isWanted = (file: string): boolean =>
      !/\/\./.test(below(file, docs)) && !excluded.ignores(below(file, docs).slice(1) || "-");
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
      (route) => /^\/assets\/(javascripts|stylesheets|images\/(favicon|social))/.test(route),
      "The theme may supply it.",
    );
    if (plugins.has("blog")) {
      const blog = prefixFrom(textField(plugins.get("blog"), "blog_dir") ?? "blog");
      routes.addDoubt(
        (route) => isInside(route, blog) && !isInside(route, `${blog}/posts`),
        "The blog plugin makes its own routes.",
      );
    }
    const maker = PAGE_MAKERS.find((name) => plugins.has(name));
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
    if (this.isForHook(label, from)) return unknown("A macro or hook writes part of the page.");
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

  private hasAttributes(): boolean {
    return (
      ["attr_list", "extra", "pymdownx.extra"].some((name) => this.extensions.has(name)) ||
      this.config.endsWith(".toml")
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

/** `setting` names the function that makes ids, or holds its arguments. */
function slugifier(setting: unknown, separator: string): (text: string) => string {
  const named = JSON.stringify(setting ?? "");
  if (/pymdownx|kwds/.test(named)) {
    const isLower = /lower|fold|uslugify(?!_cased)|gfm/.test(named);
    return (text) =>
      (isLower ? text.toLowerCase() : text)
        .normalize("NFC")
        .trim()
        .replace(/[^\p{L}\p{N}_\- ]/gu, "")
        .replaceAll(" ", separator);
  }
  return (text) => {
    const letters = named.includes("unicode")
      ? text.replace(/[^\p{L}\p{N}_\s-]/gu, "")
      : text.normalize("NFKD").replace(/[^\w\s-]/g, "");
    return letters
      .trim()
      .toLowerCase()
      .replace(new RegExp(`[${RegExp.escape(separator)}\\s]+`, "g"), separator);
  };
}
