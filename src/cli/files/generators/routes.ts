import { posix } from "node:path";
import type { FileTree } from "../tree/file-tree.ts";
import { below, isInside } from "../tree/paths.ts";
import { type Destination, made, toFile, toRoute, unknown } from "./site.ts";

interface Mount {
  /** Empty, or a path without a slash at its end. */
  prefix: string;
  folder: string;
}

/** What a built site has at each path below its base. It is filled in when it is first asked. */
export class Routes {
  private readonly outputs = new Map<string, Destination>();
  private readonly routesByFile = new Map<string, string>();
  private readonly published = new Set<string>();
  private readonly copied: (Mount & { isCopied: (file: string) => boolean })[] = [];
  private readonly sources: (Mount & { extension: string })[] = [];
  private readonly fallbacks: ((route: string) => Destination | undefined)[] = [];
  private readonly tree: FileTree;
  private fill: ((routes: Routes) => void) | undefined;

  constructor(tree: FileTree, fill: (routes: Routes) => void) {
    this.tree = tree;
    this.fill = fill;
  }

  /** A file's first route is the one from which its relative links start. */
  addPage(route: string, file: string, output = route): void {
    this.addDraft(route, file);
    this.published.add(file);
    this.add(output, toFile(file));
  }

  /** A page that is not published yet, but whose links will start from this route. */
  addDraft(route: string, file: string): void {
    this.routesByFile.getOrInsert(file, route);
  }

  /** Something that the generator makes out of no single file. */
  addMade(...routes: string[]): void {
    for (const route of routes) this.add(route, made(route));
  }

  /** It gives way to a page at the same place. */
  add(route: string, destination: Destination): void {
    const output = route.endsWith("/") ? `${route}index.html` : route;
    if (destination.kind === "file" && this.outputs.get(output)?.kind !== "file") this.outputs.set(output, destination);
    else this.outputs.getOrInsert(output, destination);
  }

  /** A folder whose files are published as they are. */
  addCopies(prefix: string, folder: string, isCopied: (file: string) => boolean = () => true): void {
    this.copied.push({ prefix, folder, isCopied });
  }

  /** A folder in which the source of a missing page would lie. */
  addSources(prefix: string, folder: string, extension = ".md"): void {
    this.sources.push({ prefix, folder, extension });
  }

  /** Asked when nothing else is found. */
  addFallback(find: (route: string) => Destination | undefined): void {
    this.fallbacks.push(find);
  }

  addMadeLike(pattern: RegExp): void {
    this.addFallback((route) => (pattern.test(route) ? made(route) : undefined));
  }

  addDoubt(applies: (route: string) => boolean, why: string): void {
    this.addFallback((route) => (applies(route) ? unknown(why) : undefined));
  }

  /** `to` is a web address, or a route that may be relative and may have a fragment. */
  addRedirect(from: string, to: string): void {
    const [, path = "", fragment] = /^([^#]*)(?:#(.*))?/s.exec(to) ?? [];
    if (/^\w+:/.test(to)) this.add(from, { kind: "address", address: to });
    else this.add(from, toRoute(resolvePath(path, from), fragment));
  }

  /** A page that is published only to redirect. */
  addStub(route: string, file: string, to: string): void {
    this.addDraft(route, file);
    this.published.add(file);
    this.addRedirect(route, to);
  }

  /** What a static host serves for the route. */
  find(route: string): Destination | undefined {
    return (
      this.findBuilt(route) ??
      this.fallbacks
        .values()
        .map((find) => find(route))
        .find(Boolean)
    );
  }

  /** The same without any guess. */
  findBuilt(route: string): Destination | undefined {
    this.ensureFilled();
    if (route.endsWith("/")) return this.outputAt(`${route}index.html`) ?? this.outputAt(`${route}index.htm`);
    return this.outputAt(route) ?? this.outputAt(`${route}/index.html`) ?? this.outputAt(`${route}.html`);
  }

  routeOf(file: string): string | undefined {
    this.ensureFilled();
    const route = this.routesByFile.get(file);
    if (route !== undefined) return route;
    const copy = this.copied.find(({ folder, isCopied }) => isInside(file, folder) && isCopied(file));
    return copy && copy.prefix + below(file, copy.folder);
  }

  publishes(file: string): boolean {
    if (this.routeOf(file) === undefined) return false;
    return this.published.has(file) || (!this.routesByFile.has(file) && this.tree.isFile(file));
  }

  /** The files that have a route of their own, drafts too. */
  pages(): string[] {
    this.ensureFilled();
    return [...this.routesByFile.keys()];
  }

  /** Whether anything is published below a first step, such as `/guide`. */
  hasSection(prefix: string): boolean {
    this.ensureFilled();
    if (this.copied.some((mount) => isInside(prefix, mount.prefix) && this.tree.isFolder(fileAt(prefix, mount))))
      return true;
    return this.outputs.keys().some((output) => isInside(output, prefix));
  }

  /** The files that would supply a route that is missing. */
  sourcesOf(route: string): string[] {
    const page = route.replace(/(\/index)?\.html$|\/$/, "");
    const isPage = page !== route || !/\.[a-z\d]{2,5}$/i.test(route);
    const pages = this.sources.filter(({ prefix }) => isPage && isInside(page, prefix));
    const copies = this.copied.filter(({ prefix }) => (!isPage || pages.length === 0) && isInside(route, prefix));
    return [
      ...pages.map((mount) => fileAt(page, mount) + mount.extension),
      ...copies.map((mount) => fileAt(route, mount)),
    ];
  }

  private outputAt(path: string): Destination | undefined {
    const output = this.outputs.get(path);
    if (output?.kind === "file") return output;
    for (const mount of this.copied) {
      const file = fileAt(path, mount);
      if (isInside(path, mount.prefix) && this.tree.isFile(file) && mount.isCopied(file)) return toFile(file);
    }
    return output;
  }

  private ensureFilled(): void {
    const { fill } = this;
    this.fill = undefined;
    fill?.(this);
  }
}

function fileAt(route: string, { prefix, folder }: Mount): string {
  return folder + route.slice(prefix.length);
}

/** Follows a decoded path from another, as a browser would: `..` stops at the root, and a last slash stays. */
export function resolvePath(path: string, from: string): string {
  if (path === "") return from;
  const whole = path.startsWith("/") ? path : from.slice(0, from.lastIndexOf("/") + 1) + path;
  return /\/[./]/.test(whole) ? posix.normalize(whole.replace(/\/\.\.?$/, "$&/")) : whole;
}

/** Joins parts into a path that starts with a slash. */
export function routeFrom(...parts: string[]): string {
  return posix.normalize(`/${parts.filter(Boolean).join("/")}`);
}

/** A route as the start of others. */
export function prefixFrom(...parts: string[]): string {
  return routeFrom(...parts).replace(/\/$/, "");
}

/** Applies a rule like `/old/:name/*` to `/new/:name/:splat`, as hosts and VitePress write them. */
export function rewriteBy(from: string, to: string, path: string): string | undefined {
  const names: string[] = [];
  const source = from
    .replace(/\/$/, "")
    .replace(/\/:(\w+)\*|:(\w+)(\+|\(\.[*+]\))?|\(\.\*\)|[^\w/]/g, (part, rest, name, many) => {
      if (part.length === 1 && part !== "*") return RegExp.escape(part);
      names.push(rest ?? name ?? "splat");
      if (rest) return "(?:/(.*))?";
      return name && !many ? "([^/]+)" : "(.*)";
    });
  const match = new RegExp(`^${source}/?$`).exec(path);
  if (!match) return undefined;
  const captured = (name: string): string | undefined =>
    names.includes(name) ? (match[names.indexOf(name) + 1] ?? "") : undefined;
  return to.replace(
    /:(\w+)(?:[*+]|\(\.[*+]\))?|\$(\d)/g,
    (part, name, index) => (name ? captured(name) : match[index]) ?? part,
  );
}
