import { type Fields, field, fieldsOf, listField, textField, textsField } from "../../config/fields.ts";
import { frontMatterReader } from "../../formats/front-matter.ts";
import type { FileTree } from "../../tree/file-tree.ts";
import { basename, below, dirname, isInside, join, upFrom, withoutExtension } from "../../tree/paths.ts";
import { type Routes, resolvePath, routeFrom } from "../routes.ts";
import { toFile, unknown } from "../site.ts";
import type { Settings } from "./settings.ts";

const CONTENT = /\.(md|markdown|mdown|html?|adoc|org|rst|pandoc)$/i;
const FIELDS = ["url", "slug", "aliases", "draft", "headless", "_?build", "cascade", "expiryDate"];

export interface Page {
  file: string;
  language: string;
  /** Hugo's logical path: in lower case, without extension, language or `index`. */
  path: string;
  /** Where its file lies in the content folder. */
  folder: string;
  bundle: "leaf" | "branch" | null;
  fields: Fields;
}

/** A Hugo project's pages, and the routes that they get. */
export class Content {
  /** By language and logical path. */
  private readonly pages = new Map<string, Page>();
  private readonly byFile = new Map<string, Page>();
  /** The files that are no pages, by their path in the content folder. */
  private readonly resources = new Map<string, string>();
  private byName: Map<string, Page[]> | undefined;
  private readonly settings: Settings;
  private readonly taxonomies: string[];

  constructor(tree: FileTree, settings: Settings) {
    this.settings = settings;
    const { fields, languages } = settings;
    this.taxonomies = fields.taxonomies
      ? Object.values(fieldsOf(fields.taxonomies)).map(String)
      : ["tags", "categories"];
    const dated =
      JSON.stringify([fields.permalinks, fields.languages]).includes(":") &&
      /:(year|title|slug)/.test(JSON.stringify(fields))
        ? ["title", "date"]
        : [];
    const frontMatterOf = frontMatterReader(...FIELDS, ...dated, ...this.taxonomies.map(RegExp.escape));
    const [main = "en"] = languages.keys();
    for (const mount of settings.mountsOf("content")) {
      for (const file of tree.isFile(mount.folder) ? [mount.folder] : tree.filesUnder(mount.folder)) {
        const place = mount.path + below(file, mount.folder);
        if (!CONTENT.test(place)) {
          this.resources.getOrInsert(place, file);
          continue;
        }
        const stem = withoutExtension(basename(place));
        const suffix = stem.split(".").slice(1).at(-1)?.toLowerCase() ?? "";
        const name = languages.has(suffix) ? withoutExtension(stem) : stem;
        const bundle = name === "index" ? "leaf" : name === "_index" ? "branch" : null;
        const path = logicalPath(join(dirname(place), bundle ? "" : name));
        const own = frontMatterOf(tree.headOf(file));
        const listed = mount.languages.flatMap((one) =>
          one.includes("*") ? [...languages.keys()] : one.toLowerCase(),
        );
        for (const language of languages.has(suffix) ? [suffix] : listed.length > 0 ? listed : [main]) {
          const page: Page = { file, language, path, folder: dirname(place), bundle, fields: own };
          this.pages.getOrInsert(language + path, page);
          this.byFile.getOrInsert(file, page);
        }
      }
    }
  }

  pageOf(file: string): Page | undefined {
    return this.byFile.get(file);
  }

  /** As Hugo's `GetPage`: from the page's folder, from the top, or by a name that only one page has. */
  find(name: string, from: Page, language = from.language): Page | undefined {
    const plain = name
      .replace(CONTENT, "")
      .replace(/\.([\w-]+)$/, (suffix, code) => (code === language ? "" : suffix))
      .replace(/(^|\/)_?index$/, "$1.");
    const starts = name.startsWith("/")
      ? ["/"]
      : name.startsWith(".")
        ? [from.folder, dirname(from.path)]
        : [from.folder, "/"];
    const found = starts.map((start) => this.pages.get(language + logicalPath(join(start, plain)))).find(Boolean);
    if (found || name.replace(/\/$/, "").includes("/")) return found;
    this.byName ??= Map.groupBy(this.pages.values(), (page) => `${page.language} ${basename(page.path)}`);
    return this.byName.get(`${language} ${logicalPath(join(plain))}`)?.[0];
  }

  /** A file in the page's bundle or section. */
  resourceOf(name: string, from: Page): string | undefined {
    return this.resources.get(join(from.folder, name));
  }

  publish(routes: Routes): void {
    const { languages, fields } = this.settings;
    const bundles = new Map<string, string[]>();
    const lists = new Set<string>();
    for (const page of this.pages.values()) {
      const prefix = languages.get(page.language) ?? "";
      const route = this.routeOf(page, prefix);
      const standing = this.standingOf(page);
      if (standing === "link") routes.add(route, unknown("Hugo leaves this page to a redirect of the host."));
      if (standing !== "page") {
        routes.addDraft(route, page.file);
        continue;
      }
      routes.addPage(route, page.file);
      if (page.bundle) bundles.getOrInsert(page.folder, []).push(route.replace(/\.html$/, "/"));
      if (page.bundle === "branch") lists.add(route);
      // A folder at the top is a section even without an _index.md.
      if (page.folder !== "/") lists.add(routeFrom(prefix, this.urlized(page.folder.split("/")[1] ?? ""), "/"));
      for (const alias of textsField(page.fields, "aliases")) {
        const path = resolvePath(alias.endsWith(".html") ? alias : `${alias}/`, join(route));
        for (const from of [path, prefix + path]) routes.addRedirect(from, route);
      }
      for (const taxonomy of this.taxonomies) {
        for (const term of textsField(page.fields, taxonomy))
          lists.add(routeFrom(prefix, taxonomy, this.urlized(term), "/"));
      }
    }
    for (const prefix of ["", ...languages.values()]) {
      for (const name of ["", ...this.taxonomies]) lists.add(routeFrom(prefix, name, "/"));
      routes.addMade(`${prefix}/sitemap.xml`, `${prefix}/404.html`);
    }
    for (const list of lists) routes.addMade(list, `${list}index.xml`);
    const formats = Object.values(fieldsOf(field(fields, "outputFormats"))).flatMap(
      (format) => textField(format, "baseName") ?? [],
    );
    routes.addMadeLike(
      new RegExp(
        `/page/\\d+/?$|^/robots\\.txt$${fields.outputs ? `|/(${["index", ...formats].map(RegExp.escape).join("|")})\\.(?!html)\\w+$` : ""}`,
      ),
    );
    for (const [place, file] of this.resources) {
      const bundle = upFrom(dirname(place)).find((folder) => bundles.has(folder));
      routes.add(join(this.urlized(dirname(place)), basename(place)), toFile(file));
      routes.add(place, toFile(file));
      for (const route of bundles.get(bundle ?? "") ?? [])
        routes.add(join(route, below(place, bundle ?? "/")), toFile(file));
      if (/^_content\..*gotmpl$/.test(basename(place))) {
        routes.addDoubt((route) => {
          const plain = route.replace(/^\/[a-z]{2}(?=\/)/, "");
          // A folder below that has pages of its own is not the adapter's.
          const [, step = ""] = below(plain, dirname(place)).split("/");
          return isInside(plain, dirname(place)) && !routes.hasSection(join(dirname(place), step));
        }, "A content adapter makes these pages.");
      }
    }
  }

  /** A `part` is there to be included, and a `link` has a route that Hugo leaves to the host. */
  standingOf({ fields, path, language }: Page): "page" | "draft" | "part" | "link" {
    const above = upFrom(path).flatMap((folder) => this.pages.get(language + folder) ?? []);
    if (above.some((page) => page.bundle === "leaf" && page.path !== path && page.path !== "/")) return "part";
    const cascades = above
      .flatMap((page) => listField(page.fields, "cascade"))
      .filter((cascade) => !field(cascade, "target") && !field(cascade, "_target"));
    const render = [fields, ...cascades]
      .map((own) => field(own, "build", "render") ?? field(own, "_build", "render"))
      .find((value) => value !== undefined);
    const hasExpired = new Date(String(field(fields, "expiryDate"))) < new Date();
    const isDraft =
      hasExpired || (field(fields, "draft") === true && field(this.settings.fields, "buildDrafts") !== true);
    if (isDraft) return "draft";
    if (field(fields, "headless") === true || render === false || render === "never") return "part";
    return render === "link" ? "link" : "page";
  }

  private routeOf(page: Page, prefix: string): string {
    const { fields, folder, bundle, file } = page;
    const url = textField(fields, "url");
    if (url && !url.includes(":"))
      return routeFrom(url.startsWith("/") ? "" : prefix, url, /\.\w+$/.test(url) ? "" : "/");
    const steps = [
      ...folder.split("/").filter(Boolean),
      ...(bundle ? [] : [basename(file).slice(0, basename(page.path).length)]),
    ];
    const name = steps.at(-1) ?? "";
    const slug = bundle === "branch" ? undefined : textField(fields, "slug");
    const pattern = url ?? this.permalinkOf(page, steps[0] ?? "");
    const sections = bundle === "branch" ? steps : steps.slice(0, -1);
    const [year = "", month = "", day = ""] =
      (field(fields, "date") instanceof Date
        ? JSON.stringify(field(fields, "date"))
        : (textField(fields, "date") ?? name)
      ).match(/\d+/g) ?? [];
    const title = textField(fields, "title") ?? "";
    const values: Record<string, string> = {
      ...{ year, month, day, title, slug: slug ?? title, section: sections[0] ?? "", sections: sections.join("/") },
      ...{ filename: name, contentbasename: name, slugorfilename: slug ?? name, slugorcontentbasename: slug ?? name },
    };
    const path = pattern?.replace(/:sections\[(\d*):(\d*|last)\]|:(\w+)/g, (whole, from, to, key) =>
      key
        ? (values[key] ?? whole)
        : sections.slice(Number(from), to === "last" ? -1 : Number(to) || undefined).join("/"),
    );
    const route = routeFrom(prefix, this.urlized(path ?? [...steps.slice(0, -1), slug ?? name].join("/")));
    if (path?.endsWith(".html")) return route;
    const ugly = field(this.settings.fields, "uglyURLs");
    return (ugly === true || field(ugly, steps[0] ?? "") === true) && bundle !== "branch"
      ? `${join(route)}.html`
      : routeFrom(route, "/");
  }

  private permalinkOf({ bundle, language, folder }: Page, section: string): string | undefined {
    const { fields } = this.settings;
    const permalinks = field(fields, "languages", language, "permalinks") ?? fields.permalinks;
    if (bundle === "branch") return textField(permalinks, "section", section);
    const key = folder === "/" ? "/" : section;
    return textField(permalinks, "page", key) ?? textField(permalinks, key);
  }

  private urlized(path: string): string {
    const plain = path
      .trim()
      .replace(/[^\p{L}\p{N}\p{M}\s./\\_#+~@-]/gu, "")
      .replace(/\s*-\s+|\s+-?/g, "-");
    const letters =
      field(this.settings.fields, "removePathAccents") === true ? plain.normalize("NFD").replace(/\p{M}/gu, "") : plain;
    return field(this.settings.fields, "disablePathToLower") === true ? letters : letters.toLowerCase();
  }
}

function logicalPath(path: string): string {
  return path.toLowerCase().replaceAll(" ", "-");
}
