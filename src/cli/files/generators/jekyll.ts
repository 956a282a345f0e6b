import { percentDecoded } from "../../../rules/verdict/fragments.ts";
import { type Fields, field, fieldsOf, listField, readFields, textField, textsField } from "../config/fields.ts";
import {
  ATTRIBUTE_ID,
  allowSpacesInDestinations,
  type Dialect,
  maskTemplates,
  openHtmlBlocks,
} from "../formats/dialect.ts";
import type { Draft } from "../formats/draft.ts";
import { frontMatterReader, hasFrontMatter } from "../formats/front-matter.ts";
import { hasPlaceholder, type Scan } from "../formats/scan.ts";
import type { FileTree } from "../tree/file-tree.ts";
import { globPattern } from "../tree/globs.ts";
import { basename, below, dirname, extname, isInside, join, withoutExtension } from "../tree/paths.ts";
import { doubtTemplatedHeading, firstStepOf, headingIds, mentions } from "./ids.ts";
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
const ALWAYS_EXCLUDED = [
  "Gemfile",
  "Gemfile.lock",
  "gemfiles",
  "node_modules",
  "vendor/bundle",
  "vendor/cache",
  "vendor/gems",
  "vendor/ruby",
];
const STYLES: Record<string, string> = {
  date: "/:categories/:year/:month/:day/:title:output_ext",
  pretty: "/:categories/:year/:month/:day/:title/",
  ordinal: "/:categories/:year/:y_day/:title:output_ext",
  none: "/:categories/:title:output_ext",
};
const DIALECT: Dialect = {
  rewrite(draft) {
    draft.replace(/\{%-?\s*(highlight|comment)\b[\s\S]*?\{%-?\s*end\1\s*-?%\}/g, ([block]) =>
      block.replace(/[^\r\n]/g, " "),
    );
    // Liquid takes these out before Markdown looks for a fence beside them.
    draft.replace(/\{%-?\s*(?:end)?raw\s*-?%\}(?=`{3})|(?<=`{3})\{%-?\s*endraw\s*-?%\}/g, "");
    maskTemplates(draft);
    allowSpacesInDestinations(draft);
    // Attributes on the line below a heading are the heading's.
    draft.replace(/\r?\n(?=\{:)(?<=^#.*\r?\n)/gm, " ");
    nameHeadingsInHtml(draft);
    openHtmlBlocks(draft, /<\w+\s[^>]*\bmarkdown=["']?[1bs]/g);
    // For kramdown, a definition may follow a paragraph without a blank line.
    draft.replace(/\n\[[^\]\n^]+\]:[ \t]/g, ([start]) => `\n${start}`);
  },
  anchorPatterns: [ATTRIBUTE_ID],
  directives: [
    {
      pattern: /(?<!`|raw ?-?%\})\{%-?\s*include(?:_relative|_cached)?\s+(?<target>[\w./-]+\.\w+)(?=[\s%])/dg,
      names: "include",
      element: "include",
    },
  ],
  complete(scan, text) {
    const samples = [...text.matchAll(/\{%-?\s*(raw|comment)\s*-?%\}[\s\S]*?\{%-?\s*end\1/g)];
    const isSample = (start: number): boolean =>
      samples.some(({ 0: block, index }) => start > index && start < index + block.length);
    scan.references = scan.references.filter(({ names, start }) => names !== "include" || !isSample(start));
  },
};
const frontMatterOf = frontMatterReader(
  "permalink",
  "slug",
  "date",
  "categor(?:y|ies)",
  "published",
  "redirect_(?:from|to)",
);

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
  readonly dialect = DIALECT;
  readonly templates: string[];
  readonly routes: Routes;
  private readonly sources: Sources;
  private readonly tree: FileTree;
  private readonly settings: Fields;
  private readonly root: string;
  private readonly plugins: string;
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
    if (names !== "address") return undefined;
    if (hasPlaceholder(written)) return this.followLiquid(written);
    if (path === "") return undefined;
    const target = path.startsWith("/") ? root + path : resolvePath(path, file);
    if (!isHtml && MARKDOWN.test(path) && this.plugins.includes("jekyll-relative-links") && routes.publishes(target))
      return toFile(target, fragment);
    // A file without front matter is written for GitHub first, and the site comes second.
    if (MARKDOWN.test(page) && file === page && !hasFrontMatter(tree.textOf(page))) {
      if (tree.isFile(target)) return toFile(target);
      if (tree.isFolder(join(target))) return made(join(target));
    }
    return undefined;
  }

  idsOf({ headings, footnotes }: Scan): string[] {
    const isGfm = !/^kramdown$/i.test(textField(this.settings, "kramdown", "input") ?? "");
    const slugOf = (text: string): string =>
      isGfm
        ? text
            .trim()
            .toLowerCase()
            .replace(/[^\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}\- \t]/gu, "")
            .replace(/[ \t]/g, "-")
        : kramdownId(text);
    // Only the newest Ruby takes a zero-width joiner for part of a word.
    const ids = headingIds(headings, slugOf).flatMap((id) => [id, id.replace(/\p{Join_Control}/gu, "")]);
    return [...ids, "markdown-toc", ...footnotes.flatMap((name) => [`fn:${name}`, `fnref:${name}`])];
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
    const { routes, tree, root, settings, plugins } = this;
    const isRead = (path: string): boolean => this.isRead(below(path, root).slice(1));
    const rendered = new Set<string>();
    for (const file of tree.filesUnder(root, isRead)) {
      if (!MAY_HAVE_FRONT_MATTER.test(file)) continue;
      const isPost = /\/_(posts|drafts)\//.test(below(file, root));
      if (hasFrontMatter(tree.textOf(file))) rendered.add(file);
      else if (
        !MARKDOWN.test(file) ||
        !(isPost || (plugins.includes("jekyll-optional-front-matter") && !this.collectionOf(file)))
      )
        continue;
      this.addPage(file);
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
    routes.addDoubt(
      (route) => extname(route) === ".js" && tree.isFile(`${withoutExtension(root + route)}.coffee`),
      "A plugin may make it.",
    );
    const code = (): string =>
      [
        JSON.stringify([settings["jekyll-archives"], settings.autopages, settings.languages]),
        ...tree.filesUnder(`${root}/_plugins`).map((file) => tree.textOf(file)),
      ].join();
    routes.addDoubt((route) => mentions(code(), firstStepOf(route)), "A plugin may make it.");
  }

  private addPage(file: string): void {
    const { routes } = this;
    const path = below(file, this.root);
    const collection = /\/_(posts|drafts)\//.test(path) ? "posts" : this.collectionOf(file);
    const fields = {
      ...this.defaultsFor(path.slice(1), collection ?? "pages"),
      ...frontMatterOf(this.tree.textOf(file)),
    };
    const extension = MARKDOWN.test(file) ? ".html" : extname(file).replace(/s[ac]ss$/, "css");
    const style = textField(this.settings, "permalink") ?? "date";
    const pattern = STYLES[style] ?? style;
    const suffix = pattern.endsWith("/") ? "/" : pattern.endsWith(":output_ext") ? ":output_ext" : "";
    const name = withoutExtension(basename(file));
    const isIndex =
      name === "index" ||
      (/^readme$/i.test(name) &&
        this.plugins.includes("jekyll-readme-index") &&
        !this.tree.firstFile(dirname(file), ["index.md", "index.html"]));
    let template = textField(fields, "permalink") ?? textField(this.collections.get(collection ?? ""), "permalink");
    if (collection) template ??= collection === "posts" ? pattern : `/:collection/:path${suffix}`;
    else
      template ??=
        extension !== ".html" ? "/:path/:basename:output_ext" : isIndex ? "/:path/" : `/:path/:basename${suffix}`;

    const [, fileDate, title = name] = /^(\d{2,4}-\d\d?-\d\d?)-(.*)/.exec(name) ?? [];
    const [year = "", month = "", day = ""] = this.localDate(textField(fields, "date") ?? fileDate ?? "").split(/\D/);
    const categories = [
      ...(path.split("/_")[0]?.split("/") ?? []),
      ...textsField(fields, "category"),
      ...(typeof fields.categories === "string" ? fields.categories.split(/\s+/) : textsField(fields, "categories")),
    ];
    const slug = textField(fields, "slug") ?? title;
    const values: Record<string, string> = {
      path: collection ? withoutExtension(below(file, this.folderOf(collection))) : dirname(path),
      basename: name,
      output_ext: extension,
      collection: collection ?? "",
      name: slugified(name),
      slug: slugified(slug),
      title: slug.replace(/[^\p{M}\p{L}\p{Nd}._~!$&'()+,;=@]+/gu, "-").replace(/^-|-$/g, ""),
      categories: [...new Set(categories.map((category) => category.toLowerCase()))].join("/"),
      slugified_categories: categories.map(slugified).join("/"),
      year,
      short_year: year.slice(-2),
      month: month.padStart(2, "0"),
      i_month: String(Number(month)),
      day: day.padStart(2, "0"),
      i_day: String(Number(day)),
      y_day: String((Date.UTC(+year, +month - 1, +day) - Date.UTC(+year, 0, 0)) / 86_400_000).padStart(3, "0"),
    };
    const route = routeFrom(
      (STYLES[template] ?? template).replace(/:([a-z_]+)/g, (whole, key) => values[key] ?? whole),
    );
    const isOutput = !collection || collection === "posts" || this.collections.get(collection)?.output === true;
    if (!isOutput || fields.published === false || path.includes("/_drafts/")) {
      routes.addDraft(route, file);
      return;
    }
    const redirect = textField(fields, "redirect_to");
    if (redirect) routes.addRedirect(route, redirect);
    else
      routes.addPage(
        route,
        file,
        route.endsWith("/") || route.endsWith(extension) || (extname(route) && !collection && !MARKDOWN.test(file))
          ? route
          : route + extension,
      );
    for (const from of textsField(fields, "redirect_from")) routes.addRedirect(routeFrom(from), route);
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

  /** A time with an offset may fall on another day where the site is built. */
  private localDate(date: string): string {
    const time = /:\d\d ?(Z|[+-]\d\d:?\d\d)$/.test(date) ? new Date(date) : undefined;
    if (!time || Number.isNaN(time.getTime())) return date;
    const zone = textField(this.settings, "timezone") ?? "UTC";
    try {
      return time.toTemporalInstant().toZonedDateTimeISO(zone).toString();
    } catch {
      return date;
    }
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

/** kramdown's own rule, which knows only ASCII. */
function kramdownId(text: string): string {
  return (
    text
      .replace(/^[^a-z]+|[^a-z\d -]/gi, "")
      .replaceAll(" ", "-")
      .toLowerCase() || "section"
  );
}

/** Inside an HTML element, the parser for GFM leaves a heading's id to kramdown. */
function nameHeadingsInHtml(draft: Draft): void {
  const blocks = [
    ...draft.text.matchAll(/<(div|section|details|article)\s[^>]*\bmarkdown=["']?[1b][\s\S]*?(?:\n<\/\1>|$)/g),
  ];
  if (blocks.length === 0) return;
  const uses = new Map<string, number>();
  draft.replace(/^#{1,6} +(.*[^}\s])[ \t]*$/gm, ({ 0: line, 1: text = "", index }) => {
    if (!blocks.some((block) => index > block.index && index <= block.index + block[0].length)) return line;
    const id = kramdownId(text.replace(/\]\([^)]*\)/g, ""));
    const count = uses.get(id) ?? 0;
    uses.set(id, count + 1);
    return `${line} {#${count === 0 ? id : `${id}-${count}`}}`;
  });
}

function slugified(text: string): string {
  return text
    .replace(/[^\p{M}\p{L}\p{Nd}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .toLowerCase();
}
