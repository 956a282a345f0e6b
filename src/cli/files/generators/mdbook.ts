import { field, fieldsOf, readFields, textField } from "../config/fields.ts";
import { addTerms, openFences } from "../formats/dialect.ts";
import { headingIds, withoutSmartDashes } from "../formats/ids.ts";
import type { LinkPattern } from "../formats/scan.ts";
import { below, isInside, join } from "../tree/paths.ts";
import { Routes, resolvePath } from "./routes.ts";
import {
  type Destination,
  made,
  missing,
  type Site,
  type Sources,
  toFile,
  toFirstFile,
  toPage,
  toRoute,
  unknown,
} from "./site.ts";

const INCLUDE: LinkPattern = {
  pattern: /(?<!\\)\{\{\s*#(?:include|rustdoc_include|playground)\s+(?<target>[^\s:}]+)[^}]*\}\}/dg,
  names: "include",
  element: "include",
};
/** Preprocessors that make neither links nor ids. */
const HARMLESS =
  /^(links|index|mermaid|katex|toc|open-on-gh|pagetoc|plantuml|svgbob|graphviz|alerts|emojicodes|last-changed)$/;
/** A folder above, as opposed to a file there. Books are often published side by side, as Rust's are. */
const SIBLING = /^(\.\/)?(\.\.\/)+([^./]+$|[^./][^/]*\/)/;
const RULE = /^[a-z][\w.-]*(?<!\.(md|html|png|svg))$/;

export function mdbook(folder: string, sources: Sources): Site | undefined {
  const { tree } = sources;
  const config = tree.firstFile(folder, ["book.toml"]);
  if (!config) return undefined;
  const settings = readFields(tree, config);
  const src = join(folder, textField(settings, "book", "src") ?? "src");
  const summary = `${src}/SUMMARY.md`;
  const html = field(settings, "output", "html");
  const redirects = fieldsOf(field(html, "redirect"));
  const preprocessors = Object.keys(fieldsOf(settings.preprocessor)).filter((name) => !HARMLESS.test(name));
  const doubt =
    preprocessors.length > 0 ? unknown(`The preprocessor ${preprocessors.join(" or ")} may supply it.`) : undefined;

  const routes = new Routes(tree, () => {
    const chapters = sources
      .scanOf(summary)
      .references.map(({ written }) => resolvePath(written.replaceAll("%20", " "), summary));
    const pages = chapters.filter((file) => isInside(file, src) && tree.isFile(file));
    for (const file of pages)
      routes.addPage(
        below(file, src)
          .replace(/\/readme\.md$/i, "/index.md")
          .replace(/\.\w+$/, ".html"),
        file,
      );
    if (pages[0]) routes.addPage("/", pages[0]);
    routes.addCopies("", src, (file) => !file.endsWith(".md"));
    routes.addSources("", src);
    routes.addMade("/print.html", "/404.html", "/toc.html", "/favicon.png", "/favicon.svg");
    const hasRenderers = Object.keys(fieldsOf(settings.output)).some((name) => !/^(html|linkcheck)/.test(name));
    routes.addDoubt((route) => hasRenderers && /\.(pdf|epub|zip)$/.test(route), "Another renderer may make it.");
    for (const [from, to] of Object.entries(redirects)) routes.addRedirect(resolvePath(from, "/"), String(to));
  });

  // The preprocessor of Rust's specification, where a line `r[name]` is a rule that any page can link to by its name.
  const hasRules = preprocessors.includes("spec");
  let rules: Map<string, string> | undefined;
  const findRule = (name: string): Destination | undefined => {
    rules ??= new Map(routes.pages().flatMap((page) => sources.pageOf(page).labels.map((label) => [label, page])));
    const page = rules.get(name);
    if (page) return toFile(page);
    return rules.has(name.replace(/\..*/, "")) ? missing(name, `No chapter has the rule ${name}.`) : undefined;
  };

  const site: Site = {
    name: "mdBook",
    config,
    address: textField(html, "site-url"),
    owns: (file) => isInside(file, src),
    templates: [join(folder, textField(html, "theme") ?? "theme")],
    dialect: {
      directives: [INCLUDE],
      complete(scan, text) {
        addTerms(scan, text);
        if (hasRules) scan.labels.push(...(text.match(/(?<=^r\[)[^\]\n]+(?=\]\s*$)/gm) ?? []));
      },
      // These hold Markdown in what would be code.
      rewrite: "admonish" in fieldsOf(settings.preprocessor) ? (draft) => openFences(draft, /^admonish/) : undefined,
    },
    routes,
    follow({ path, names, file, page, written }) {
      if (names === "include") return toFirstFile(tree, resolvePath(path, file));
      const rule = hasRules && RULE.test(written) ? findRule(written) : undefined;
      if (rule) return rule;
      if (names === "definition") return doubt;
      if (page === summary) return toFirstFile(tree, resolvePath(path, summary));
      if (path === "" || written.includes("{{")) return undefined;
      const target = resolvePath(path, page);
      if (SIBLING.test(path) && !isInside(target, src) && !tree.isFile(target)) {
        return unknown("It leads out of the book, to whatever is published beside it.");
      }
      if (doubt && !/\/|\.(md|html|png|svg|jpe?g|gif)$/.test(path) && !tree.isFile(target)) return doubt;
      if (!path.endsWith(".md")) return undefined;
      if (path.startsWith("/")) return toRoute(path.replace(/\.md$/, ".html"));
      const route = below(target, src).replace(/\.md$/, ".html");
      if (isInside(target, src) && (routes.findBuilt(route) || routes.publishes(target))) return toRoute(route);
      return toPage(sources, site, target);
    },
    idsOf({ headings, footnotes, labels }) {
      // Version 0.5 turned on smart punctuation, put all letters in lower case, and gave terms an id.
      const isSmart = field(html, "smart-punctuation") ?? field(html, "curly-quotes");
      return [
        ...(isSmart === false ? [] : headingIds(headings, (text) => slugOf(withoutSmartDashes(text)))),
        ...(isSmart === true ? [] : headingIds(headings, slugOf)),
        ...headingIds(
          headings.filter(({ text }) => /[^\0-\x7f]/.test(text)),
          (text) => idOf(text.replace(/[A-Z]/g, (letter) => letter.toLowerCase())),
        ),
        ...labels.map((name) => `r-${name}`),
        ...footnotes.flatMap((name) => [name, `footnote-${name}`]),
      ];
    },
    findAnchor(fragment, page) {
      if (`${routes.routeOf(page)}#${fragment}` in redirects) return made(fragment);
      if (hasRules && fragment.startsWith("r-")) return undefined;
      return doubt && mayBePreprocessed(fragment, tree.textOf(page)) ? doubt : undefined;
    },
  };
  return site;
}

/** A preprocessor's id is told from a heading's by its form, or by its standing in the source. */
function mayBePreprocessed(fragment: string, text: string): boolean {
  if (fragment !== slugOf(fragment) || fragment.startsWith("admonition")) return true;
  const given = new RegExp(`(?<![#\\w-])${RegExp.escape(fragment.replace(/^[a-z]+-/, ""))}[\\]"]`);
  return given.test(text) || /\{\{\s*#?(?!include|rustdoc|playground)\w/.test(text);
}

function slugOf(text: string): string {
  return idOf(text.toLowerCase());
}

function idOf(text: string): string {
  return text
    .trim()
    .replace(/\s/g, "-")
    .replace(/[^\p{Alphabetic}\p{N}_-]/gu, "");
}
