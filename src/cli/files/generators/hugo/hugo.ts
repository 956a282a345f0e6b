import { field, textField } from "../../config/fields.ts";
import { ATTRIBUTE_ID, addTerms, type Dialect, maskTemplates } from "../../formats/dialect.ts";
import { frontMatterReader } from "../../formats/front-matter.ts";
import { headingIds, withoutEmojiNames, withoutSmartDashes } from "../../formats/ids.ts";
import { hasPlaceholder, type Scan } from "../../formats/scan.ts";
import type { FileTree } from "../../tree/file-tree.ts";
import { dirname, isInside, join, shownPath, upFrom } from "../../tree/paths.ts";
import { doubtTemplatedHeading } from "../doubts.ts";
import { Routes, resolvePath } from "../routes.ts";
import { type Destination, type Link, missing, type Site, type Sources, toFile, unknown } from "../site.ts";
import { Content, type Page } from "./content.ts";
import { type Mount, readSettings, type Settings } from "./settings.ts";

const IN_A_PART = "It stands in a file that is only included, and we cannot tell where.";
const layoutOf = frontMatterReader("layout", "type");
const SHORTCODE = /\{\{[<%]\s*(\w[\w/-]*)/g;
const REF =
  /^\{\{[<%]\s*(?:rel)?ref\s+(?:path=)?["`]?([^"`#]*?)(?:#([^"`\s]*))?["`]?(?:\s+lang="([\w-]+)")?\s*[>%]\}\}\/?(?:#(.*))?$/;
/** Hugo's own, and those of common themes, which add no ids. */
const PLAIN_SHORTCODES =
  /^(ref|relref|figure|highlight|param|youtube|vimeo|gist|qr|details|x|instagram|alert|note|hint|notice|callout|warning|caution|tabs?|tabpane|pageinfo|mermaid|badge|button|cards?|icon|glossary_tooltip)$/;

export function hugo(folder: string, { tree }: Sources): Site | undefined {
  const settings = readSettings(tree, folder);
  return settings && new Hugo(tree, settings);
}

class Hugo implements Site {
  readonly name = "Hugo";
  readonly config: string;
  readonly address: string | undefined;
  readonly dialect: Dialect;
  readonly templates: string[];
  readonly routes: Routes;
  private readonly tree: FileTree;
  private readonly settings: Settings;
  private readonly assets: Mount[];
  private readonly folders: string[];
  /** The text of the template that renders links or images, `unknown` if a theme may have one, or empty. */
  private readonly hooks: Record<"link" | "image", string>;
  private readonly shortcodes = new Map<string, string | undefined>();
  private loaded: Content | undefined;

  constructor(tree: FileTree, settings: Settings) {
    [this.tree, this.settings, this.config] = [tree, settings, settings.config];
    this.address = textField(settings.fields, "baseURL");
    this.templates = settings.mountsOf("layouts").map(({ folder }) => folder);
    this.folders = [...settings.mountsOf("content"), ...settings.mountsOf("static")].map(({ folder }) => folder);
    this.assets = settings.mountsOf("assets");
    this.hooks = { link: this.hookFor("link"), image: this.hookFor("image") };
    this.routes = new Routes(tree, () => this.publish());
    this.dialect = {
      rewrite: (draft) => {
        if (!draft.text.includes("{{")) return;
        for (const name of new Set(draft.text.match(/(?<=\{\{<\s*\/\s*)[\w-]+/g))) {
          if (this.holdsCode(name)) draft.blank(pairedShortcode(name));
        }
        maskTemplates(draft);
      },
      anchorPatterns: [ATTRIBUTE_ID],
      complete:
        field(settings.fields, "markup", "goldmark", "parser", "autoDefinitionTermID") === true ? addTerms : undefined,
      directives: [
        {
          pattern:
            /\{\{[<%]\s*(?:include|readfile|read-file|include-md)\s+(?:(?:file|page|path)=)?"?(?<target>[^"\s=]+)(?=["\s])/dg,
          names: "include",
          element: "include",
        },
        { pattern: /\{\{<\s*figure\s[^>]*?\bsrc="(?<target>[^"\n]+)"/dg, names: "address", element: "img" },
      ],
    };
  }

  private get content(): Content {
    this.loaded ??= new Content(this.tree, this.settings);
    return this.loaded;
  }

  owns(file: string): boolean {
    return [...this.folders, ...this.templates].some((folder) => isInside(file, folder));
  }

  follow({ written, path, names, isHtml, isAsset, file, page }: Link): Destination | undefined {
    const from = this.content.pageOf(file) ?? this.content.pageOf(page);
    if (!from || names === "definition") return undefined;
    if (names === "include") return this.findIncluded(path, from);
    if (hasPlaceholder(written)) {
      const [, name, inner, language, outer] = REF.exec(written) ?? [];
      if (name === undefined) return undefined;
      const found = name === "" ? from : this.content.find(name, from, language);
      if (found) return toFile(found.file, outer ?? inner ?? "");
      const section = this.routes.find(resolvePath(`${name}/`, "/"));
      return section?.kind === "made" || section?.kind === "unknown"
        ? section
        : missing(name, `Hugo has no page ${name}.`, this.sourcesOf(name, from));
    }
    const hook = this.hooks[isAsset ? "image" : "link"];
    const asWritten = path !== "" && !path.startsWith("/") && this.isPart(page) ? unknown(IN_A_PART) : undefined;
    if (isHtml || path === "" || hook === "") return asWritten;
    // Hooks differ in what they make of a relative route. One that a browser can follow was meant so.
    const isRoute = path.startsWith(".") && !/\.\w+$/.test(path);
    if (isRoute && this.routes.findBuilt(resolvePath(path, this.routes.routeOf(page) ?? "/"))) return undefined;
    const found = this.content.find(path, from);
    if (found && this.routes.publishes(found.file)) return toFile(found.file);
    const resource =
      this.content.resourceOf(path, from) ??
      this.assets
        .map((mount) => join(mount.folder, path.slice(mount.path.length)))
        .find((file) => this.tree.isFile(file));
    if (resource) return toFile(resource);
    if (!path.includes("/") && hook.includes(`"${written}"`))
      return unknown(`The render hook gives the address ${written} a meaning of its own.`);
    return asWritten;
  }

  idsOf({ headings, footnotes }: Scan): string[] {
    const parser = field(this.settings.fields, "markup", "goldmark", "parser");
    const type = textField(parser, "autoIDType") ?? textField(parser, "autoHeadingIDType");
    const shown = field(this.settings.fields, "enableEmoji") === true ? withoutEmojiNames : String;
    const ids = headingIds(headings, (text) => slugOf(withoutSmartDashes(shown(text)), type) || "heading");
    return [...ids, "TableOfContents", ...footnotes.flatMap((_, index) => [`fn:${index + 1}`, `fnref:${index + 1}`])];
  }

  findAnchor(fragment: string, page: string, scan: Scan): Destination | undefined {
    const used = new Set(Array.from(this.tree.textOf(page).matchAll(SHORTCODE), ({ 1: name = "" }) => name));
    if (this.isPart(page)) return unknown(IN_A_PART);
    const maker = used.values().find((name) => this.mayMakeIds(name));
    if (maker) return unknown(`The shortcode ${maker} may make the id.`);
    if (
      scan.headings.length === 0 &&
      Object.keys(layoutOf(this.tree.textOf(page))).some((key) => key === "layout" || key === "type")
    )
      return unknown("The page's layout may make the id.");
    return doubtTemplatedHeading(fragment, scan);
  }

  private publish(): void {
    const { routes, settings, tree } = this;
    this.content.publish(routes);
    for (const { folder, path } of settings.mountsOf("static")) routes.addCopies(path, folder);
    // These are published if a template asks for them.
    for (const { folder, path } of this.assets) routes.addCopies(path, folder);
    for (const { folder, path } of settings.mountsOf("content")) {
      routes.addSources(path, folder);
      if (path === "" || tree.isFile(folder) || tree.namesIn(folder).length > 0) continue;
      routes.addDoubt(
        (route) => `${route}/`.includes(`${path.replace(/(\/_?index)?\.md$/, "")}/`),
        `${shownPath(folder)} is mounted, but is not there.`,
      );
    }
    const imported =
      JSON.stringify(field(settings.fields, "module", "imports") ?? "").match(/(?<="target":"content)[^"]*/g) ?? [];
    routes.addDoubt(
      (route) => imported.some((path) => route.includes(join(`/${path}`))),
      "A module that is not on disk supplies these pages.",
    );
    routes.addDoubt(
      (route) => settings.lacksModules && /\.(css|js|ico|woff2?)$/.test(route),
      "The theme may supply it.",
    );
  }

  private isPart(file: string): boolean {
    const page = this.content.pageOf(file);
    return page !== undefined && !this.routes.publishes(file) && this.content.standingOf(page) === "part";
  }

  private findIncluded(path: string, from: Page): Destination {
    const places = [
      ...upFrom(dirname(from.file)).filter((folder) => this.owns(folder)),
      ...this.settings.roots,
      ...this.folders,
    ].flatMap((top) => [join(top, path), join(top, "includes", path), join(top, "_includes", path)]);
    const file = this.content.find(path, from)?.file ?? places.find((place) => this.tree.isFile(place));
    if (file) return toFile(file);
    const isOurs = this.templateOf("include")?.includes("GetPage") && path.endsWith(".md");
    return isOurs
      ? missing(path, `Hugo has no page ${path}.`, this.sourcesOf(path, from))
      : unknown("A shortcode looks for the file by rules of its own.");
  }

  private sourcesOf(name: string, from: Page): string[] {
    const file = /\.\w+$/.test(name) ? name : `${join(name)}.md`;
    return [dirname(from.file), ...this.folders.slice(0, 1)].map((top) => join(top, file));
  }

  private hookFor(kind: "link" | "image"): string {
    const { fields, languages, lacksModules } = this.settings;
    const files = this.templates.flatMap((folder) =>
      ["_markup", "_default/_markup"].map((place) => `${folder}/${place}/render-${kind}.html`),
    );
    const own = files.map((file) => this.tree.textOf(file)).find(Boolean);
    if (own) return /GetPage|Resources|resources\.|[rR]ef |partial|\.md/.test(own) ? own : "";
    const hook = field(fields, "markup", "goldmark", "renderHooks", kind);
    const use = textField(hook, "useEmbedded") ?? "auto";
    const isEmbedded = field(hook, "enableDefault") === true || (use === "auto" ? languages.size > 1 : use !== "never");
    return isEmbedded || lacksModules ? "unknown" : "";
  }

  private templateOf(shortcode: string): string | undefined {
    return this.shortcodes.getOrInsertComputed(shortcode, () =>
      this.templates
        .flatMap((folder) =>
          ["_shortcodes", "shortcodes"].flatMap((place) =>
            ["html", "md"].map((type) => `${folder}/${place}/${shortcode}.${type}`),
          ),
        )
        .map((file) => this.tree.textOf(file).replace(/\{\{-?\s*\/\*[\s\S]*?\*\/\s*-?\}\}/g, " "))
        .find(Boolean),
    );
  }

  private holdsCode(shortcode: string): boolean {
    const template = this.templateOf(shortcode);
    if (template === undefined) return /^(highlight|code|mermaid|katex)$/.test(shortcode);
    return /highlight|<pre|<code/i.test(template) && !/markdownify|RenderString/.test(template);
  }

  private mayMakeIds(shortcode: string): boolean {
    const template = this.templateOf(shortcode);
    if (template === undefined) return !PLAIN_SHORTCODES.test(shortcode);
    // What `include` brings in is read.
    if (shortcode === "include") return false;
    return (
      /\bid=["']?[^"'\s>]*\{\{|<h\d|^\s*#+ |"#+ |^: |\\n: |\.Content\b|RenderShortcodes|readFile|partial "include/m.test(
        template,
      ) && !this.holdsCode(shortcode)
    );
  }
}

/** From a start tag that does not close itself to its end tag. */
function pairedShortcode(name: string): RegExp {
  return new RegExp(String.raw`\{\{<\s*${name}\b[^\n]*?(?<!/)>\}\}[\s\S]*?\{\{<\s*/\s*${name}\s*>\}\}`, "g");
}

function slugOf(text: string, type = "github"): string {
  const lower = text.trim().toLowerCase();
  if (type === "blackfriday") return lower.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
  const letters = type === "github-ascii" ? lower.normalize("NFD").replace(/[^\0-\x7f]/g, "") : lower;
  return letters.replace(/[^\p{L}\p{Nd}_ -]/gu, "").replaceAll(" ", "-");
}
