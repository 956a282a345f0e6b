import { percentDecoded } from "../../../rules/verdict/fragments.ts";
import { type Fields, field, fieldsOf, listField, readFields, textField, textsField } from "../config/fields.ts";
import { frontMatterReader, hasFrontMatter } from "../formats/front-matter.ts";
import { KRAMDOWN, kramdownIds } from "../formats/kramdown.ts";
import { hasPlaceholder, type Scan } from "../formats/scan.ts";
import type { FileTree } from "../tree/file-tree.ts";
import { globPattern } from "../tree/globs.ts";
import { basename, below, dirname, extname, isInside, join, withoutExtension } from "../tree/paths.ts";
import { doubtTemplatedHeading, firstStepOf, mentions } from "./doubts.ts";
import { fillPermalink, styleOf } from "./jekyll-permalinks.ts";
import { Routes, resolvePath, routeFrom } from "./routes.ts";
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

const MARKDOWN = /\.(md|markdown|mkdown|mkdn|mkd)$/i;
const MAY_HAVE_FRONT_MATTER = /\.(md|markdown|mkdown|mkdn|mkd|html?|xml|s[ac]ss|json|txt)$/i;
const ALWAYS_EXCLUDED = ["Gemfile", "Gemfile.lock", "gemfiles", "vendor/{bundle,cache,gems,ruby}"];
const frontMatterOf = frontMatterReader("permalink", "slug", "date", "categor(y|ies)", "published", "redirect_\\w+");

export function jekyll(folder: string, sources: Sources): Site | undefined {
  const { tree } = sources;
  const config = tree.firstFile(folder, ["_config.yml", "_config.yaml", "_config.toml"]);
  // Jupyter Book and Hexo name their configs alike.
  if (!config || tree.isFile(`${folder}/_toc.yml`) || tree.textOf(`${folder}/package.json`).includes('"hexo"'))
    return undefined;
  return new Jekyll(config, sources);
}

class Jekyll implements Site {
  readonly name = "Jekyll";
  readonly config: string;
  readonly address: string | undefined;
  readonly dialect = KRAMDOWN;
  readonly templates: string[];
  readonly routes: Routes;
  private readonly sources: Sources;
  private readonly tree: FileTree;
  private readonly settings: Fields;
  private readonly root: string;
  private readonly plugins: string;
  /** The files that have front matter. */
  private readonly rendered = new Set<string>();
  private readonly included: string[];
  private readonly excluded: RegExp;
  private readonly collections: Map<string, Fields>;

  constructor(config: string, sources: Sources) {
    const { tree } = sources;
    [this.config, this.sources, this.tree, this.settings] = [config, sources, tree, readFields(tree, config)];
    const { settings } = this;
    this.root = join(dirname(config), textField(settings, "source") ?? ".");
    const [cname] = tree.textOf(`${this.root}/CNAME`).split(/\s/);
    const url = textField(settings, "url") ?? (cname ? `https://${cname}` : "");
    const base = textField(settings, "baseurl");
    this.address = url || base ? url.replace(/\/$/, "") + routeFrom(base ?? "", "/") : undefined;
    this.templates = ["_layouts", "_includes"].map((name) => `${this.root}/${name}`);
    const gemfile = tree.textOf(`${dirname(config)}/Gemfile`).replace(/#.*/g, "");
    const isOnPages = gemfile
      ? gemfile.includes("github-pages")
      : Boolean(cname || settings.theme || settings.remote_theme || tree.repositoryOf(config));
    const ofPages = isOnPages ? "jekyll-relative-links jekyll-optional-front-matter jekyll-readme-index" : "";
    this.plugins = [gemfile, ofPages, ...textsField(settings, "plugins"), ...textsField(settings, "gems")].join(" ");
    const named = Array.isArray(settings.collections)
      ? Object.fromEntries(textsField(settings, "collections").map((name) => [name, {}]))
      : fieldsOf(settings.collections);
    this.collections = new Map(Object.entries(named).map(([name, own]) => [name, fieldsOf(own)]));
    this.included = textsField(settings, "include").map((path) => path.replace(/\/$/, ""));
    this.excluded = globPattern([...ALWAYS_EXCLUDED, ...textsField(settings, "exclude")], "* crosses folders");
    this.routes = new Routes(tree, () => this.publish());
  }

  owns(file: string): boolean {
    if (this.templates.some((folder) => isInside(file, folder))) return true;
    const route = isInside(file, this.root) ? this.routes.routeOf(file) : undefined;
    return route !== undefined && !MARKDOWN.test(route);
  }

  follow({ written, path, fragment, names, isHtml, file, page }: Link): Destination | undefined {
    const { tree, root, routes } = this;
    if (names === "include") {
      const found = toFirstFile(
        tree,
        join(root, textField(this.settings, "includes_dir") ?? "_includes", path),
        resolvePath(path, file),
      );
      return found.kind === "missing" && this.hasTheme() ? unknown("The theme may supply it.") : found;
    }
    if (names === "definition")
      return /^\s*\[.*\{\{.*\]:/m.test(tree.textOf(page))
        ? unknown("Liquid writes definitions on the page.")
        : undefined;
    if (hasPlaceholder(written)) return this.followLiquid(written);
    if (path === "") return undefined;
    const target = path.startsWith("/") ? root + path : resolvePath(path, file);
    if (!isHtml && MARKDOWN.test(path) && this.plugins.includes("jekyll-relative-links") && routes.publishes(target))
      return toFile(target, fragment);
    // A file without front matter is written for GitHub first, and the site comes second.
    if (MARKDOWN.test(page) && file === page && routes.publishes(page) && !this.rendered.has(page)) {
      if (tree.isFile(target)) return toFile(target);
      if (tree.isFolder(join(target))) return made(join(target));
    }
    return undefined;
  }

  idsOf(scan: Scan): string[] {
    return kramdownIds(scan, textField(this.settings, "kramdown", "input") ?? "GFM");
  }

  findAnchor(fragment: string, page: string, scan: Scan): Destination | undefined {
    const isComputed =
      [...scan.anchors].some(hasPlaceholder) ||
      (scan.headings.length === 0 && /\{%-?\s*(for|include)\b/.test(this.tree.textOf(page)));
    return isComputed ? unknown("Liquid makes the page's ids.") : doubtTemplatedHeading(fragment, scan);
  }

  private followLiquid(written: string): Destination | undefined {
    const [, tag, name = "", fragment] =
      /\{%-?\s*(link|post_url)\s+["']?([^{}]+?)["']?\s*-?%\}\/?(?:#(.*))?$/.exec(written) ?? [];
    if (tag) {
      const post =
        tag === "post_url" &&
        this.routes
          .pages()
          .find((file) => file.includes("/_posts/") && withoutExtension(basename(file)) === basename(name));
      if (post === undefined) return missing(name, `There is no post ${name}.`, [`${this.root}/_posts/${name}.md`]);
      const inCollections = join(this.root, textField(this.settings, "collections_dir") ?? "", name);
      const found = toPage(
        this.sources,
        this,
        post || (this.tree.isFile(inCollections) ? inCollections : join(this.root, name)),
      );
      return found.kind === "file" ? toFile(found.file, fragment ?? "") : found;
    }
    let isFromBase = false;
    const address = written.replace(
      /\{\{-?\s*(?:site\.([\w.]+)|(["'])(.*?)\2)\s*((?:\|[^|}]+)*?)-?\}\}/g,
      (whole, key = "", _quote, text, filters) => {
        if (filters.replace(/\|\s*(relative_url|absolute_url|prepend:\s*site\.(base)?url)\s*/g, "") !== "")
          return whole;
        const isBase = /^(baseurl|url|github\.url)$/.test(key);
        isFromBase ||= isBase || filters !== "";
        return isBase ? "" : (text ?? textField(this.settings, ...key.split(".")) ?? whole);
      },
    );
    if (hasPlaceholder(address)) return undefined;
    if (!isFromBase || /^\w+:/.test(address)) return { kind: "address", address };
    const [path = "", hash = ""] = percentDecoded(address).split("#");
    return { kind: "route", route: routeFrom(path.replace(/\?.*/, "")), fragment: hash };
  }

  private publish(): void {
    const { routes, tree, root, settings, plugins, rendered } = this;
    const isRead = (path: string): boolean => this.isRead(below(path, root).slice(1));
    for (const file of tree.filesUnder(root, isRead)) {
      if (!MAY_HAVE_FRONT_MATTER.test(file)) continue;
      const isPost = /\/_(posts|drafts)\//.test(below(file, root));
      const head = tree.headOf(file);
      if (hasFrontMatter(head)) rendered.add(file);
      else if (
        !MARKDOWN.test(file) ||
        !(isPost || (plugins.includes("jekyll-optional-front-matter") && !this.collectionOf(file)))
      )
        continue;
      this.addPage(file, frontMatterOf(head));
    }
    const isCopied = (file: string): boolean => !rendered.has(file) && isRead(file);
    routes.addCopies("", root, (file) => !this.collectionOf(file) && isCopied(file));
    for (const name of this.collections.keys()) routes.addCopies(`/${name}`, this.folderOf(name), isCopied);
    routes.addSources("", root);
    if (plugins.includes("jekyll-feed") || this.hasTheme()) routes.addMadeLike(/^\/feed(\.xml$|\/)/);
    routes.addMade(...textsField(settings, "feed", "path").map((path) => routeFrom(path)));
    if (plugins.includes("jekyll-sitemap")) routes.addMade("/sitemap.xml", "/robots.txt");
    if (plugins.includes("jekyll-paginate")) routes.addMadeLike(/\/page\/?\d+\/?$/);
    routes.addDoubt((route) => this.hasTheme() && /^\/assets\/.*\.(css|js)$/.test(route), "The theme may supply it.");
    const code = (): string =>
      [
        JSON.stringify([settings["jekyll-archives"], settings.autopages, settings.languages]),
        ...tree.filesUnder(`${root}/_plugins`).map((file) => tree.textOf(file)),
      ].join();
    routes.addDoubt((route) => mentions(code(), firstStepOf(route)), "A plugin may make it.");
  }

  private addPage(file: string, own: Fields): void {
    const { routes } = this;
    const path = below(file, this.root);
    const collection = /\/_(posts|drafts)\//.test(path) ? "posts" : this.collectionOf(file);
    const fields = {
      ...this.defaultsFor(path.slice(1), collection ?? "pages"),
      ...own,
    };
    const extension = MARKDOWN.test(file) ? ".html" : extname(file).replace(/s[ac]ss$/, "css");
    const route = fillPermalink(textField(fields, "permalink") ?? this.permalinkFor(file, collection, extension), {
      source: path,
      path: collection ? withoutExtension(below(file, this.folderOf(collection))) : dirname(path),
      collection: collection ?? "",
      extension,
      fields,
      timeZone: textField(this.settings, "timezone") ?? "UTC",
    });
    const isOutput = !collection || collection === "posts" || this.collections.get(collection)?.output === true;
    if (!isOutput || fields.published === false || path.includes("/_drafts/")) {
      routes.addDraft(route, file);
      return;
    }
    const redirect = textField(fields, "redirect_to");
    const isWhole = route.endsWith("/") || route.endsWith(extension);
    if (redirect) routes.addStub(route, file, redirect);
    else routes.addPage(route, file, isWhole ? route : route + extension);
    for (const from of textsField(fields, "redirect_from")) routes.addRedirect(routeFrom(from), route);
  }

  private permalinkFor(file: string, collection: string | undefined, extension: string): string {
    const { pattern, suffix } = styleOf(textField(this.settings, "permalink") ?? "date");
    if (collection) {
      const own = textField(this.collections.get(collection), "permalink");
      return own ?? (collection === "posts" ? pattern : `/:collection/:path${suffix}`);
    }
    if (extension !== ".html") return "/:path/:basename:output_ext";
    const name = withoutExtension(basename(file));
    const standsForIndex =
      /^readme$/i.test(name) &&
      this.plugins.includes("jekyll-readme-index") &&
      !this.tree.firstFile(dirname(file), ["index.md", "index.html"]);
    return name === "index" || standsForIndex ? "/:path/" : `/:path/:basename${suffix}`;
  }

  /** `path` starts at the site's source, without a slash. */
  private isRead(path: string): boolean {
    const { included, excluded } = this;
    if (included.includes(path)) return true;
    const isSpecial = (step: string): boolean =>
      /^[_.#]|~$/.test(step) &&
      !/^_(posts|drafts)$/.test(step) &&
      !this.collections.has(step.slice(1)) &&
      !included.includes(step);
    return !path.split("/").some(isSpecial) && !excluded.test(path);
  }

  private defaultsFor(path: string, type: string): Fields {
    const applies = (entry: unknown): boolean => {
      const scope = textField(entry, "scope", "path")?.replace(/^\.?\/|\/$|^\.$/g, "") ?? "";
      const isOfPath = scope === "" || globPattern([scope]).test(path);
      return isOfPath && (textField(entry, "scope", "type") ?? type) === type;
    };
    return Object.assign(
      {},
      ...listField(this.settings, "defaults")
        .filter(applies)
        .map((entry) => fieldsOf(field(entry, "values"))),
    );
  }

  private collectionOf(file: string): string | undefined {
    return this.collections.keys().find((name) => isInside(file, this.folderOf(name)));
  }

  private folderOf(collection: string): string {
    return join(this.root, textField(this.settings, "collections_dir") ?? "", `_${collection}`);
  }

  private hasTheme(): boolean {
    return Boolean(this.settings.theme ?? this.settings.remote_theme);
  }
}
