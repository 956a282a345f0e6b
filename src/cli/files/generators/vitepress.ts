import { type Fields, fieldsOf, textField, textsField } from "../config/fields.ts";
import { COMPUTED, choicesOf, objectsIn } from "../config/script.ts";
import { ATTRIBUTE_ID, type Dialect } from "../formats/dialect.ts";
import { isInFence } from "../formats/fences.ts";
import { headingIds, withoutEmojiNames } from "../formats/ids.ts";
import { globPattern } from "../tree/globs.ts";
import { below, isInside, join } from "../tree/paths.ts";
import { doubtComponents, doubtCustomSlug } from "./doubts.ts";
import { Routes, resolvePath, rewriteBy } from "./routes.ts";
import { type Site, type Sources, toFile, toFirstFile, toRoute, unknown } from "./site.ts";

const DIALECT: Dialect = {
  rewrite(draft) {
    // A container's marks end the paragraph, list or HTML block before them.
    draft.replace(/^([ \t]*):{3,}(?=[ \t]*$)/gm, "");
  },
  anchorPatterns: [ATTRIBUTE_ID],
  complete(scan, text) {
    // In code, one is a sample if its file is not there.
    scan.references = scan.references.filter(
      ({ source, start }) => source.element !== "include" || !isInFence(text, start),
    );
  },
  directives: [
    {
      pattern: /(?<!`)<!--\s*@include:\s*(?<target>[^\s#{>]+?)(?:[#{][^>]*)?\s*-->/dg,
      names: "include",
      element: "include",
    },
    { pattern: /^[ \t]*<<<[ \t]+(?<target>[^\s#{[]+)/dgm, names: "file", element: "include" },
  ],
};

export function vitepress(folder: string, { tree }: Sources): Site | undefined {
  const home = `${folder}/.vitepress`;
  if (!tree.isFolder(home)) return undefined;
  const scripts = [
    ...tree
      .namesIn(home)
      .filter((name) => /^config\.[cm]?[jt]s$/.test(name))
      .map((name) => `${home}/${name}`),
    ...tree.filesUnder(home, (path) => /^\/(configs?(\/|$)|shared\.)/.test(below(path, home))),
  ];
  const code = scripts.map((file) => tree.textOf(file)).join("\n;");
  const objects = objectsIn(code);
  // A sidebar's groups have a `base` too.
  const isRoot = (object: Fields): boolean => !("items" in object || "text" in object);
  const setting = (name: string): unknown => objects.find((object) => name in object && isRoot(object))?.[name];
  const src = join(folder, textField(setting("srcDir")) ?? ".");
  const excluded = globPattern(textsField(setting("srcExclude")));
  const isExcluded = (file: string): boolean => excluded.test(below(file, src).slice(1));
  const rewrites = setting("rewrites");
  const base = choicesOf(setting("base")).find((choice) => typeof choice === "string");
  const hostname = URL.parse(textField(setting("sitemap"), "hostname") ?? "");

  const routes = new Routes(tree, () => {
    for (const file of tree.filesUnder(src, (path, isFolder) =>
      isFolder ? path !== `${src}/public` : path.endsWith(".md"),
    )) {
      const path = below(file, src).slice(1);
      const rewritten = Object.entries(fieldsOf(rewrites))
        .map(([from, to]) => rewriteBy(from, String(to), path))
        .find(Boolean);
      const route = `/${rewritten ?? path}`.replace(/\.md$/, ".html");
      if (isExcluded(file)) routes.addDraft(route, file);
      else routes.addPage(route, file);
      if (!route.includes("[")) continue;
      const pattern = new RegExp(
        `^${route
          .slice(0, -".html".length)
          .split(/\[.*?\]/)
          .map(RegExp.escape)
          .join(".+")}(\\.html)?$`,
      );
      routes.addDoubt((other) => pattern.test(other), "A paths loader makes these pages.");
    }
    routes.addCopies("", `${src}/public`);
    routes.addCopies("", `${folder}/public`);
    routes.addSources("", src);
    routes.addMade("/404.html", ...(hostname ? ["/sitemap.xml"] : []));
    if (/llms/i.test(code)) routes.addMadeLike(/^\/llms(-full)?\.txt$/);
    routes.addDoubt(
      (route) => /\.(rss|atom|xml)$/.test(route) && code.includes("buildEnd"),
      "A build hook may write it.",
    );
    if (rewrites !== COMPUTED) return;
    // Such a function nearly always takes a folder, such as the default language's, off the front.
    routes.addFallback((route) =>
      tree
        .namesIn(src)
        .map((name) => routes.findBuilt(`/${name}${route}`) && unknown("A function rewrites the routes."))
        .find(Boolean),
    );
  });

  return {
    name: "VitePress",
    config: scripts[0] ?? home,
    address: hostname ? hostname.origin + (base ?? hostname.pathname) : base,
    owns: (file) =>
      isInside(file, src) &&
      (isInside(file, `${src}/public`) || (file.endsWith(".md") && !(isExcluded(file) && /\/[A-Z_]+\.md$/.test(file)))),
    templates: [`${home}/theme`, `${home}/components`],
    dialect: DIALECT,
    routes,
    follow({ path, names, isAsset, isHtml, file, page }) {
      if (names === "definition" || !file.endsWith(".md")) return undefined;
      if (names !== "address")
        return toFirstFile(tree, path.startsWith("@") ? join(src, path.slice(1)) : resolvePath(path, file));
      if (isAsset && path !== "") {
        // Vite bundles these, so they are named by file.
        if (/^[@~]/.test(path)) return unknown("It starts with an alias that a bundler resolves.");
        if (!path.startsWith("/")) return toFirstFile(tree, resolvePath(path, page));
        return tree.isFile(src + path) ? toFile(src + path) : toRoute(path);
      }
      if (isHtml || path === "") return undefined;
      const from = routes.routeOf(page) ?? below(page, src);
      return toRoute(resolvePath(path.replace(/\.md$/, ".html"), from));
    },
    idsOf: ({ headings, footnotes }) => [
      ...headingIds(headings, slugOf),
      ...footnotes.map((_, index) => `fn${index + 1}`),
    ],
    findAnchor: (fragment, page, scan) =>
      (/\bslugify\b/.test(code) ? doubtCustomSlug(fragment, scan) : undefined) ??
      doubtComponents(fragment, tree.textOf(page), scan),
  };
}

function slugOf(text: string): string {
  return withoutEmojiNames(text)
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[\s~`!@#$%^&*()\-_+=[\]{}|\\;:"'“”‘’<>,.?/]+/g, "-")
    .replace(/^-|-$/g, "")
    .replace(/^\d/, "_$&")
    .toLowerCase();
}
