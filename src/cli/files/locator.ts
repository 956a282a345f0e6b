import { percentDecoded } from "../../rules/verdict/fragments.ts";
import { fileKind } from "./file-kind.ts";
import { definitionKey, hasPlaceholder } from "./formats/scan.ts";
import { firstStepOf } from "./generators/doubts.ts";
import { hostRedirectsOf, type Redirect } from "./generators/host-redirects.ts";
import { resolvePath, rewriteBy } from "./generators/routes.ts";
import { type Destination, type Link, made, missing, type Site, toFile, toRoute, unknown } from "./generators/site.ts";
import { partsOf } from "./links.ts";
import { webUrlOf } from "./local-document.ts";
import type { Project } from "./project.ts";
import { absolutePath, isInside, shownPath } from "./tree/paths.ts";

const MOST_REDIRECTS = 10;
/** What generators put into a new project's config. */
const SAMPLE_HOST = /(^|\.)example\.(com|org|net)$|^localhost$/;

/** Where a link ends, once every route and redirect has been followed. */
export type End =
  | Exclude<Destination, { kind: "file" | "route" | "address" }>
  | { kind: "file"; file: string; fragment: string }
  | { kind: "web"; url: string }
  | { kind: "invalid" | "unsupported"; evidence: string };

/** Where a site is published. */
interface Base {
  /** Unknown if the config gives only a path. */
  origin?: string;
  host?: string;
  /** Decoded, and with a slash at each end. */
  path: string;
}

/** Follows links as the generator, then the browser and then the host would. */
export class Locator {
  private readonly project: Project;
  private readonly sites: Site[];
  private readonly takesGivenBase: (site: Site) => boolean;
  private readonly bases = new Map<Site, Base>();
  private readonly redirects = new Map<Site, Redirect[]>();

  /** A web link into one of `sites` leads to its files. */
  constructor(project: Project, sites: Site[]) {
    this.project = project;
    // The address that the user gives is that of a site, and not of the README beside it.
    this.takesGivenBase = (site) => !site.isUnbuilt || sites.every(({ isUnbuilt }) => isUnbuilt);
    this.sites = sites.filter((site) => this.baseOf(site).origin !== undefined);
  }

  locate(link: Link): End {
    const site = this.project.siteOf(link.page);
    const { base } = this.project.scanOf(link.file, link.page);
    if (link.names === "address" && (base !== null || /^\s*([a-z][a-z\d+.-]*:|[/\\]{2})/i.test(link.written))) {
      return this.browse(link.written, link, 0);
    }
    if (link.names === "address" && /^[^?#]*%2f/i.test(link.written)) {
      return { kind: "invalid", evidence: "Its percent-encoding gives no name that a file can have." };
    }
    const defined =
      link.names === "definition"
        ? this.project.pageOf(link.page).definitions.get(definitionKey(link.written))
        : undefined;
    if (defined === "") return made(link.written);
    if (defined) return this.locate({ ...link, ...partsOf(defined), written: defined, names: "address" });
    const own = site.follow?.(link);
    // Where a generator has taken a template for a name, it has found nothing.
    const isTemplate = own?.kind === "missing" && hasPlaceholder(own.name);
    if (own && !isTemplate) return this.arrive(site, own, link, 0);
    if (link.names !== "definition") return this.browse(link.written, link, 0);
    return missing(`[${link.written}]`, `Nothing defines the reference "${link.written}".`);
  }

  /** The site that a web address lies in, and its route there. */
  private ownRouteOf(url: string, first: Site): { site: Site; route: string } | undefined {
    const candidates = this.sites.filter((site) => url.includes(this.baseOf(site).host ?? ""));
    if (candidates.length === 0) return undefined;
    const { host, pathname } = new URL(url);
    const path = percentDecoded(pathname);
    const site = [...candidates.filter((one) => one === first), ...candidates].find((one) => {
      const base = this.baseOf(one);
      return base.host === host && `${path}/`.startsWith(base.path);
    });
    return site && { site, route: path.slice(this.baseOf(site).path.length - 1) || "/" };
  }

  baseOf(site: Site): Base {
    return this.bases.getOrInsertComputed(site, () => {
      const given = this.takesGivenBase(site) ? this.project.options.baseUrl : undefined;
      const url = URL.parse(given ?? site.address ?? "/", "https://localhost");
      const isKnown = url && (given === undefined ? !SAMPLE_HOST.test(url.hostname) : URL.canParse(given));
      return {
        ...(isKnown && { origin: url.origin, host: url.host }),
        path: percentDecoded(url?.pathname ?? "/").replace(/\/?$/, "/"),
      };
    });
  }

  /** Follows an address from the link's page, as a browser does. */
  private browse(address: string, link: Link, hops: number): End {
    const { project } = this;
    const site = project.siteOf(link.page);
    const document = project.scanOf(link.page);
    if (hasPlaceholder(address) || hasPlaceholder(document.base ?? ""))
      return unknown("A template fills in the address.");
    const url = webUrlOf({ written: address }, document);
    if (url !== null) return this.request(url, link, hops);
    const absolute = [address, document.base ?? ""]
      .map((step) => step.trim())
      .find((step) => /^([a-z][a-z\d+.-]*:|[/\\]{2})/i.test(step));
    if (absolute !== undefined) {
      const scheme = URL.parse(absolute)?.protocol;
      if (!scheme) return { kind: "invalid", evidence: "It can't be read as a URL." };
      return { kind: "unsupported", evidence: `Links that start with ${scheme} are not checked.` };
    }
    const { path, fragment } = partsOf(address);
    if (project.isTemplate(link.page) && !path.startsWith("/"))
      return unknown("It stands in a template, which many pages share.");
    if (path === "" && document.base === null) return { kind: "file", file: link.page, fragment };
    const route = site.routes.routeOf(link.page);
    if (route === undefined && !path.startsWith("/")) {
      const plain = project.plainSiteOf(link.page);
      return this.arrive(plain, plain.follow?.({ ...link, path }) ?? toFile(link.page), { ...link, fragment }, hops);
    }
    const from = this.baseOf(site).path + (route ?? "/").slice(1);
    return this.visit(
      site,
      resolvePath(path, resolvePath(partsOf(document.base ?? "").path, from)),
      { ...link, fragment },
      hops,
    );
  }

  private request(url: string, link: Link, hops: number): End {
    const own = this.ownRouteOf(url, this.project.siteOf(link.page));
    if (!own) return { kind: "web", url };
    const { site, route } = own;
    const end = this.arrive(site, toRoute(route), { ...link, fragment: partsOf(url).fragment }, hops);
    if (end.kind === "unknown") return { kind: "web", url };
    if (end.kind !== "missing" || this.project.options.baseUrl !== undefined) return end;
    // The host may serve more than this site: older versions, or on github.io other projects.
    const isElsewhere =
      /^\/[^/]+\/./.test(route) ||
      (/\.git(hub|lab)\.io$/.test(this.baseOf(site).origin ?? "") && this.baseOf(site).path === "/");
    return isElsewhere && !site.routes.hasSection(`/${firstStepOf(route)}`) ? { kind: "web", url } : end;
  }

  /** `path` starts at the host's root. */
  private visit(site: Site, path: string, link: Link, hops: number): End {
    const base = this.baseOf(site);
    if (`${path}/`.startsWith(base.path))
      return this.arrive(site, toRoute(path.slice(base.path.length - 1) || "/"), link, hops);
    const file = path === "/" ? undefined : site.routes.findBuilt(path);
    if ((file || (path !== "/" && site.routes.hasSection(`/${firstStepOf(path)}`))) && link.path.startsWith("/")) {
      return missing(path, `It lacks the site's base path, ${base.path}.`, file?.kind === "file" ? [file.file] : []);
    }
    if (base.origin === undefined) return unknown(`It leads out of ${base.path}, where the site is published.`);
    return { kind: "web", url: new URL(encodeURI(path) + (link.fragment && `#${link.fragment}`), base.origin).href };
  }

  private arrive(site: Site, destination: Destination, link: Link, hops: number): End {
    if (hops > MOST_REDIRECTS) return missing(link.written, "It redirects in a circle.");
    if (destination.kind === "address") return this.browse(destination.address, link, hops + 1);
    if (destination.kind !== "file" && destination.kind !== "route") return destination;
    const fragment = destination.fragment ?? link.fragment;
    if (destination.kind === "route")
      return this.arrive(site, this.serve(site, destination.route), { ...link, fragment }, hops + 1);
    const { file } = destination;
    const redirect = fileKind(file) === "html" && file !== link.page ? this.project.scanOf(file).redirect : undefined;
    if (!redirect) return { kind: "file", file, fragment };
    const kept = redirect.keepsFragment && fragment ? `#${fragment}` : "";
    return this.browse(
      kept ? redirect.address.replace(/#.*|$/, kept) : redirect.address,
      { ...link, file, page: file },
      hops + 1,
    );
  }

  private serve(site: Site, route: string): Destination {
    const { tree, options } = this.project;
    const found = site.routes.find(route);
    if (found && found.kind !== "missing") return found;
    const { path: base } = this.baseOf(site);
    for (const { from, to } of this.redirects.getOrInsertComputed(site, () => hostRedirectsOf(tree, site))) {
      const target = rewriteBy(from, to, base + route.slice(1));
      if (target === undefined) continue;
      const { path, fragment } = partsOf(target);
      if (!isInside(path, base.slice(0, -1))) return { kind: "address", address: target };
      if (path !== base + route.slice(1)) return toRoute(path.slice(base.length - 1), fragment || undefined);
    }
    const inRoot = options.root !== undefined && absolutePath(options.root) + route;
    if (inRoot && tree.isFile(inRoot)) return toFile(inRoot);
    const files = site.routes.sourcesOf(route);
    // One page that is gone is one finding, however the links to it are spelled.
    const name = files[0] && !tree.isFile(files[0]) && fileKind(files[0]) ? shownPath(files[0]) : route;
    return found ?? missing(name, `${site.name} publishes nothing at ${route}.`, files);
  }
}
