import { slug } from "github-slugger";
import { type Fields, field, fieldsOf, listField, readFields, textField, textsField } from "../config/fields.ts";
import { choicesOf, objectsIn } from "../config/script.ts";
import { type Dialect, MDX_IMPORT, openFences, rewriteMdx } from "../formats/dialect.ts";
import { isInFence } from "../formats/fences.ts";
import { frontMatterReader } from "../formats/front-matter.ts";
import { headingIds } from "../formats/ids.ts";
import type { Scan } from "../formats/scan.ts";
import type { FileTree } from "../tree/file-tree.ts";
import { basename, below, dirname, isInside, join, withoutExtension } from "../tree/paths.ts";
import { doubtComponents, firstStepOf, mentions } from "./doubts.ts";
import { prefixFrom, Routes, resolvePath, routeFrom } from "./routes.ts";
import {
  type Destination,
  type Link,
  missingFile,
  type Site,
  type Sources,
  toFile,
  toFirstFile,
  toPage,
  toRoute,
} from "./site.ts";

const CONFIGS = ["js", "ts", "mjs", "cjs", "mts"].map((extension) => `docusaurus.config.${extension}`);
const PAGE = /\.mdx?$/;
const DEFAULTS = { docs: ["docs", "docs"], blog: ["blog", "blog"], pages: ["src/pages", ""] } as const;
const DIALECT: Dialect = {
  rewrite(draft) {
    if (draft.text.includes("mdx-code-block")) openFences(draft, /^mdx-code-block/);
    // It only keeps a link from the router.
    draft.replace(/pathname:\/\//g, "");
    rewriteMdx(draft);
  },
  directives: [MDX_IMPORT],
  complete(scan, text) {
    scan.references = scan.references.filter(
      ({ names, start }) => names !== "include" || !isInFence(text, start) || text.includes("mdx-code-block"),
    );
  },
};
const frontMatterOf = frontMatterReader("id", "slug", "draft", "date", "parse_number_prefixes");

/** A folder that one of the content plugins publishes. */
interface Content {
  kind: keyof typeof DEFAULTS;
  folder: string;
  prefix: string;
  options: Fields;
  /** For a translation: its start in the routes, and the folder that fills its gaps. */
  locale?: { prefix: string; original: string };
}

export function docusaurus(folder: string, sources: Sources): Site | undefined {
  const config = sources.tree.firstFile(folder, CONFIGS);
  return config ? new Docusaurus(config, sources) : undefined;
}

class Docusaurus implements Site {
  readonly name = "Docusaurus";
  readonly config: string;
  readonly address: string | undefined;
  readonly dialect = DIALECT;
  readonly templates: string[];
  readonly routes: Routes;
  private readonly sources: Sources;
  private readonly tree: FileTree;
  private readonly folder: string;
  private readonly objects: Fields[];
  private readonly base: string;
  private readonly contents: Content[];
  private readonly staticFolders: string[];

  constructor(config: string, sources: Sources) {
    [this.config, this.sources, this.tree, this.folder] = [config, sources, sources.tree, dirname(config)];
    this.objects = objectsIn(this.tree.textOf(config));
    const root = this.objects.find((object) => "baseUrl" in object) ?? {};
    const [url, base] = [root.url, root.baseUrl].map((value) =>
      choicesOf(value).findLast((choice) => typeof choice === "string"),
    );
    this.base = base ?? "/";
    this.address = base && url ? url.replace(/\/$/, "") + base : base;
    const statics = textsField(root, "staticDirectories");
    this.staticFolders = (statics.length > 0 ? statics : ["static"]).map((path) => join(this.folder, path));
    this.templates = [`${this.folder}/src`];
    const locales = this.tree
      .namesIn(`${this.folder}/i18n`)
      .filter((name) => name !== (textField(root, "i18n", "defaultLocale") ?? "en"));
    this.contents = pluginsIn(this.objects).flatMap(([kind, options]) => this.contentsOf(kind, options, locales));
    this.routes = new Routes(this.tree, () => this.publish());
  }

  owns(file: string): boolean {
    return PAGE.test(file)
      ? this.contentOf(file) !== undefined
      : this.staticFolders.some((folder) => isInside(file, folder));
  }

  follow({ path, names, isHtml, isAsset, file, page }: Link): Destination | undefined {
    const { tree, folder } = this;
    if (names === "definition" || path === "" || !PAGE.test(file)) return undefined;
    const content = this.contentOf(file);
    const beside = path.startsWith("@site/") ? join(folder, path.slice("@site".length)) : resolvePath(path, file);
    const original = content?.locale ? content.locale.original + below(beside, content.folder) : beside;
    if (names === "include") return toFirstFile(tree, beside, original);
    if (PAGE.test(path) && !isHtml) {
      const fromTop = /^\.\.?\//.test(path) ? [] : [content?.folder ?? folder, folder].map((top) => join(top, path));
      const candidates = [...(path.startsWith("/") ? [] : [beside, original]), ...fromTop];
      const found = candidates.find((candidate) => tree.isFile(candidate));
      if (found || !path.startsWith("/")) return toPage(this.sources, this, found ?? beside);
    }
    if (!path.startsWith("/")) {
      // The bundler takes a file from beside the page.
      const isFile = isAsset || /\.(?!html$)[a-z]\w*$/i.test(path);
      const found = isFile && [beside, original].find((candidate) => tree.isFile(candidate));
      if (found) return toFile(found);
      return isAsset && !isHtml ? missingFile(beside) : undefined;
    }
    const route = path.startsWith(this.base) ? path.slice(this.base.length - 1) : path;
    const translated = (this.contentOf(page)?.locale?.prefix ?? "") + route;
    return toRoute(this.routes.findBuilt(translated) ? translated : route);
  }

  idsOf({ headings, footnotes }: Scan): string[] {
    // The theme leaves the id off a first-level heading.
    const ids = headingIds(headings, (text) => slug(text)).filter((_, index) => headings[index]?.depth !== 1);
    return [...ids, ...footnotes.flatMap((name) => [`user-content-fn-${name}`, `user-content-fnref-${name}`])];
  }

  findAnchor(fragment: string, page: string, scan: Scan): Destination | undefined {
    return doubtComponents(fragment, this.tree.textOf(page), scan);
  }

  private contentOf(file: string): Content | undefined {
    return this.contents.find(({ folder }) => isInside(file, folder));
  }

  private contentsOf(kind: Content["kind"], options: Fields, locales: string[]): Content[] {
    const [defaultPath, defaultRoute] = DEFAULTS[kind];
    const folder = join(this.folder, textField(options, "path") ?? defaultPath);
    const prefix = prefixFrom(typeof options.routeBasePath === "string" ? options.routeBasePath : defaultRoute);
    const id = textField(options, "id")?.replace(/^default$/, "");
    const stem = `${this.folder}/${id ? `${id}_` : ""}`;
    const released =
      kind === "docs" && options.disableVersioning !== true
        ? (this.tree.textOf(`${stem}versions.json`).match(/(?<=")[^",\s]+(?=")/g) ?? [])
        : [];
    const last =
      choicesOf(options.lastVersion).findLast((name) => typeof name === "string") ?? released[0] ?? "current";
    return ["current", ...released].flatMap((version) => {
      const given = field(options, "versions", version, "path");
      const step = typeof given === "string" ? given : version === last ? "" : version.replace(/^current$/, "next");
      const name = version === "current" ? version : `version-${version}`;
      const own = {
        kind,
        options,
        prefix: prefixFrom(prefix, step),
        folder: version === "current" ? folder : `${stem}versioned_docs/${name}`,
      };
      const translations = locales.map((locale) => ({
        ...own,
        folder: join(
          this.folder,
          "i18n",
          locale,
          `docusaurus-plugin-content-${kind}${id ? `-${id}` : ""}`,
          kind === "docs" ? name : "",
        ),
        prefix: `/${locale}${own.prefix}`,
        locale: { prefix: `/${locale}`, original: own.folder },
      }));
      return [own, ...translations];
    });
  }

  private publish(): void {
    const { routes, tree, folder } = this;
    for (const content of this.contents) this.publishContent(content);
    for (const staticFolder of this.staticFolders) routes.addCopies("", staticFolder);
    routes.addMade("/404.html", "/sitemap.xml", "/search");
    for (const { from, to } of this.objects) {
      if (typeof to === "string") for (const path of textsField(from)) routes.addRedirect(routeFrom(path, "/"), to);
    }
    const ownPlugins = [`${folder}/plugins`, `${folder}/src/plugins`].flatMap((plugins) => tree.filesUnder(plugins));
    const pluginCode = (): string =>
      [
        JSON.stringify(this.objects.map(({ plugins }) => plugins)).replace(/"\w+":/g, ""),
        ...ownPlugins.map((file) => tree.textOf(file)),
      ].join();
    routes.addDoubt(
      (route) =>
        /^\/llms.*\.txt$/.test(route) ||
        (!routes.hasSection(`/${firstStepOf(route)}`) && mentions(pluginCode(), firstStepOf(route))),
      "A plugin may make it.",
    );
  }

  private publishContent({ kind, folder, prefix, options, locale }: Content): void {
    const { routes, tree } = this;
    routes.addSources(prefix, folder);
    const tops = locale ? [folder, locale.original] : [folder];
    const paths = new Set(tops.flatMap((top) => tree.filesUnder(top).map((file) => below(file, top))));
    for (const path of paths) {
      const file = tops.map((top) => top + path).find((candidate) => tree.isFile(candidate)) ?? "";
      if (kind === "docs" && /\/_category_\.\w+$/.test(path)) {
        this.addCategory(prefix, { label: withoutNumber(basename(dirname(path))), ...readFields(tree, file) });
      }
      if (path.includes("/_")) continue;
      if (kind === "pages" && /\.[jt]sx?$/.test(path))
        routes.addMade(routeFrom(prefix, withoutExtension(path).replace(/\/index$/, ""), "/"));
      if (!PAGE.test(path)) continue;
      const fields = frontMatterOf(tree.headOf(file));
      const route = prefix + { docs: docSlug, blog: postSlug, pages: pageSlug }[kind](path, fields, options);
      const hasSlash = this.objects.find((object) => "trailingSlash" in object)?.trailingSlash;
      const address = hasSlash === true ? routeFrom(route, "/") : hasSlash === false ? prefixFrom(route) || "/" : route;
      if (fields.draft === true) routes.addDraft(address, file);
      else routes.addPage(address, file, routeFrom(route, "/"));
    }
    if (kind === "pages") return;
    routes.addMadeLike(new RegExp(`^${RegExp.escape(prefix)}/tags(/|$)`));
    if (kind === "blog" && paths.size > 0) {
      routes.addMadeLike(
        new RegExp(
          `^${RegExp.escape(prefix)}(/?$|/(archive|authors|page/\\d+)(/|$)|/(rss\\.xml|atom\\.xml|feed\\.json)$)`,
        ),
      );
    }
    if (kind !== "docs") return;
    const sidebars = [
      ...textsField(options, "sidebarPath").map((path) => join(this.folder, path)),
      `${dirname(folder).replace(/docs$/, "sidebars")}/${basename(folder)}-sidebars.json`,
    ];
    for (const category of sidebars.flatMap((file) => objectsIn(tree.textOf(file)))) this.addCategory(prefix, category);
  }

  private addCategory(prefix: string, { link, label }: Fields): void {
    if (field(link, "type") !== "generated-index") return;
    this.routes.addMade(routeFrom(prefix, textField(link, "slug") ?? `category/${slug(textField(label) ?? "")}`, "/"));
  }
}

/** The content plugins, whether they come in a preset or by themselves, with their options. */
function pluginsIn(objects: Fields[]): [Content["kind"], Fields][] {
  const kinds = Object.keys(DEFAULTS) as Content["kind"][];
  const entries = (key: string): unknown[][] =>
    [...new Set(objects.flatMap((object) => listField(object, key).flatMap(choicesOf)))].map((entry) => [entry].flat());
  const classic = entries("presets").filter(([name]) => /classic|openapi/.test(String(name)));
  const plugins = entries("plugins").flatMap(([name, options]) =>
    kinds
      .filter((kind) => new RegExp(`content-${kind}|${kind}-?plugin`, "i").test(String(name)))
      .map((kind): [Content["kind"], Fields] => [kind, fieldsOf(options)]),
  );
  // A config that is put together by code most likely has the classic preset.
  const preset = classic[0]?.[1] ?? (classic.length > 0 || plugins.length === 0 ? {} : undefined);
  const fromPreset = kinds.filter((kind) => preset && field(preset, kind) !== false);
  return [...plugins, ...fromPreset.map((kind): [Content["kind"], Fields] => [kind, fieldsOf(field(preset, kind))])];
}

function withoutNumber(name: string): string {
  // A date or a version is no prefix.
  return /^\d+[-_.]\d/.test(name) ? name : name.replace(/^\d+\s*[-_.]+\s*(?=[^-_.\s])/, "");
}

function docSlug(path: string, fields: Fields, options: Fields): string {
  const keepsNumbers = fields.parse_number_prefixes === false || options.numberPrefixParser === false;
  const plain = (name: string): string => (keepsNumbers ? name : withoutNumber(name));
  const folder = routeFrom(...dirname(path).split("/").map(plain), "/");
  const name = withoutExtension(basename(path));
  const isIndex = ["index", "readme", basename(dirname(path)).toLowerCase()].includes(name.toLowerCase());
  return resolvePath(textField(fields, "slug") ?? (isIndex ? "" : (textField(fields, "id") ?? plain(name))), folder);
}

function postSlug(path: string, fields: Fields): string {
  const stem = withoutExtension(path).replace(/\/index$/, "");
  const [, folder = "", date, text = ""] = /^(.*)(\d{4}[-/]\d\d?[-/]\d\d?)[-/]?(.*)$/.exec(stem) ?? [];
  return routeFrom(textField(fields, "slug") ?? (date ? `${date.replaceAll("-", "/")}${folder}${text}` : stem));
}

function pageSlug(path: string, fields: Fields): string {
  return routeFrom(textField(fields, "slug") ?? withoutExtension(path).replace(/\/index$/, "/"));
}
